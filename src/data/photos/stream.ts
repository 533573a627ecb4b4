// Reads photos a few at a time, so that only one is ever in memory at its full size.

import { HomegradError } from '../../index.js';
import { pause } from '../work.js';
import { readImage } from '../image/read.js';
import type { ResizedImage, ResizeRule } from '../image/types.js';
import type { WorkOptions } from '../problem.js';
import type { Entry, Listing } from './entries.js';
import type { Photo, SkippedFile } from './types.js';

/** Small, since a batch holds its thread until it is done. */
export const BATCH = 4;
const THUMBNAIL_SIDE = 48;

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

function opaque(rgb: Uint8Array, width: number, height: number): Photo['thumbnail'] {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
    data[to] = rgb[from];
    data[to + 1] = rgb[from + 1];
    data[to + 2] = rgb[from + 2];
  }
  return { data, width, height };
}

export async function thumbnailOf(pixels: Uint8Array, { width, height }: ResizeRule): Promise<Photo['thumbnail']> {
  const small = await readImage(opaque(pixels, width, height), {
    width: THUMBNAIL_SIDE,
    height: THUMBNAIL_SIDE,
    fit: 'stretch',
  });
  return opaque(small.pixels, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
}
