// A workload's examples: MNIST or Fashion-MNIST from their files, or made-up ones.

import { readIdx } from 'homegrad';
import { madeUpData } from './made-up-data.mjs';

/** @typedef {(set: 'mnist' | 'fashion', file: string) => Promise<Blob>} ReadFile Gives an IDX file, gzipped or not. */

/** @param {import('./workloads.mjs').Workload} workload @param {ReadFile} read @returns {Promise<import('homegrad').Dataset>} */
export async function loadData({ spec, data, batchSize }, read) {
  if (typeof data === 'object') return madeUpData(spec, data.values, data.batches * batchSize);
  const load = async (/** @type {string} */ file) =>
    readIdx(await read(data, data === 'fashion' ? `${file}.gz` : file));
  const [x, y] = await Promise.all([load('train-images-idx3-ubyte'), load('train-labels-idx1-ubyte')]);
  return { x: { shape: [y.data.length, ...spec.input], data: x.data }, y };
}

/** A view of some rows. @param {import('homegrad').Dataset} data @param {number} first @param {number} count */
export function rowsOf({ x, y }, first, count) {
  /** @param {import('homegrad').Tensor} tensor */
  const cut = ({ shape: [rows, ...rest], data }) => {
    const width = data.length / rows;
    return { shape: [count, ...rest], data: data.subarray(first * width, (first + count) * width) };
  };
  return { x: cut(x), y: cut(y) };
}
