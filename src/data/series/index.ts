// The public calls for time series. Their code loads when one is first made.

import { guardScore } from '../guard.js';
import type { Table } from '../columns/types.js';
import type { PrepareSeriesOptions, SeriesProblem, SeriesSummary, TimelineOptions } from './types.js';

export type * from './types.js';

/** Says how a table's rows fall on steps of time, recording by recording, and what is irregular about them. */
export async function inspectSeries(table: Table, options?: TimelineOptions): Promise<SeriesSummary> {
  return (await import('./prepare.js')).inspectSeries(table, options);
}

/**
 * Cuts a time-stamped table into windows, to forecast a column of numbers or to classify by a column of labels. No
 * window learns from a target that is held out.
 *
 * @example
 * const { model, report } = await train(await prepareSeries(await readTable(file), { target: 'sales', horizon: 7 }));
 */
export async function prepareSeries(table: Table, options: PrepareSeriesOptions): Promise<SeriesProblem> {
  return guardScore(await (await import('./prepare.js')).prepareSeries(table, options));
}
