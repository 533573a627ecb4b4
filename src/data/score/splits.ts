// Deals examples to training, validation and test sets, or to folds.

import { loadCore } from '../../base/core/load.js';

/** What a split must respect. Each array has an entry for every row. @checked */
export interface SplitPlan {
  /** How many rows there are. @integer [0,) */
  rows: number;
  /** Fixes the split. Default: 0. @integer [0,) */
  seed?: number | undefined;
  /** Classes from 0, whose shares each part keeps. `splitRows` trains on each, and tests each that it can spare. */
  classes?: Int32Array | undefined;
  /** Numbers from 0. Rows that share one stay together. */
  groups?: Int32Array | undefined;
  /** Later rows are held out, and rows of one time stay together. It overrules `classes`, and excludes `groups`. */
  times?: Float64Array | undefined;
}

/** The shares of all the rows that `splitRows` holds out. @checked */
export interface SplitShares {
  /** To decide when to stop. It may be 0. @range [0, 1) */
  validation: number;
  /** To score on. It may be 0. @range [0, 1) */
  test: number;
}

/** Row numbers from 0, in rising order. */
export interface Split {
  train: Int32Array;
  validation: Int32Array;
  test: Int32Array;
}

const rulesOf = ({ rows, seed, classes, groups, times }: SplitPlan): SplitPlan => ({
  rows,
  seed,
  classes,
  groups,
  times,
});

/** Holds out shares of all the rows, either of which may be 0. Rejects with `invalidData` if a part would be empty. */
export async function splitRows(plan: SplitPlan, shares: SplitShares): Promise<Split> {
  const request = { of: rulesOf(plan), validation: shares.validation, test: shares.test };
  const [train, validation, test] = (await loadCore('data')).call('splitRows', request);
  return { train, validation, test };
}

/** The rows of each of k folds. With `times`, each fold tests on a later stretch and trains on all that came before. */
export async function splitFolds(plan: SplitPlan, folds: number): Promise<Omit<Split, 'validation'>[]> {
  const parts = (await loadCore('data')).call('splitFolds', { of: rulesOf(plan), folds });
  return Array.from({ length: folds }, (_, i) => ({ train: parts[2 * i], test: parts[2 * i + 1] }));
}
