// Reads labelled photos into a set, which keeps their features or small pixels and lets the rest go.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import * as rules from '../option-rules.js';
import { listEntries, skippedOf } from './entries.js';
import { run, withExtractor } from './extractor.js';
import { batchesOf, pixelsOf, thumbnailOf } from './stream.js';
import { checkSet } from './survey.js';
import type { PhotoInput, PhotoSet, ReadPhotosOptions } from './types.js';

export async function readPhotos(input: PhotoInput, options: ReadPhotosOptions = {}): Promise<PhotoSet> {
  checkOptions('readPhotos', options, rules.readPhotosOptions);
  const [core, { addTo, target, device }] = [await sharedCore('data'), options];
  if (addTo) checkSet(addTo, 'addTo');
  if (addTo && (options.backbone ?? options.size ?? options.fit) !== undefined) {
    throw new HomegradError('invalidOption', 'addTo brings its own backbone, size and fit; leave those options out');
  }
  const { backbone } = addTo ?? options;
  if (backbone) core.call('findBackbone', { name: backbone.weights instanceof Blob ? backbone.name : '' });

  const photos = [...(addTo?.photos ?? [])];
  const entries = await listEntries(
    input,
    { target, known: [...new Set(photos.map(({ label }) => label))] },
    photos.length + 1,
  );
  const plan = core.call('planReading', {
    photos: photos.length + entries.filter(({ reason }) => !reason).length,
    hasBackbone: Boolean(backbone),
    size: addTo?.resize.width ?? options.size,
    fit: options.fit,
    keepPixels: options.keepPixels,
  });
  const { resize } = addTo ?? plan;
  for await (const batch of batchesOf(entries, resize, options)) {
    const features =
      backbone && (await withExtractor(backbone, resize.width, device, (model) => run(model, pixelsOf(batch))));
    for (const [i, { entry, pixels, width, height }] of batch.entries()) {
      const { name, label, group, heldOut } = entry;
      const kept = { features: features?.[i], pixels: plan.keepPixels ? pixels : undefined };
      photos.push({
        name,
        label,
        group,
        heldOut,
        width,
        height,
        thumbnail: await thumbnailOf(pixels, resize),
        ...kept,
      });
    }
  }
  return { ...addTo, version: 1, resize, ...(backbone && { backbone }), photos, skipped: skippedOf(entries) };
}
