// Holds the examples of arrays out by their own contents.

import { allRows } from '../columns/columns.js';
import { Fingerprints, type HoldOutPlan, type Parts } from '../hold-out.js';
import type { NpyArray } from './types.js';

/** Takes all that is learned from: copies trade places when one comes or goes, so they must be alike in everything. */
export async function splitArrays(arrays: NpyArray[], plan: HoldOutPlan): Promise<Parts> {
  const [rows] = arrays[0].shape;
  if (plan.share === 0) return { train: allRows(rows), test: new Int32Array() };
  const prints = await Fingerprints.create(rows, plan);
  for (const { data } of arrays)
    await (Array.isArray(data) ? prints.addItems(data, allRows(rows)) : prints.addArray(data));
  return prints.split(plan.share, plan.seed);
}
