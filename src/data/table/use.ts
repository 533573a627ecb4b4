// Gives raw rows to a model that learned from a table.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError, type Model } from '../../index.js';
import { allRows, asDataWarning, take } from '../columns/columns.js';
import { unknownColumn } from '../columns/names.js';
import type { CodedColumn, Table } from '../columns/types.js';
import { isTable } from '../dataset.js';
import type { EncodedExamples, SavedEncoding } from '../kind.js';
import * as rules from '../option-rules.js';
import type { DataWarning } from '../problem.js';
import { filledBaselines } from '../score/baselines.js';
import { inUnits, layoutOf, withEncoder } from './encoder.js';
import type { TablePredictions, TablePreprocessing, TableRows, TableScore, TableUseOptions } from './learn-types.js';
import { readAs } from './read.js';
import { type Answers, importanceOf, predictWithBaselines, scorePredictions } from './score.js';

/** The encoded values that `predict` holds at a time. */
const BATCH_VALUES = 2 ** 22;

type Kept = TablePredictions['kept'];
type Call = 'predict' | 'evaluate' | 'learn';

/** The rows in the model's own columns and units. To `predict`, each row keeps its place, even an empty one. */
async function open(
  model: SavedEncoding,
  input: TableRows,
  given: TableUseOptions,
  call: Call,
): Promise<{ preprocessing: TablePreprocessing; table: Table; widths: number[]; warnings: DataWarning[] }> {
  checkOptions(call, given, rules.tableUseOptions);
  const preprocessing = model.preprocessing as TablePreprocessing;
  const { schema, widths } = await layoutOf(preprocessing);
  const { target, baselines } = preprocessing as Partial<TablePreprocessing>;
  if (!target || !baselines || (baselines.task !== 'values' && !model.labels)) {
    throw new HomegradError('invalidFile', "the model's preprocessing or labels are damaged; train it again");
  }
  const needsTarget = call !== 'predict';
  const columns = schema.columns
    .slice(0, widths.length + Number(needsTarget))
    .map((own) => ({ ...own, optional: true }));
  const table = await readAs(input, { ...schema, columns }, { everyRow: !needsTarget, ...given, keep: undefined });
  if (table.rows === 0 && needsTarget) throw new HomegradError('invalidData', `${call}: there are no rows`);
  const told = isTable(input) ? input.warnings : [];
  const warnings = table.warnings.filter((warning) => !told.includes(warning)).map(asDataWarning);
  if (table.rows > 0) {
    const [wanted, { format, unread = [] }] = [columns.map(({ name }) => name), table.source];
    const gaps = new Map(table.columns.map(({ name, missing }) => [name, missing]));
    const presence = { wanted, needsTarget, missing: wanted.map((name) => gaps.get(name) ?? -1), unread };
    const hasKeys = ['rows', 'json', 'jsonl'].includes(format);
    warnings.push(...(await sharedCore('pipeline')).call('checkPresence', { ...presence, rows: table.rows, hasKeys }));
  }
  return { preprocessing, table, widths, warnings };
}

/** The cells of some columns as they were written, which a second reading gives. */
async function keptOf(input: TableRows, rows: number, { keep = [], ...options }: TableUseOptions): Promise<Kept> {
  const columns = keep.map((name) => ({ name, type: 'text' as const, format: { verbatim: true }, optional: true }));
  const table = await readAs(input, { version: 1, columns }, { everyRow: true, ...options });
  const cellsOf = (name: string): (string | null)[] => {
    const column = table.columns.find((own) => own.name === name) as CodedColumn | undefined;
    if (column && table.rows === rows) return Array.from(column.codes, (code) => column.levels[code] ?? null);
    if (rows === 0) return [];
    if (!column) throw unknownColumn(name, table.source.unread ?? [], 'keep');
    const problem = `the option keep names ${JSON.stringify(name)}, which is in another part of the file than the model's columns`;
    throw new HomegradError('invalidData', `${problem}; choose one with the option sheet or the option header`);
  };
  return Object.fromEntries(keep.map((name) => [name, cellsOf(name)]));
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
    warnings.push(...encoder.warnings);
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
