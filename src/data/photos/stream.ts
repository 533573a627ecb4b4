// Reads photos a few at a time, so that only one is ever in memory at its full size.

import { HomegradError } from '../../index.js';
import { pause } from '../work.js';
import { rgbaOf } from '../image/pixels.js';
import { readImage } from '../image/read.js';
import type { ResizedImage, ResizeRule } from '../image/types.js';
import type { WorkOptions } from '../problem.js';
import type { Entry, Listing } from './entries.js';
import type { Photo, SkippedFile } from './types.js';

/** Small, since a batch holds its thread until it is done. */
export const BATCH = 4;
const THUMBNAIL: ResizeRule = { width: 48, height: 48, fit: 'stretch' };

export interface Loaded extends ResizedImage {
  entry: Entry;
}

/** Adds what cannot be read to `listing.skipped`, and rejects if nothing can. */
export async function* batchesOf(
  { entries, skipped }: Listing,
  rule: ResizeRule,
  { signal, onProgress }: WorkOptions,
): AsyncGenerator<Loaded[]> {
  let found = 0;
  onProgress?.({ done: 0, total: entries.length });
  for (let first = 0; first < entries.length; first += BATCH) {
    const batch: Loaded[] = [];
    for (const entry of entries.slice(first, first + BATCH)) {
      await pause(signal);
      try {
        batch.push({ ...(await readImage(await entry.open(), rule)), entry });
      } catch (error) {
        if (!(error instanceof HomegradError && ['invalidFile', 'invalidData', 'tooLarge'].includes(error.code)))
          throw error;
        skipped.push({ name: entry.name, reason: error.message });
      }
    }
    found += batch.length;
    if (batch.length > 0) yield batch;
    onProgress?.({ done: Math.min(first + BATCH, entries.length), total: entries.length });
  }
  if (found === 0) throw nothingUsable(skipped);
}

function nothingUsable(skipped: SkippedFile[]): HomegradError {
  const named = skipped.slice(0, 3).map(({ name, reason }) => `${name}: ${reason}`);
  if (skipped.length > named.length) named.push(`and ${skipped.length - named.length} more`);
  const detail = named.length > 0 ? named.join('. ') : 'Give PNG, JPEG or WebP files, in a folder for each class';
  return new HomegradError('invalidData', `there is no photo to use. ${detail}`);
}

export async function thumbnailOf(pixels: Uint8Array, rule: ResizeRule): Promise<Photo['thumbnail']> {
  return rgbaOf((await readImage(rgbaOf(pixels, rule), THUMBNAIL)).pixels, THUMBNAIL);
}
