// Finds repeated pictures. core/image/copies.h says what counts as one.

import { loadCore } from '../../core/load.js';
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
  return new Int32Array((await loadCore('image')).call('findOriginals', {}, [pixels, classes]).blobs[0].buffer);
}
