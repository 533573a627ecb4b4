// Chooses the photos to score on: some of every class, and none that is like a training photo.

import { HomegradError } from '../../index.js';
import { splitRows, type SplitPlan } from '../score.js';
import { allRows } from '../table/columns.js';
import type { Photo, PreparePhotosOptions } from './types.js';

/** A share of the photos, or none if there are too few. One photo of each class is enough to start with. */
async function draw(plan: SplitPlan, share: number | undefined): Promise<Int32Array> {
  try {
    return (await splitRows(plan, { validation: 0, test: share ?? 0.2 })).test;
  } catch (error) {
    if (share === undefined && error instanceof HomegradError && error.code === 'invalidData') return new Int32Array();
    throw error;
  }
}

/** The positions of the photos to train on, and of those held out, which may be none. */
export async function splitByClass(
  photos: readonly Photo[],
  classes: Int32Array,
  groups: Int32Array,
  { test, seed }: PreparePhotosOptions,
): Promise<[Int32Array, Int32Array]> {
  const all = allRows(photos.length);
  if (test === 0) return [all, new Int32Array()];
  const unmarked = new Set(test === undefined ? groups.filter((_, row) => !photos[row].heldOut) : groups);
  const marked = new Set(classes.filter((_, row) => !unmarked.has(groups[row])));
  const plan = { rows: all.length, seed, classes, groups: new Set(groups).size < all.length ? groups : undefined };
  const drawn = new Set((await draw(plan, test)).map((row) => groups[row]));
  // The draw is for the classes of which the user has held nothing out.
  for (const row of all) if (marked.has(classes[row])) drawn.delete(groups[row]);
  const isHeld = (row: number): boolean => !unmarked.has(groups[row]) || drawn.has(groups[row]);
  return [all.filter((row) => !isHeld(row)), all.filter(isHeld)];
}
