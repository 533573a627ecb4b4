// Chooses the photos to score on: some of every class, and none that is like a training photo.

import { HomegradError } from '../../index.js';
import { splitRows, type SplitPlan } from '../score.js';
import { allRows } from '../columns/columns.js';
import { joinGroups } from './survey.js';
import type { Photo, PreparePhotosOptions } from './types.js';

/** The positions of the photos to train on, and of those held out, which may be none. */
type Split = [train: Int32Array, test: Int32Array];

/** A share of the photos, or none if there are too few. One photo of each class is enough to start with. */
async function draw(plan: SplitPlan, share: number | undefined): Promise<Int32Array> {
  try {
    return (await splitRows(plan, { validation: 0, test: share ?? 0.2 })).test;
  } catch (error) {
    if (share === undefined && error instanceof HomegradError && error.code === 'invalidData') return new Int32Array();
    throw error;
  }
}

async function splitGroups(
  photos: readonly Photo[],
  classes: Int32Array,
  groups: Int32Array,
  { test, seed }: PreparePhotosOptions,
): Promise<Split> {
  const all = allRows(photos.length);
  if (test === 0) return [all, new Int32Array()];
  const unmarked = new Set(test === undefined ? groups.filter((_, row) => !photos[row].heldOut) : groups);
  const marked = new Set(classes.filter((_, row) => !unmarked.has(groups[row])));
  const plan = { rows: all.length, seed, classes, groups: new Set(groups).size < all.length ? groups : undefined };
  const drawn = new Set((await draw(plan, test)).map((row) => groups[row]));
  // The draw is for the classes of which the user has held nothing out.
  for (const row of all) if (marked.has(classes[row])) drawn.delete(groups[row]);
  const isHeld = (row: number): boolean => !unmarked.has(groups[row]) || drawn.has(groups[row]);
  // A draw is never empty, so where each class is one recording it takes a whole class.
  const trained = new Set(classes.filter((_, row) => !isHeld(row)));
  for (const row of all) if (!trained.has(classes[row])) drawn.delete(groups[row]);
  return [all.filter((row) => !isHeld(row)), all.filter(isHeld)];
}

/**
 * `groups` join each photo with its copies, so one frame that two recordings share makes them one. Where that costs a
 * class its training or its score, the recordings stay apart, and the held-out copies of training photos are not used.
 */
export async function splitByClass(
  photos: readonly Photo[],
  classes: Int32Array,
  { groups, originals }: Record<'groups' | 'originals', Int32Array>,
  options: PreparePhotosOptions,
): Promise<Split> {
  const joined = await splitGroups(photos, classes, groups, options);
  const recordings = joinGroups(
    photos.map(({ group }) => group),
    photos.map(({ group }, row) => (group === undefined ? groups[row] : undefined)),
  );
  const [train, test] = await splitGroups(photos, classes, recordings, options);
  const learned = new Set(train.map((row) => originals[row]));
  const apart: Split = [train, test.filter((row) => !learned.has(originals[row]))];
  const classesIn = (rows: Int32Array): number => new Set(rows.map((row) => classes[row])).size;
  const gain = (part: 0 | 1): number => classesIn(apart[part]) - classesIn(joined[part]);
  return (gain(0) || gain(1)) > 0 ? apart : joined;
}
