// Tells the splitter of arrays, and finds its rows in them again.

import { loadCore } from '../../base/core/load.js';
import type { Tensor } from '../../index.js';
import { type ChosenSplit, type Examples, PARTS } from '../split.js';
import type { Work } from '../work.js';
import type { Part } from './encode.js';
import { allRows, slices, takeRows, widthOf } from './scaling.js';

export type Pair = Pick<Part, 'x' | 'y'>;
/** The arrays of each part that there is. Their examples are numbered on in this order. */
export type Pairs = [train: Pair, validation?: Pair, test?: Pair];

const sizeOf = (pair: Pair | undefined): number => pair?.x.shape[0] ?? 0;

/** What the splitter finds the copies and near-copies among these inputs by. */
export async function sketchOf(inputs: Tensor[], work: Work): Promise<Pick<Examples, 'columns' | 'hashes'>> {
  const core = await loadCore('pipeline');
  const examples = inputs.reduce((sum, { shape }) => sum + shape[0], 0);
  core.call('startSketch', { examples, width: widthOf(inputs[0]) });
  for (const x of inputs) for await (const values of slices(x, allRows(x), work)) core.call('addToSketch', values);
  const { columns, hashes } = core.call('finishSketch');
  return { columns: columns.map((values) => ({ role: 'input', values })), hashes };
}

/** Their count, their given parts, and their classes if they have any. */
export function examplesOf(pairs: Pairs, hasClasses: boolean): Examples {
  const count = pairs.reduce((sum, pair) => sum + sizeOf(pair), 0);
  const [given, classes] = [new Uint8Array(count), hasClasses ? new Int32Array(count) : undefined];
  let first = 0;
  for (const [part, pair] of pairs.entries()) {
    given.fill(part > 0 ? part : PARTS.indexOf('none'), first, first + sizeOf(pair));
    if (pair) classes?.set(pair.y.data, first);
    first += sizeOf(pair);
  }
  return { count, classes, given };
}

/** The tensor, and then some rows of another. */
function extended(tensor: Tensor, other: Tensor, rows: Int32Array): Tensor {
  const Type = tensor.data.constructor === other.data.constructor ? tensor.data.constructor : Float32Array;
  const data = new (Type as Float32ArrayConstructor)(tensor.data.length + rows.length * widthOf(other));
  data.set(tensor.data);
  data.set(takeRows(other, rows, Type as Float32ArrayConstructor), tensor.data.length);
  return { shape: [tensor.shape[0] + rows.length, ...tensor.shape.slice(1)], data };
}

/** The training, validation and test parts. Held-out training examples come after those of a part's own arrays. */
export function partsOf(pairs: Pairs, split: ChosenSplit): Part[] {
  const [train] = pairs;
  return [split.train, split.validation, split.test].map((all, part) => {
    const [own, first] = [pairs[part], pairs.slice(0, part).reduce((sum, pair) => sum + sizeOf(pair), 0)];
    const [extra, given] = [all.filter((row) => row < first), all.filter((row) => row >= first)];
    const groups = split.groups && Int32Array.from([...given, ...extra], (row) => split.groups?.[row] ?? 0);
    if (!own || given.length === 0) return { ...train, rows: all, groups };
    const rows = given.map((row) => row - first);
    if (extra.length === 0) return { ...own, rows, groups };
    return {
      x: extended(own.x, train.x, extra),
      y: extended(own.y, train.y, extra),
      rows: Int32Array.from([...rows, ...extra.map((_, i) => sizeOf(own) + i)]),
      positions: Int32Array.from([...rows, ...extra.map((row) => sizeOf(own) + row)]),
      groups,
    };
  });
}
