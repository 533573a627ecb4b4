// Holds photos out by their own looks or their group, and by nothing else.

import { Fingerprints } from '../hold-out.js';
import { allRows } from '../table/columns.js';
import type { Photo, PreparePhotosOptions } from './types.js';

/** The positions to train on, and those held out. Without `test`, folders such as `val` decide where there are any. */
export async function splitPhotos(
  photos: readonly Photo[],
  { test, seed, signal }: Pick<PreparePhotosOptions, 'test' | 'seed' | 'signal'>,
): Promise<[Int32Array, Int32Array]> {
  const all = allRows(photos.length);
  if (test === undefined && photos.some(({ heldOut }) => heldOut)) {
    return [all.filter((i) => !photos[i].heldOut), all.filter((i) => photos[i].heldOut)];
  }
  const prints = await Fingerprints.create(photos.length, { signal });
  await prints.addItems(
    photos.map(({ group, thumbnail }) => group ?? thumbnail.data),
    all,
  );
  const parts = prints.split(test ?? 0.2, seed, true);
  return [parts.train, parts.test];
}
