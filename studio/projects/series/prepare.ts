// A series' problem, whose report also has what the baselines forecast, for the chart.

import {
  prepareSeries,
  type Problem,
  type SeriesPlan,
  type SeriesReport,
  type Table,
  type WorkOptions,
} from 'homegrad/data';

export interface Setup {
  target: string;
  task?: 'classification' | 'regression';
  ignore: string[];
  time: string | false;
  group?: string;
  horizon?: number;
  window?: number;
  step?: string | number;
  maxGap?: number;
  split?: SeriesPlan['split'];
}

/** A forecast's `baselines` are laid out as its `predicted` is. A stored report may lack their `times`. */
export type ChartedReport = SeriesReport & { baselines?: Partial<SeriesReport['forecasts']> };

export interface ChartedProblem extends Problem<ChartedReport> {
  plan: SeriesPlan;
}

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
