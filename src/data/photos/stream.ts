// Reads photos a few at a time, and lets each go once it is resized.

import { HomegradError } from '../../index.js';
import { rgbaOf } from '../image/pixels.js';
import { orReason, readImage } from '../image/read.js';
import type { ResizedImage, ResizeRule, Thumbnail } from '../image/types.js';
import type { WorkOptions } from '../problem.js';
import { readAhead } from '../read-ahead.js';
import { pause } from '../work.js';
import { type Entry, skippedOf } from './entries.js';
import type { BackboneDevice } from './types.js';

/** Small, since a batch holds its thread until it is done. */
export const BATCH = 4;
/** The next batch is read while one is in the backbone, and is enough to keep each thread that decodes busy. */
const AHEAD = 2 * BATCH;
const THUMBNAIL: ResizeRule = { width: 48, height: 48, fit: 'stretch' };

export const pixelsOf = (batch: ResizedImage[]): Uint8Array[] => batch.map(({ pixels }) => pixels);

/** Gives a reason to each entry that cannot be read, and rejects if none can. */
export async function* batchesOf(
  all: Entry[],
  rule: ResizeRule,
  { signal, onProgress, device }: WorkOptions & { device?: BackboneDevice },
): AsyncGenerator<(ResizedImage & { entry: Entry })[]> {
  const entries = all.filter(({ reason }) => !reason);
  onProgress?.({ done: 0, total: entries.length });
  const images = readAhead(entries, device?.threads === 1 ? 1 : AHEAD, async (entry) => {
    await pause(signal);
    return { entry, image: await orReason(async () => readImage(await entry.open(), rule)) };
  });
  let [batch, done] = [[] as (ResizedImage & { entry: Entry })[], 0];
  for await (const { entry, image } of images) {
    await pause(signal);
    if (typeof image === 'string') entry.reason = image;
    else batch.push({ ...image, entry });
    if (++done % BATCH !== 0 && done < entries.length) continue;
    if (batch.length > 0) yield batch;
    batch = [];
    onProgress?.({ done, total: entries.length });
  }
  if (entries.some(({ reason }) => !reason)) return;
  const named = skippedOf([...new Set([...entries, ...all])].slice(0, 3)).map(
    ({ name, reason }) => `${name}: ${reason}`,
  );
  if (all.length > named.length) named.push(`and ${all.length - named.length} more`);
  const detail = named.join('. ') || 'Give PNG, JPEG or WebP files, in a folder for each class';
  throw new HomegradError('invalidData', `there is no photo to use. ${detail}`);
}

export async function thumbnailOf(pixels: Uint8Array, rule: ResizeRule): Promise<Thumbnail> {
  return rgbaOf((await readImage(rgbaOf(pixels, rule), THUMBNAIL)).pixels, THUMBNAIL);
}
