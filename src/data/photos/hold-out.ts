// Holds photos out by their own looks or their group, and by nothing else.

import { Fingerprints } from '../hold-out.js';
import { allRows } from '../columns/columns.js';
import type { Photo, PreparePhotosOptions } from './types.js';

interface Options extends Pick<PreparePhotosOptions, 'test' | 'seed' | 'signal'> {
  /** From `survey`. A photo that shares one with a training photo is neither trained on nor scored. */
  groups?: Int32Array;
}

/** The positions to train on, and those to score. Without `test`, folders such as `val` decide for their photos. */
export async function splitPhotos(
  photos: readonly Photo[],
  { test, seed, signal, groups }: Options,
): Promise<[Int32Array, Int32Array]> {
  const all = allRows(photos.length);
  const prints = await Fingerprints.create(photos.length, { signal });
  await prints.addItems(
    photos.map(({ group, thumbnail }) => group ?? thumbnail.data),
    all,
  );
  const drawn = new Set(prints.split(test ?? 0.2, seed, true).test);
  const isMarked = test === undefined && photos.some(({ heldOut }) => heldOut);
  // Where the training photos are marked too, those with no mark lie beside the folders, and are drawn as usual.
  const drawsRest = photos.some(({ heldOut }) => heldOut === false);
  const isHeld = (i: number): boolean => (isMarked ? (photos[i].heldOut ?? (drawsRest && drawn.has(i))) : drawn.has(i));
  const train = all.filter((i) => !isHeld(i));
  const trained = new Set(train.map((i) => groups?.[i] ?? i));
  return [train, all.filter((i) => !trained.has(groups?.[i] ?? i))];
}
