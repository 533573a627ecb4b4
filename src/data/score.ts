// Scores, baselines and splits, for every kind of data. core/data/score does the work.

export { type BaselineOptions, type Baselines, fitBaselines, predictBaselines } from './score/baselines.js';
export { type Answers, scoreClasses, scoreValues } from './score/metrics.js';
export { type Split, type SplitPlan, type SplitShares, splitFolds, splitRows } from './split.js';
export type * from './score/types.js';
