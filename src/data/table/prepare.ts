// Turns a typed table into a problem: split, encoded on its training rows, and with defaults that suit it.

import { type Dataset, HomegradError } from '../../index.js';
import type { Problem, WorkOptions } from '../problem.js';
import { type Baselines, fitBaselines, predictBaselines, scoreValues, type Split, splitRows } from '../score.js';
import { coverageWarnings } from '../score/coverage.js';
import { predictWithBaselines, type TestSet, importanceOf, scorePredictions } from './score.js';
import { quoted, take } from '../columns/columns.js';
import { Encoder, fitInputs } from './encode.js';
import type { PrepareTableOptions, TableInput, TablePreprocessing, TableScore } from './learn-types.js';
import { tableSchema } from '../columns/names.js';
import { planFor, type TableAnalysis, analyzeTable } from './analysis.js';
import type { Table, TableSchema } from '../columns/types.js';

const VERSION = 1;
const STAGES = 4;

/** A problem whose test rows `crossValidate` can pool with those of other folds. */
export interface Fold {
  problem: Problem<TableScore, 'table'>;
  preprocessing: TablePreprocessing;
  testSet: TestSet;
}

/** The schema lists only the levels that the model learned. */
function schemaFor(table: Table, inputs: TableInput[], target: string): TableSchema {
  const schema = tableSchema(table, [...inputs.map(({ name }) => name), target]);
  const columns = schema.columns.map((column, i) => {
    const input = inputs.at(i);
    return input?.type === 'category' ? { ...column, levels: input.levels } : column;
  });
  return { ...schema, columns };
}

function targetScale({ core, target }: TableAnalysis, training: Int32Array): { mean?: number; scale?: number } {
  if (target.labels) return {};
  const rule = core.call('fitNumbers', { values: take(target.answers, training), isDate: false });
  if (rule) return { mean: rule.mean, scale: rule.scale };
  throw new HomegradError(
    'invalidData',
    `the target ${quoted(target.name)} is the same in every training row; add rows`,
  );
}

/** The linear baseline's mean squared error on the first training rows. */
async function errorOf(baselines: Baselines, { x, y }: Dataset): Promise<number> {
  const [rows, width] = [Math.min(x.shape[0], 5000), x.shape[1]];
  const head = { shape: [rows, width], data: x.data.subarray(0, rows * width) };
  const { trivial, linear = trivial } = await predictBaselines(baselines, head);
  const { metrics } = await scoreValues(new Float64Array(y.data.subarray(0, rows)), 1, { model: linear, trivial });
  return metrics.rmse.model.value ** 2;
}

/** By default, a few large groups are not cut down further, and no class is given up for early stopping. */
async function splitValidation(analysis: TableAnalysis, pool: Int32Array): Promise<Split> {
  const { validation } = analysis.options;
  const plan = planFor(analysis, pool);
  if (validation !== undefined) return splitRows(plan, { validation, test: 0 });
  const share = analysis.core.call('validationShare', pool.length);
  const parts = await splitRows(plan, { validation: share, test: 0 }).catch((error: unknown) => {
    if ((error as HomegradError).code !== 'invalidData') throw error;
  });
  const classes = plan.groups && plan.classes;
  const keepsClasses = parts && (!classes || new Set(take(classes, parts.train)).size === new Set(classes).size);
  return keepsClasses ? parts : splitRows({ rows: pool.length }, { validation: 0, test: 0 });
}

/** `split` holds positions among the analysis's rows. */
export async function prepareFold(
  analysis: TableAnalysis,
  split: { train: Int32Array; test: Int32Array },
  work: WorkOptions,
): Promise<Fold> {
  const { core, table, target } = analysis;
  const [pool, test] = [take(analysis.rows, split.train), take(analysis.rows, split.test)];
  const parts = await splitValidation(analysis, pool);
  const [training, watched] = [take(pool, parts.train), take(pool, parts.validation)];
  work.onProgress?.({ done: 1, total: STAGES });

  const { inputs, warnings } = await fitInputs(core, analysis.columns, { training, rows: analysis.rows.length }, work);
  if (inputs.length === 0) {
    const message = `no column is left to predict ${quoted(target.name)} from: each other one is ignored, constant, an id or free text; if one was misread, give it a type`;
    throw new HomegradError('invalidData', message);
  }
  work.onProgress?.({ done: 2, total: STAGES });

  const used = new Set(inputs.map(({ name }) => name));
  const columns = analysis.columns.filter(({ name }) => used.has(name));
  const encoder = new Encoder(core, { version: VERSION, inputs }, columns);
  const scaling = targetScale(analysis, training);
  const { mean = 0, scale = 1 } = scaling;
  const dataset = async (rows: Int32Array): Promise<Dataset> => {
    const y = target.labels
      ? take(target.answers, rows)
      : new Float32Array(take(target.answers, rows).map((value) => (value - mean) / scale));
    return { x: await encoder.encode(rows, work), y: { shape: [rows.length], data: y } };
  };
  const data = await dataset(training);
  const validation = watched.length > 0 ? await dataset(watched) : undefined;
  const groups = analysis.groups && take(analysis.groups, test);
  const testSet = { x: await encoder.encode(test, work), actual: take(target.answers, test), groups };
  work.onProgress?.({ done: 3, total: STAGES });

  const classes = target.labels?.length;
  const preprocessing: TablePreprocessing = {
    kind: 'table',
    version: VERSION,
    schema: schemaFor(table, inputs, target.name),
    inputs,
    target: { name: target.name, ...scaling },
    baselines: await fitBaselines(data, { classes, signal: work.signal }),
  };
  work.onProgress?.({ done: STAGES, total: STAGES });

  const linearError = classes ? undefined : await errorOf(preprocessing.baselines, data);
  const shape = { rows: training.length, width: encoder.width, classes, hasValidation: validation !== undefined };
  const { spec, fit } = core.call('defaultTraining', { ...shape, linearError });
  // The reader has spoken of those that are constant or empty throughout.
  const told = new Set(table.warnings.filter(({ code }) => /^(constant|empty)Column$/.test(code)).map((w) => w.column));
  const problem: Problem<TableScore, 'table'> = {
    kind: 'table',
    spec,
    fit: validation ? { ...fit, validation } : fit,
    data,
    labels: target.labels,
    preprocessing,
    warnings: [...analysis.warnings, ...warnings.filter(({ subject }) => !told.has(subject))],
    score: scorer(
      { preprocessing, testSet, labels: target.labels, widths: encoder.widths },
      test,
      take(table.sourceRows, test),
    ),
  };
  return { problem, preprocessing, testSet };
}

/** Made apart from `prepareFold`, so that a problem does not keep its table alive. */
export function scorer(
  {
    preprocessing,
    testSet,
    labels,
    widths,
  }: Omit<Fold, 'problem'> & { labels: string[] | undefined; widths: number[] },
  rows: Int32Array,
  sourceRows: Int32Array,
): Problem<TableScore, 'table'>['score'] {
  return async (model, work = {}) => ({
    ...(await scorePredictions(
      testSet,
      labels,
      await predictWithBaselines(model, preprocessing, testSet.x, work),
      work,
    )),
    target: preprocessing.target.name,
    rows,
    sourceRows,
    importance: await importanceOf(model, preprocessing, { ...testSet, widths }, work),
    warnings: [],
  });
}

export async function prepareTable(table: Table, options: PrepareTableOptions): Promise<Problem<TableScore, 'table'>> {
  const analysis = await analyzeTable(table, options, 'prepareTable');
  const split = await splitRows(planFor(analysis, analysis.rows), { validation: 0, test: options.test ?? 0.2 });
  const { problem, testSet } = await prepareFold(analysis, split, options);
  const coverage = coverageWarnings(problem.labels, problem.data.y.data, testSet.actual);
  return { ...problem, warnings: [...problem.warnings, ...coverage] };
}
