// Tells of a score, in text and in JSON.

import type { Comparison, Estimate, Score } from '../data/index.js';
import { count, printable } from './terminal.js';

const percent = (value: number): string => `${(100 * value).toFixed(1)}%`;
const fixed = (value: number): string => value.toFixed(3);
const amount = (value: number): string => String(Number(value.toPrecision(4)));

const METRICS: Record<string, [name: string, format: (value: number) => string]> = {
  accuracy: ['accuracy', percent],
  balancedAccuracy: ['balanced accuracy', percent],
  auc: ['AUC', fixed],
  logLoss: ['log loss', fixed],
  r2: ['R²', fixed],
  mae: ['mean absolute error', amount],
  rmse: ['root mean square error', amount],
};

export function describeEstimate(estimate: Estimate | undefined, format = fixed): string {
  if (!estimate || Number.isNaN(estimate.value)) return '-';
  const { value, low, high } = estimate;
  return low < high ? `${format(value)} (${format(low)} to ${format(high)})` : format(value);
}

/** Indented columns. Control characters in the user's names would act on the terminal, so they become spaces. */
export function columns(rows: string[][]): string {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const line = (row: string[]): string => row.map((cell, i) => cell.padEnd(widths[i])).join('  ');
  return rows.map((row) => `  ${printable(line(row))}`.trimEnd()).join('\n');
}

/** The metrics beside the baselines', and a classifier's figures by class. */
export function describeScore(score: Score): string {
  const metrics = Object.entries<Comparison>(score.metrics).map(([key, { model, linear, trivial }]) => {
    const [name, format] = METRICS[key];
    return [name, ...[model, linear, trivial].map((estimate) => describeEstimate(estimate, format))];
  });
  const parts = [
    `Scores on ${count(score.examples, 'example')}, with 95% intervals:`,
    columns([['', 'model', 'linear baseline', 'trivial baseline'], ...metrics]),
  ];
  if (score.task === 'regression') return parts.join('\n');
  const classes = score.classes.map(({ label, support, precision, recall }) => [
    label,
    String(support),
    ...[precision, recall].map((share) => (support > 0 ? percent(share) : '-')),
  ]);
  return [
    ...parts,
    '',
    columns([['class', 'examples', 'precision', 'recall'], ...classes]),
    '',
    `Calibration: the probabilities are ${(100 * score.calibration.error).toFixed(1)} points off on average.`,
  ].join('\n');
}

/** For `--json`: the model's own figures first, and nothing by example. */
export function summarizeScore(score: Score): object {
  const { task, examples, metrics } = score;
  const own = Object.entries<Comparison>(metrics).map(([name, { model }]): [string, number] => [name, model.value]);
  const summary = { task, examples, ...Object.fromEntries(own), metrics };
  if (score.task === 'regression') return summary;
  const classes = score.classes.map((figures) => ({ ...figures, roc: undefined }));
  return { ...summary, labels: score.labels, classes, confusion: score.confusion, calibration: score.calibration };
}
