// Gives raw rows to a model that learned from a table.

import { checkOptions } from '../../base/options.js';
import { tagOf } from '../../base/values.js';
import { HomegradError, type Model } from '../../index.js';
import * as rules from '../option-rules.js';
import type { DataWarning } from '../problem.js';
import { filledBaselines } from '../score/baselines.js';
import { predictWithBaselines, type Answers, importanceOf, scorePredictions } from './score.js';
import { withCenturiesOf } from './centuries.js';
import { allRows, asDataWarning, take } from '../columns/columns.js';
import { conformed } from './conform.js';
import { inUnits, layoutOf, withEncoder } from './encoder.js';
import type { TablePredictions, TablePreprocessing, TableScore, TableRows, TableUseOptions } from './learn-types.js';
import { nameFinder } from '../columns/names.js';
import { readTable } from './read.js';
import { isTable } from '../dataset.js';
import type { Table, TableSource } from '../columns/types.js';

/** The encoded values that `predict` holds at a time. */
const BATCH_VALUES = 2 ** 22;

async function open(
  model: Model,
  input: TableRows,
  options: TableUseOptions,
  withTarget: boolean,
): Promise<{ preprocessing: TablePreprocessing; table: Table; widths: number[]; warnings: DataWarning[] }> {
  const preprocessing = model.preprocessing as TablePreprocessing;
  const { schema: kept, widths } = await layoutOf(preprocessing);
  const { target, baselines } = preprocessing as Partial<TablePreprocessing>;
  if (!target || !baselines || (baselines.task !== 'values' && !model.labels)) {
    throw new HomegradError('invalidFile', "the model's preprocessing or labels are damaged; train it again");
  }
  const schema = { ...kept, columns: kept.columns.slice(0, widths.length + Number(withTarget)) };
  const isOneRow = tagOf(input) === 'Object';
  const table = isTable(input)
    ? await withCenturiesOf(schema, input)
    : await readTable((isOneRow ? [input] : input) as TableSource, { ...options, schema });
  const find = nameFinder(table.columns.map(({ name }) => name));
  const columns = schema.columns.map((wanted) => conformed(table, find(wanted.name), wanted, kept.matchCase));
  const warnings = isTable(input) ? [] : table.warnings.map(asDataWarning);
  return { preprocessing, table: { ...table, columns }, widths, warnings };
}

export async function predict(
  model: Model,
  input: TableRows,
  options: TableUseOptions = {},
): Promise<TablePredictions> {
  checkOptions('predict', options, rules.tableUseOptions);
  const { preprocessing, table, warnings } = await open(model, input, options, false);
  const labels = preprocessing.baselines.task === 'classes' ? [...(model.labels ?? [])] : undefined;
  const [rows, width] = [allRows(table.rows), labels?.length ?? 1];
  const outputs = new Float32Array(rows.length * width);
  const outside = await withEncoder(table, preprocessing, options, async (encoder) => {
    const step = Math.ceil(BATCH_VALUES / encoder.width);
    for (let first = 0; first < rows.length; first += step) {
      const x = await encoder.inputs(rows.subarray(first, first + step));
      outputs.set((await model.predict(x)).data, first * width);
    }
    const marks = encoder.outside(rows);
    warnings.push(...encoder.warnings);
    return marks;
  });
  const common = { target: preprocessing.target.name, sourceRows: table.sourceRows, outside, warnings };
  if (!labels) return { task: 'regression', predictions: await inUnits(preprocessing, outputs), ...common };
  const predictions = Array.from(rows, (row) => {
    const own = outputs.subarray(row * width, (row + 1) * width);
    return labels[own.indexOf(Math.max(...own))];
  });
  return { task: width === 2 ? 'binary' : 'multiclass', predictions, labels, probabilities: outputs, ...common };
}

/** Adds a probability of 0 for each class that the model does not know. */
function widened(answers: Answers, from: number, to: number): Answers {
  const widen = (values: Float64Array): Float64Array => {
    const wide = new Float64Array((values.length / from) * to);
    values.forEach((value, i) => (wide[Math.floor(i / from) * to + (i % from)] = value));
    return wide;
  };
  const { model, trivial, linear } = answers;
  return from === to ? answers : { model: widen(model), trivial: widen(trivial), linear: linear && widen(linear) };
}

export async function evaluate(model: Model, input: TableRows, options: TableUseOptions = {}): Promise<TableScore> {
  checkOptions('evaluate', options, rules.tableUseOptions);
  const { preprocessing, table, widths, warnings } = await open(model, input, options, true);
  const known = preprocessing.baselines.trivial.length;
  const { rows, labels, testSet, trial } = await withEncoder(table, preprocessing, options, async (encoder) => {
    const answered = encoder.readAnswers(model.labels, 'score');
    const all = { ...(await encoder.examples(answered.rows)), groups: undefined };
    // No shuffle changes the loss of a class that the model cannot answer.
    const learnt = answered.rows.filter((_, i) => !answered.labels || all.actual[i] < known);
    const some = learnt.length < answered.rows.length ? { ...all, ...(await encoder.examples(learnt)) } : all;
    encoder.outside(answered.rows);
    warnings.push(...encoder.warnings);
    return { ...answered, testSet: all, trial: some };
  });
  const baselines = await filledBaselines(preprocessing.baselines, trial.y);
  const answers = widened(
    await predictWithBaselines(model, { ...preprocessing, baselines }, testSet.x, options),
    known,
    labels?.length ?? 1,
  );
  const score = await scorePredictions(testSet, labels, answers, options);
  const importance =
    trial.actual.length > 0 ? await importanceOf(model, preprocessing, { ...trial, widths }, options) : [];
  return {
    ...score,
    target: preprocessing.target.name,
    rows,
    sourceRows: take(table.sourceRows, rows),
    importance,
    warnings,
  };
}
