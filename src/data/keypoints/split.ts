// Chooses the images to score on: some that show each joint, and none that repeats a training image.

import { findOriginals } from '../image/copies.js';
import { rgbaOf } from '../image/pixels.js';
import { splitRows } from '../score.js';
import { coverJoints } from './cover.js';
import { sharesOf } from './preprocessing.js';
import type { KeypointImage, PrepareKeypointsOptions } from './types.js';

/** Frames of one scene differ only in their subject, which may be small. */
const SIDE = 64;

export interface SplitSettings {
  test: number;
  inOrder: boolean;
  seed: number;
}

/** Whether the joints move less than half as far between neighbouring images as between distant ones. */
function isVideo(images: readonly KeypointImage[]): boolean {
  const poses = images.map(sharesOf);
  const moveOver = (lag: number): number => {
    const moves = poses.slice(lag).flatMap((pose, i) => pose.map((share, k) => Math.abs(share - poses[i][k])));
    const known = moves.filter((move) => !Number.isNaN(move));
    return known.reduce((sum, move) => sum + move, 0) / known.length;
  };
  return 2 * moveOver(1) < moveOver(images.length >> 1);
}

/** Positions among the images. A copy follows its original into training, and is never scored. */
export async function splitImages(
  images: readonly KeypointImage[],
  { test, inOrder, seed }: SplitSettings,
  { signal, split: asked }: PrepareKeypointsOptions,
): Promise<Record<'train' | 'test' | 'copies', number[]>> {
  const all = [...images.keys()];
  const originals = await findOriginals(images, ({ preview }) => rgbaOf(preview.pixels, preview), {
    side: SIDE,
    signal,
  });
  const [distinct, copies] = [all.filter((i) => originals[i] === i), all.filter((i) => originals[i] !== i)];
  if (test === 0 || (distinct.length === 1 && copies.length > 0)) return { train: all, test: [], copies };

  const shown = distinct.map((i) => images[i]);
  const times = inOrder || (asked === undefined && isVideo(shown)) ? Float64Array.from(distinct) : undefined;
  const { test: drawn } = await splitRows({ rows: shown.length, seed, times }, { validation: 0, test });
  const held = new Set(Array.from(inOrder ? drawn : coverJoints(shown, drawn), (row) => distinct[row]));
  const isHeld = (i: number): boolean => held.has(originals[i]);
  return { train: all.filter((i) => !isHeld(i)), test: distinct.filter(isHeld), copies };
}
