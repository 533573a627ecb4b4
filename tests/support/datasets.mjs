// The real data sets, read without the product's help.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export { fashionMnistFolder, mnistFolder } from '../../tools/datasets.mjs';

/** The first `limit` examples of a folder's 'train' or 't10k' pair, as tensors `{ x, y }`. */
export function readDigits(folder, part, limit = Infinity) {
  const read = (name) => {
    const path = join(folder, `${part}-${name}-ubyte`);
    return existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`));
  };
  const [images, labels] = [read('images-idx3'), read('labels-idx1')];
  const count = Math.min(labels.readUInt32BE(4), limit);
  return {
    x: { shape: [count, 28, 28, 1], data: new Uint8Array(images.subarray(16, 16 + count * 784)) },
    y: { shape: [count], data: Int32Array.from(labels.subarray(8, 8 + count)) },
  };
}
