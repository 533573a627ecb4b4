// Deals examples to training, validation and test sets, or to folds. core/data/split decides how.

import { loadCore } from '../base/core/load.js';
import type { CoreModule, ReplyOf, RequestOf } from '../base/core/module.js';
import { finished, pause, type Work } from './work.js';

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

/** Holds out shares of all the rows, either of which may be 0. Rejects with `invalidData` if a part would be empty. */
export async function splitRows(plan: SplitPlan, shares: SplitShares): Promise<Split> {
  return (await loadCore('pipeline')).call('splitRows', { ...plan, ...shares });
}

/** The rows of each of k folds. With `times`, each fold tests on a later stretch and trains on all that came before. */
export async function splitFolds(plan: SplitPlan, folds: number): Promise<Omit<Split, 'validation'>[]> {
  const splits = (await loadCore('pipeline')).call('splitFolds', { ...plan, folds });
  return splits.map(({ train, test }) => ({ train, test }));
}

/** The parts that examples may be given in. With 'none', the splitter chooses. */
export const PARTS = ['train', 'validation', 'test', 'none'] as const;

type Request = RequestOf<'pipeline', 'startSplit'>;
export type Examples = Request['examples'];
export type ChosenSplit = NonNullable<ReplyOf<'pipeline', 'advanceSplit'>>;

/** Chooses a split for examples that are not a table's, and makes it. core/data/split/examples.h explains each field. */
export async function splitExamples(
  examples: Examples,
  { signal, ...options }: Omit<Request, 'examples'> & Work,
): Promise<ChosenSplit> {
  const core = await loadCore('pipeline');
  core.call('startSplit', { examples, ...options });
  return finished(() => core.call('advanceSplit'), { signal });
}

/** The bytes that go to the core at a time. */
const SLICE = 2 ** 22;

/** Each is an array with as many values for every example, or a list of each example's text or bytes. */
type HashedParts = readonly (ArrayBufferView | readonly (string | ArrayLike<number>)[])[];

export async function hashRows(count: number, parts: HashedParts, { signal }: Work = {}): Promise<BigUint64Array> {
  return hashIn(await loadCore('pipeline'), count, parts, { signal, isForBudget: false });
}

/** Gives the function that makes the short hashes by which a privacy budget knows its examples again. */
export async function budgetHasher({
  signal,
}: Work): Promise<(count: number, parts: HashedParts) => Promise<Uint32Array>> {
  const core = await loadCore('pipeline');
  return async (count, parts) =>
    Uint32Array.from(await hashIn(core, count, parts, { signal, isForBudget: true }), Number);
}

async function hashIn(
  core: CoreModule<'pipeline'>,
  count: number,
  parts: HashedParts,
  { signal, isForBudget }: Work & { isForBudget: boolean },
): Promise<BigUint64Array> {
  const [all, encoder] = [new BigUint64Array(count), new TextEncoder()];
  for (const part of parts) {
    const width = ArrayBuffer.isView(part) ? part.byteLength / count : 2 ** 12;
    const step = Math.ceil(SLICE / (width || 1));
    for (let first = 0; first < count; first += step) {
      await pause(signal);
      const hashes = all.subarray(first, first + step);
      if (ArrayBuffer.isView(part)) {
        const bytes = new Uint8Array(part.buffer, part.byteOffset + first * width, hashes.length * width);
        hashes.set(core.call('hashRows', { hashes, bytes, isForBudget }));
        continue;
      }
      const items = part.slice(first, first + step).map((one) => (typeof one === 'string' ? encoder.encode(one) : one));
      let end = 0;
      const ends = Uint32Array.from(items, ({ length }) => (end += length));
      const bytes = new Uint8Array(end);
      items.forEach((item, i) => bytes.set(item, ends[i] - item.length));
      hashes.set(core.call('hashRows', { hashes, bytes, ends, isForBudget }));
    }
  }
  return all;
}
