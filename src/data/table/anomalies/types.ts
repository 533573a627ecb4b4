// The public types of anomaly scores.

import type { DataWarning, Problem, WorkOptions } from '../../problem.js';

export type { AnomalyPredictions } from '../../../base/types/predictions.js';

/** Options of `prepareTable` with no target. `prepareSeries` takes those of its timeline too. */
export interface AnomalyOptions extends WorkOptions {
  target?: undefined;
  /** Columns that are not judged. */
  ignore?: string[];
  /** Fixes the examples that the model learns from. Default: 0. */
  seed?: number;
}

/** What is told of the rows of a table or a series that has no target. */
export interface AnomalyReport {
  task: 'anomaly';
  examples: number;
  /** The median score. */
  typical: number;
  /** The ten highest scores. Each `row` is as a spreadsheet numbers it. */
  oddest: { row: number; score: number; columns: string[] }[];
  warnings: DataWarning[];
}

/** What `prepareTable` and `prepareSeries` give when there is no target. */
export type AnomalyProblem = Problem<AnomalyReport, 'anomalies'>;
