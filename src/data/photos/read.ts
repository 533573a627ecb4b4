// Reads labelled photos into a set, which keeps their features or small pixels and lets the rest go.

import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import { checkRule } from '../image/read.js';
import * as rules from '../option-rules.js';
import { BACKBONES } from './architectures.js';
import { listEntries, unlabelled, without } from './entries.js';
import { run, withExtractor } from './extractor.js';
import { batchesOf, thumbnailOf } from './stream.js';
import type { Backbone, PhotoInput, PhotoSet, ReadPhotosOptions } from './types.js';

const MAX_PHOTOS = 20_000;
/** The most that pixels, or the activations that stand for them, may take. */
export const MAX_KEPT_BYTES = 2 ** 28;
const DEFAULT_KEPT_BYTES = 160 * 2 ** 20;

export function checkSet(set: PhotoSet, caller: string): void {
  const { version, photos } = (set as { version?: unknown; photos?: unknown } | undefined) ?? {};
  if (!Array.isArray(photos))
    throw new HomegradError('invalidData', `${caller}: expected what readPhotos resolves with`);
  if (version !== 1)
    throw new HomegradError('unsupportedVersion', `${caller}: the photos were read by a later homegrad`);
}

async function startingSet({ addTo, backbone, size, fit }: ReadPhotosOptions): Promise<PhotoSet> {
  if (addTo) {
    checkSet(addTo, 'addTo');
    if ((backbone ?? size ?? fit) === undefined) return addTo;
    throw new HomegradError('invalidOption', 'addTo brings its own backbone, size and fit; leave those options out');
  }
  const given = backbone as Partial<Backbone> | undefined;
  if (backbone && !(given?.weights instanceof Blob && Object.hasOwn(BACKBONES, backbone.name))) {
    throw new HomegradError('invalidOption', 'backbone must be what loadBackbone resolves with');
  }
  const side = size ?? (backbone ? 224 : 64);
  const resize = { width: side, height: side, fit: fit ?? 'cover' };
  await checkRule(resize);
  return { version: 1, resize, ...(backbone && { backbone }), photos: [], skipped: [] };
}

export async function readPhotos(input: PhotoInput, options: ReadPhotosOptions = {}): Promise<PhotoSet> {
  checkOptions('readPhotos', options, rules.readPhotosOptions);
  const start = await startingSet(options);
  const { backbone, resize } = start;
  const photos = [...start.photos];
  const listing = without(await listEntries(input, photos.length + 1), unlabelled);

  const count = photos.length + listing.entries.length;
  const bytes = count * resize.width * resize.height * 3;
  const keepPixels = !backbone || (options.keepPixels ?? bytes <= DEFAULT_KEPT_BYTES);
  if (count > MAX_PHOTOS)
    throw new HomegradError('tooLarge', `${count} photos are past the limit of ${MAX_PHOTOS}; use fewer`);
  if (keepPixels && bytes > MAX_KEPT_BYTES) {
    const cure = `use fewer photos or a smaller size, or ${backbone ? 'do not keep them' : 'a backbone'}`;
    throw new HomegradError(
      'tooLarge',
      `the pixels of ${count} photos at ${resize.width} a side are past the limit of 256 MiB; ${cure}`,
    );
  }

  for await (const batch of batchesOf(listing, resize, options)) {
    const images = batch.map(({ pixels }) => pixels);
    const features =
      backbone && (await withExtractor(backbone, resize.width, options.device, (model) => run(model, images)));
    for (const [i, { entry, pixels, width, height }] of batch.entries()) {
      const { name, label = '', group, heldOut } = entry;
      const thumbnail = await thumbnailOf(pixels, resize);
      const kept = { features: features?.[i], pixels: keepPixels ? pixels : undefined };
      photos.push({ name, label, group, heldOut, width, height, thumbnail, ...kept });
    }
  }
  return { ...start, photos, skipped: listing.skipped };
}
