// The second exchange: sums, from which the pooled means and deviations follow. core/federated/statistics.h has them.

import { sharedCore } from '../../base/core/shared.js';
import { layoutOf } from '../../data/arrays/network.js';
import { rangeOf, spreadOf } from '../../data/declared.js';
import { foldName } from '../../data/columns/names.js';
import { HomegradError } from '../../index.js';
import type { Figures, Measure, Pooled } from './measures.js';
import { type BudgetAccount, releaseShare } from './noise.js';
import { isPooled, partsOf } from './task-data.js';
import type { DataTask, Outline } from './types.js';
import { BALLOT_LENGTH, checkBallots } from './units.js';

/** The sums start with a 1 for each site, the variance of its noise, and its rows. */
const HEAD = 3;
/** The sums of one measure, exact and with noise. */
const [CARRIED, BOUNDED] = [21, 3];
const MOST_MEASURES = 8192;
/** The part of what is left of a budget that the statistics take. */
const NOISY_SHARE = 0.1;

export const channelKey = (role: 'input' | 'answer', i: number, channels: number): string =>
  `${role} ${i + 1} of ${channels}`;

export const layoutFor = ({ shape, pixels }: NonNullable<Outline['shape']>): ReturnType<typeof layoutOf> =>
  layoutOf({ shape: [1, ...shape], data: pixels ? new Uint8Array() : new Float32Array() });

/** Those of the inputs, and then those of a regression's answers. */
export function measuresOf({ data }: DataTask, { labels, columns = [], shape }: Outline): Measure[] {
  if (data.kind === 'table') {
    const target = labels ? [] : [partsOf(data)?.target ?? ({ name: data.target, type: 'number' } as const)];
    const numbers = [...columns, ...target].filter(({ type }) => type !== 'category');
    return numbers.map((column) => ({ key: foldName(column.name), range: rangeOf(column) }));
  }
  if (data.kind !== 'arrays' || !shape) return [];
  const [channels, outputs] = [shape.pixels ? 0 : (layoutFor(shape).input.at(-1) ?? 1), labels ? 0 : shape.outputs];
  if (channels > MOST_MEASURES) {
    throw new HomegradError('tooLarge', `an example has ${channels} channels to scale, and may have ${MOST_MEASURES}`);
  }
  const each = (role: 'input' | 'answer', length: number, range: Measure['range']): Measure[] =>
    Array.from({ length }, (_, i) => ({ key: channelKey(role, i, length), range }));
  return [...each('input', channels, data.range), ...each('answer', outputs, data.targetRange)];
}

/** 0 where the exchange is left out. */
export function statisticsLength(task: DataTask, outline: Outline): number {
  if (outline.ballot) return outline.ballot.length * BALLOT_LENGTH;
  const measures = isPooled(task) ? measuresOf(task, outline).length : 0;
  return measures && HEAD + measures * (task.privacy ? BOUNDED : CARRIED);
}

/** Takes counts, means and sums of squares about them. */
export function figuresOf(moments: Float64Array): Figures[] {
  return Array.from({ length: moments.length / 3 }, (_, i) => {
    const [count, mean, squares] = moments.subarray(3 * i);
    return { count, mean, deviation: count && Math.sqrt(squares / count) };
  });
}

/** The sums hold these figures and nothing else. One that is withheld is all zeros. */
export async function exactSums(rows: number, figures: (Figures | undefined)[]): Promise<Float64Array> {
  const moments = figures.flatMap((own) => (own ? [own.count, own.mean, own.count * own.deviation ** 2] : [0, 0, 0]));
  const carried = (await sharedCore('federation')).call('carryMoments', Float64Array.from(moments));
  return Float64Array.from([1, 0, rows, ...carried]);
}

/** A private task has been checked for one. */
function declaredRange(range: Measure['range']): [number, number] {
  if (range) return range;
  throw new HomegradError('invalidMessage', 'under privacy, only a number with a declared range has statistics');
}

/** Clamps the values to their declared ranges, and charges the budget. With none left it gives zeros. */
export async function noisySums(
  rows: number,
  measures: (Measure & { values: Float64Array })[],
  account: BudgetAccount,
): Promise<Float64Array> {
  const core = await sharedCore('federation');
  const exact = [
    rows,
    ...measures.flatMap(({ range, values }) => core.call('sumBounded', { values, range: declaredRange(range) })),
  ];
  const { values, noise } = await releaseShare('statistics', exact, NOISY_SHARE, account);
  return Float64Array.from([1, noise ** 2, ...values]);
}

/** Rejects with `invalidMessage` for one site's sums if no data could give them. */
export async function checkStatistics(task: DataTask, outline: Outline, sums: Float64Array): Promise<void> {
  if (outline.ballot) return checkBallots(sums);
  const [sites, variance, rows] = sums;
  let isSound =
    sums.length === statisticsLength(task, outline) && sums.every(Number.isFinite) && sites === 1 && variance >= 0;
  if (isSound && !task.privacy) {
    const core = await sharedCore('federation');
    isSound = Number.isInteger(rows) && rows > 0 && core.call('areCarried', sums.subarray(HEAD));
  }
  if (!isSound) throw new HomegradError('invalidMessage', 'no data could give these statistics');
}

export async function poolSums(task: DataTask, outline: Outline, sums: Float64Array): Promise<Pooled> {
  const measures = measuresOf(task, outline);
  const declared = measures.map(({ range }) => range && { count: 0, ...spreadOf(range) });
  const length = statisticsLength(task, outline);
  if (length === 0) return { sites: 0, rows: 0, figures: declared };
  if (sums.length !== length) throw new HomegradError('internal', `expected ${length} sums but got ${sums.length}`);

  const [sites, variance, rows] = sums;
  const core = await sharedCore('federation');
  const moments = task.privacy
    ? core.call('poolBoundedMoments', {
        sums: sums.subarray(HEAD),
        ranges: measures.map(({ range }) => declaredRange(range)),
        noise: Math.sqrt(Math.max(variance, 0)),
      })
    : core.call('poolMoments', sums.subarray(HEAD));
  const figures = figuresOf(moments).map((pooled, i) => (pooled.count > 0 ? pooled : declared[i]));
  const areCounts = sites >= 1 && rows >= sites && rows < 2 ** 31;
  return { sites: areCounts ? sites : 0, rows: areCounts ? Math.round(rows) : 0, figures };
}
