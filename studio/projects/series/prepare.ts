// A series' problem, whose report also has what the baselines forecast, for the chart.

import {
  modelFor,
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

/** A forecast's `baselines` are laid out as its `predicted` is. */
export type ChartedReport = SeriesReport & { baselines?: Record<'linear' | 'trivial', ArrayLike<number>> };

export interface ChartedProblem extends Problem<ChartedReport> {
  plan: SeriesPlan;
}

async function untrainedForecast(problem: Problem<SeriesReport>): Promise<ArrayLike<number>> {
  const model = await modelFor(problem, problem.spec, { backend: 'wasm' });
  try {
    return (await problem.score(model)).predicted;
  } finally {
    await model.dispose();
  }
}

export async function prepare(table: Table, setup: Setup, work: WorkOptions): Promise<ChartedProblem> {
  const problem = await prepareSeries(table, { ...setup, ...work });
  if (problem.labels) return problem;
  let baselines: ChartedReport['baselines'];
  return {
    ...problem,
    async score(model, options) {
      // The default forecaster starts as the linear baseline. Without those weights it forecasts no change.
      baselines ??= {
        linear: await untrainedForecast(problem),
        trivial: await untrainedForecast({ ...problem, initialize: undefined }),
      };
      return { ...(await problem.score(model, options)), baselines };
    },
  };
}
