// Deals arrays to the training, validation and test parts, so that every class is scored on examples that are new.

import type { Tensor } from '../../index.js';
import { Fingerprints, firstCopies } from '../hold-out.js';
import type { DataWarning } from '../problem.js';
import { splitRows } from '../score.js';
import { take } from '../columns/columns.js';
import type { Part } from './encode.js';
import { allRows, takeRows, widthOf } from './scaling.js';
import type { PrepareArraysOptions } from './types.js';

export type Pair = Pick<Part, 'x' | 'y'>;

/** Fewer whole numbers than this may well be alike by chance. */
const TELLING_WIDTH = 32;

/** For each example of the arrays in turn, the first that has the same inputs. It is absent if there are no copies. */
async function copiesIn(inputs: Tensor[], work: PrepareArraysOptions): Promise<Int32Array | undefined> {
  const [x] = inputs;
  const hasFractions = x.data.subarray(0, 1000).some((value) => value % 1 > 0 || value % 1 < 0);
  if (widthOf(x) < TELLING_WIDTH && !hasFractions) return undefined;
  const prints: Fingerprints[] = [];
  for (const { shape, data } of inputs) {
    prints.push(await Fingerprints.create(shape[0], work));
    await prints[prints.length - 1].addArray(data);
  }
  const { firsts, distinct } = await firstCopies(...prints);
  // A few patterns that come again and again are all that there is to learn.
  return distinct < firsts.length && distinct >= Math.min(firsts.length / 4, 100) ? firsts : undefined;
}

/** The tensor, and then some rows of another. */
function extended(tensor: Tensor, other: Tensor, rows: Int32Array): Tensor {
  const Type = tensor.data.constructor === other.data.constructor ? tensor.data.constructor : Float32Array;
  const data = new (Type as Float32ArrayConstructor)(tensor.data.length + rows.length * widthOf(other));
  data.set(tensor.data);
  data.set(takeRows(other, rows, Type as Float32ArrayConstructor), tensor.data.length);
  return { shape: [tensor.shape[0] + rows.length, ...tensor.shape.slice(1)], data };
}

/** The test arrays less their copies of other examples, with the held-out `extra` rows of the training arrays. */
function testPart(test: Pair, rows: Int32Array, train: Pair, extra: Int32Array): Part {
  if (extra.length === 0) return { ...test, rows };
  const [size] = test.x.shape;
  return {
    x: extended(test.x, train.x, extra),
    y: extended(test.y, train.y, extra),
    rows: Int32Array.from([...rows, ...extra.map((_, i) => size + i)]),
    positions: Int32Array.from([...rows, ...extra.map((row) => size + row)]),
  };
}

/** A part that the arrays lack is held out from the training arrays, and so is a class that the test arrays lack. */
export async function splitPairs(
  { train, validation, test }: { train: Pair; validation: Pair | undefined; test: Pair | undefined },
  hasClasses: boolean,
  options: PrepareArraysOptions,
): Promise<{ parts: [train: Part, validation: Part, test: Part]; warnings: DataWarning[] }> {
  const [size] = train.x.shape;
  const { seed, test: share = 0.2 } = options;
  const firsts = await copiesIn(test ? [train.x, test.x] : [train.x], options);
  const classes = hasClasses ? (train.y.data as Int32Array) : undefined;
  const deal = async (rows: Int32Array, shares: { validation: number; test: number }): Promise<Int32Array[]> => {
    const keys = { classes: classes && take(classes, rows), groups: firsts && take(firsts, rows) };
    const split = await splitRows({ rows: rows.length, seed, ...keys }, shares);
    return [split.train, split.validation, split.test].map((part) => take(rows, part));
  };

  const warnings: DataWarning[] = [];
  const unseen = test && allRows(test.x).filter((row) => !firsts || firsts[size + row] >= size);
  if (test && unseen && unseen.length < test.x.shape[0]) {
    const message = `${test.x.shape[0] - unseen.length} test examples are copies of training examples, and are not scored`;
    warnings.push({ code: 'seenInTraining', message });
  }
  const given = test && unseen?.length ? { test, unseen } : undefined;
  let [pool, extra]: Int32Array[] = [allRows(train.x), new Int32Array()];
  if (given && classes) {
    const scored = new Set(take(given.test.y.data as Int32Array, given.unseen));
    const lacking = pool.filter((row) => !scored.has(classes[row]));
    const units = firsts ? new Set(take(firsts, lacking)).size : lacking.length;
    if (units > new Set(take(classes, lacking)).size) extra = (await deal(lacking, { validation: 0, test: share }))[2];
    const held = new Set(firsts ? take(firsts, extra) : extra);
    pool = pool.filter((row) => !held.has(firsts ? firsts[row] : row));
  }
  const rows = await deal(pool, { validation: validation ? 0 : (options.validation ?? 0.15), test: given ? 0 : share });
  return {
    parts: [
      { ...train, rows: rows[0] },
      validation ? { ...validation, rows: allRows(validation.x) } : { ...train, rows: rows[1] },
      given ? testPart(given.test, given.unseen, train, extra) : { ...train, rows: rows[2] },
    ],
    warnings,
  };
}
