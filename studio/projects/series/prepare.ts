// A series' problem, whose report also has what the baselines forecast, for the chart.

import {
  prepareSeries,
  type Problem,
  type SeriesPlan,
  type SeriesPreprocessing,
  type SeriesReport,
  type SeriesTraces,
  type Table,
  type TimelineOptions,
  traceSeries,
  type WorkOptions,
} from 'homegrad/data';
import { namesIn } from '../sheets/setup.js';

export interface Setup {
  target: string;
  task?: 'classification' | 'regression';
  ignore: string[];
  /** The library finds these two if they are left out. */
  time?: string | string[] | false;
  group?: string | string[];
  horizon?: number;
  window?: number;
  step?: string | number;
  maxGap?: number;
  split?: SeriesPlan['split'];
}

/** A forecast's `baselines` are laid out as its `predicted` is. A stored report may lack their times. */
export type ChartedReport = SeriesReport & { baselines?: Partial<SeriesReport['forecasts']> };

export interface ChartedProblem extends Problem<ChartedReport> {
  plan: SeriesPlan;
}

/** The columns by which a model or a problem orders rows. A model of the first release has no `timeColumns`. */
export function orderingOf(preprocessing: unknown): { time: string[]; group: string[] } {
  const { time, timeColumns, group } = preprocessing as Partial<SeriesPreprocessing>;
  return { time: timeColumns?.map(({ name }) => name) ?? namesIn(time), group: namesIn(group) };
}

/** The options that order a table's rows as a model or a problem does. A single recording needs no group column. */
export function timelineOf(table: Table, preprocessing: unknown): TimelineOptions {
  const [{ time, group }, { clock, plan }] = [orderingOf(preprocessing), preprocessing as SeriesPreprocessing];
  const groups = group.filter((name) => table.columns.some((own) => own.name === name && own.missing < table.rows));
  const step = clock.unit === 'number' ? clock.step : plan.step;
  return { time: time.length > 0 && time, group: groups.length > 0 && groups, ...(clock.averaged && { step }) };
}

/** It gives nothing for rows that cannot be put in order. The calls that predict and score say why. */
export const tracesOf = (table: Table, options: TimelineOptions): Promise<SeriesTraces | undefined> =>
  traceSeries(table, options).catch(() => void options.signal?.throwIfAborted());

export async function prepare(table: Table, setup: Setup, work: WorkOptions): Promise<ChartedProblem> {
  const problem = await prepareSeries(table, { ...setup, ...work });
  return {
    ...problem,
    async score(model, options) {
      const { forecasts, ...report } = await problem.score(model, options);
      return { ...report, ...(forecasts && { baselines: forecasts }) };
    },
  };
}
