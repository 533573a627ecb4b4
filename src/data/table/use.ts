// Gives raw rows to a model that learned from a table.

import { loadCore } from '../../base/core/load.js';
import { checkOptions } from '../../base/options.js';
import { tagOf } from '../../base/values.js';
import { HomegradError, type Model } from '../../index.js';
import * as rules from '../option-rules.js';
import type { DataWarning } from '../problem.js';
import { filledBaselines } from '../score/baselines.js';
import { predictWithBaselines, type Answers, importanceOf, inUnits, scorePredictions } from './score.js';
import { withCenturiesOf } from './centuries.js';
import { allRows, asCoded, asDataWarning, isCoded, quoted, take } from '../columns/columns.js';
import { conformed } from './conform.js';
import { Encoder } from './encode.js';
import type { TablePredictions, TablePreprocessing, TableScore, TableRows, TableUseOptions } from './learn-types.js';
import { nameFinder } from '../columns/names.js';
import { readTable } from './read.js';
import { isTable } from './analysis.js';
import { answeredRows } from './target.js';
import type { Column, Table, TableSchema, TableSource } from '../columns/types.js';

/** The encoded values that `predict` holds at a time. */
const BATCH_VALUES = 2 ** 22;

async function open(
  model: Model,
  input: TableRows,
  options: TableUseOptions,
  withTarget: boolean,
): Promise<{
  preprocessing: TablePreprocessing;
  table: Table;
  columns: Column[];
  encoder: Encoder;
  warnings: DataWarning[];
}> {
  const preprocessing = model.preprocessing as TablePreprocessing;
  const { version, inputs } = preprocessing;
  const core = await loadCore('tables');
  core.call('useInputs', { preprocessing: { version, inputs } });
  const { schema: kept, target, baselines } = preprocessing as Partial<TablePreprocessing>;
  const hasLabels = baselines?.task === 'values' || model.labels !== undefined;
  const fits = (wanted: TableSchema['columns']): boolean => inputs.every(({ type }, i) => wanted[i]?.type === type);
  if (!Array.isArray(kept?.columns) || !fits(kept.columns) || !target || !baselines || !hasLabels) {
    throw new HomegradError('invalidFile', "the model's preprocessing or labels are damaged; train it again");
  }
  const schema = { ...kept, columns: kept.columns.slice(0, inputs.length + Number(withTarget)) };
  const isOneRow = tagOf(input) === 'Object';
  const table = isTable(input)
    ? await withCenturiesOf(schema, input)
    : await readTable((isOneRow ? [input] : input) as TableSource, { ...options, schema });
  const find = nameFinder(table.columns.map(({ name }) => name));
  const columns = schema.columns.map((wanted) => conformed(table, find(wanted.name), wanted, kept.matchCase));
  const encoder = new Encoder(core, preprocessing, columns.slice(0, inputs.length));
  const warnings = [...(isTable(input) ? [] : table.warnings.map(asDataWarning)), ...encoder.unknownLevels()];
  return { preprocessing, table, columns, encoder, warnings };
}

export async function predict(
  model: Model,
  input: TableRows,
  options: TableUseOptions = {},
): Promise<TablePredictions> {
  checkOptions('predict', options, rules.tableUseOptions);
  const { preprocessing, table, encoder, warnings } = await open(model, input, options, false);
  const labels = preprocessing.baselines.task === 'classes' ? [...(model.labels ?? [])] : undefined;
  const [rows, width] = [allRows(table.rows), labels?.length ?? 1];
  const outputs = new Float32Array(rows.length * width);
  const step = Math.ceil(BATCH_VALUES / encoder.width);
  for (let first = 0; first < rows.length; first += step) {
    const x = await encoder.encode(rows.subarray(first, first + step), options);
    outputs.set((await model.predict(x)).data, first * width);
  }
  const common = { target: preprocessing.target.name, sourceRows: table.sourceRows, warnings };
  if (!labels) return { task: 'regression', predictions: inUnits(preprocessing, outputs), ...common };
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
  const { preprocessing, table, columns, encoder, warnings } = await open(model, input, options, true);
  const column = columns[preprocessing.inputs.length];
  const rows = answeredRows(table, column, warnings);
  const known = preprocessing.baselines.trivial.length;
  const labels = preprocessing.baselines.task === 'classes' ? [...(model.labels ?? [])] : undefined;
  let actual: Int32Array | Float64Array;
  if (!labels && !isCoded(column)) actual = take(column.values, rows);
  else {
    const { codes, levels } = asCoded(column);
    const positions = new Map(labels?.map((label, position) => [label, position]));
    const unknown = [...new Set(levels)].filter((level) => !positions.has(level));
    if (unknown.length > 0) {
      const list = unknown.slice(0, 10).map(quoted).join(', ') + (unknown.length > 10 ? ' and more' : '');
      const message = `the target ${quoted(column.name)} holds ${list}, which the model cannot answer; those rows count as mistakes`;
      if (known + unknown.length > 1024) throw new HomegradError('invalidData', message.replace(/;[^;]*$/, ''));
      warnings.push({ code: 'unseenClass', subject: column.name, message });
    }
    for (const label of unknown) positions.set(label, (labels?.push(label) ?? 0) - 1);
    actual = take(
      Int32Array.from(levels, (level) => positions.get(level) ?? 0),
      take(codes, rows),
    );
  }

  const testSet = { x: await encoder.encode(rows, options), actual, groups: undefined };
  const { mean = 0, scale = 1 } = preprocessing.target;
  const y = labels ? actual.filter((code) => code < known) : actual.map((value) => (value - mean) / scale);
  const baselines = await filledBaselines(preprocessing.baselines, { shape: [y.length], data: new Float32Array(y) });
  const answers = widened(
    await predictWithBaselines(model, { ...preprocessing, baselines }, testSet.x, options),
    known,
    labels?.length ?? 1,
  );
  const score = await scorePredictions(testSet, labels, answers, options);
  // No shuffle changes the loss of a class that the model cannot answer.
  const learned = labels && labels.length > known ? allRows(rows.length).filter((i) => actual[i] < known) : undefined;
  const trial = learned
    ? { ...testSet, x: await encoder.encode(take(rows, learned), options), actual: take(actual, learned) }
    : testSet;
  const importance =
    trial.actual.length > 0
      ? await importanceOf(model, preprocessing, { ...trial, widths: encoder.widths }, options)
      : [];
  return {
    ...score,
    target: preprocessing.target.name,
    rows,
    sourceRows: take(table.sourceRows, rows),
    importance,
    warnings,
  };
}
