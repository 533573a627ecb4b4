// Gives raw rows to a model that learned from a table.

import { HomegradError, type Model } from '../../index.js';
import { allRows, take } from '../columns/columns.js';
import type { Table, TableSchema } from '../columns/types.js';
import type { EncodedExamples, SavedEncoding } from '../kind.js';
import type { DataWarning } from '../problem.js';
import { filledBaselines } from '../score/baselines.js';
import { inUnits, layoutOf, withEncoder } from './encoder.js';
import { type Call, keptOf, readRows } from './later-rows.js';
import type { TablePredictions, TablePreprocessing, TableRows, TableScore, TableUseOptions } from './learn-types.js';
import { type Answers, importanceOf, predictWithBaselines, scorePredictions } from './score.js';

/** The encoded values that `predict` holds at a time. */
const BATCH_VALUES = 2 ** 22;

export const schemaOf = async (model: SavedEncoding): Promise<TableSchema> =>
  (await layoutOf(model.preprocessing as TablePreprocessing)).schema;

async function open(
  model: SavedEncoding,
  input: TableRows,
  given: TableUseOptions,
  call: Call,
): Promise<{ preprocessing: TablePreprocessing; table: Table; widths: number[]; warnings: DataWarning[] }> {
  const preprocessing = model.preprocessing as TablePreprocessing;
  const { schema, widths } = await layoutOf(preprocessing);
  const { target, baselines } = preprocessing as Partial<TablePreprocessing>;
  if (!target || !baselines || (baselines.task !== 'values' && !model.labels)) {
    throw new HomegradError('invalidFile', "the model's preprocessing or labels are damaged; train it again");
  }
  const columns = schema.columns.slice(0, widths.length + Number(call !== 'predict'));
  return { preprocessing, widths, ...(await readRows(input, { ...schema, columns }, given, call)) };
}

export async function predict(
  model: Model,
  input: TableRows,
  options: TableUseOptions = {},
): Promise<TablePredictions> {
  const { preprocessing, table, warnings } = await open(model, input, options, 'predict');
  const kept = options.keep && { kept: await keptOf(input, table.rows, options) };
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
    warnings.push(...encoder.core.call('noteEmptyRows'), ...encoder.warnings);
    return marks;
  });
  const common = { target: preprocessing.target.name, sourceRows: table.sourceRows, outside, ...kept, warnings };
  if (!labels) return { task: 'regression', predictions: await inUnits(preprocessing, outputs), ...common };
  const predictions = Array.from(rows, (row) => {
    const own = outputs.subarray(row * width, (row + 1) * width);
    return labels[own.indexOf(Math.max(...own))];
  });
  return { task: width === 2 ? 'binary' : 'multiclass', predictions, labels, probabilities: outputs, ...common };
}

export async function encode(
  model: SavedEncoding,
  input: TableRows,
  options: TableUseOptions = {},
): Promise<EncodedExamples> {
  const { preprocessing, table, warnings } = await open(model, input, options, 'learn');
  const { x, y } = await withEncoder(table, preprocessing, options, async (encoder) => {
    const { rows } = encoder.readAnswers(model.labels, 'learn');
    encoder.outside(rows);
    warnings.push(...encoder.warnings);
    return encoder.examples(rows);
  });
  const invent = (count: number): Promise<Float32Array> =>
    withEncoder(table, preprocessing, options, ({ core }) => core.call('inventRows', count));
  return { x, y, warnings, invent };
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
  const { preprocessing, table, widths, warnings } = await open(model, input, options, 'evaluate');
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
