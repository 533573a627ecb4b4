// What the kinds share in telling of a score and of their answers.

import type { AnswerTable } from './kind.js';
import type { Comparison, Score } from './score/types.js';

/** The members of a report that are not by example. */
const TOLD = ['target', 'split', 'splitReason', 'importance', 'labels', 'confusion', 'calibration', 'warnings'];

/** A score as plain JSON: the model's own figures first, and nothing by example. */
export function summarizeScore(score: Score): object {
  const { task, examples, metrics } = score;
  const own = Object.entries<Comparison>(metrics).map(([name, { model }]) => [name, model.value] as const);
  const told = Object.entries(score).filter(([name]) => TOLD.includes(name));
  const classes = task === 'regression' ? undefined : score.classes.map((figures) => ({ ...figures, roc: undefined }));
  return { task, examples, ...Object.fromEntries(own), metrics, classes, ...Object.fromEntries(told) };
}

/** A float32 holds seven digits. They start at `scale`, the unit of the network's output, which may be far below the value. */
export function rounded(value: number, scale = Infinity): number {
  return Number(value.toPrecision(Math.min(17, 7 + Math.max(0, Math.floor(Math.log10(Math.abs(value) / scale)) || 0))));
}

export const probabilityColumns = (labels: readonly string[]): string[] =>
  labels.map((label) => `probability_${label}`);

/** `prediction`, `prediction_1` and so on. */
export const predictionColumns = (count: number): string[] =>
  Array.from({ length: count }, (_, i) => (i === 0 ? 'prediction' : `prediction_${i}`));

/** One row of a matrix, rounded. */
export const rowOf = (values: Float32Array | Float64Array, width: number, row: number, scales?: number[]): number[] =>
  Array.from(values.subarray(row * width, (row + 1) * width), (value, i) => rounded(value, scales?.[i]));

/** Each example's class, and then the probability of each label. */
export function tabulateClasses(answers: {
  labels: string[];
  predictions: string[];
  probabilities: Float32Array;
}): AnswerTable {
  const { labels, predictions, probabilities } = answers;
  return {
    header: ['prediction', ...probabilityColumns(labels)],
    rows: predictions.length,
    cells: (row) => [predictions[row], ...rowOf(probabilities, labels.length, row)],
  };
}
