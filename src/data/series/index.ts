// The public calls for time series. Their code loads when one is first made.

import { checkOptions } from '../../base/options.js';
import { timed } from '../../base/stages.js';
import type { AnomalyOptions, AnomalyProblem } from '../table/anomalies/types.js';
import { guardScore } from '../guard.js';
import * as rules from '../option-rules.js';
import type { Problem } from '../problem.js';
import type { Table } from '../columns/types.js';
import type { PrepareSeriesOptions, SeriesProblem, SeriesSummary, SeriesTraces, TimelineOptions } from './types.js';

export type * from '../table/anomalies/types.js';
export type * from './types.js';

/** Says how a table's rows fall on steps of time, recording by recording, and what is irregular about them. */
export async function inspectSeries(table: Table, options?: TimelineOptions): Promise<SeriesSummary> {
  return (await import('./prepare.js')).inspectSeries(table, options);
}

/** Each recording's rows in order of time, with their times on the file's own clock: what a chart needs. */
export async function traceSeries(table: Table, options?: TimelineOptions): Promise<SeriesTraces> {
  return (await import('./prepare.js')).traceSeries(table, options);
}

/** With no target, the model scores how odd each row is beside those around it. */
export function prepareSeries(table: Table, options?: AnomalyOptions & TimelineOptions): Promise<AnomalyProblem>;
/**
 * Cuts a time-stamped table into windows, to forecast a column of numbers or to classify by a column of labels. No
 * window learns from a target that is held out.
 *
 * @example
 * const { model, report } = await train(await prepareSeries(await readTable(file), { target: 'sales', horizon: 7 }));
 */
export function prepareSeries(table: Table, options: PrepareSeriesOptions): Promise<SeriesProblem>;
export async function prepareSeries(table: Table, options: Partial<PrepareSeriesOptions> = {}): Promise<Problem> {
  checkOptions('prepareSeries', options, rules.prepareSeriesOptions);
  const { target } = options;
  return guardScore<Problem>(
    await timed<Problem>('preparing', async () =>
      target === undefined
        ? (await import('../table/anomalies/prepare.js')).prepareAnomalies(table, options, true)
        : (await import('./prepare.js')).prepareSeries(table, { ...options, target }),
    ),
  );
}
