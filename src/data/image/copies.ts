// Finds pictures that repeat or continue another. core/data/image/copies.h and bursts.h say what counts.

import { loadCore } from '../../base/core/load.js';
import { pause } from '../work.js';
import { readImage } from './read.js';
import type { RgbaImage } from './types.js';

interface Options {
  /** The side at which pictures are compared. What is much smaller than one of its pixels goes unseen. */
  side: number;
  classes?: Int32Array;
  signal?: AbortSignal | undefined;
}

/** For each item, the position of the first whose picture it repeats, or else its own. */
export async function findOriginals<Item>(
  items: readonly Item[],
  pictureOf: (item: Item) => RgbaImage,
  { side, classes = new Int32Array(items.length), signal }: Options,
): Promise<Int32Array> {
  const bytes = side * side * 3;
  const pixels = new Uint8Array(items.length * bytes);
  for (const [i, item] of items.entries()) {
    pixels.set((await readImage(pictureOf(item), { width: side, height: side, fit: 'stretch' })).pixels, i * bytes);
    await pause(signal);
  }
  return (await loadCore('data')).call('findOriginals', { pixels, classes });
}

/** For each of some small pictures, the position of the first of its burst. A negative class leaves one out. */
export const findBursts = async (pixels: ArrayBufferView, classes: Int32Array): Promise<Int32Array> =>
  (await loadCore('data')).call('findBursts', { pixels, classes });
