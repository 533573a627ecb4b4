// Turns a typed table into a problem, fitted or declared. core/data/table/preparation.h makes every decision.

import type { ReplyOf } from '../../base/core/module.js';
import { type Dataset, type FitOptions, HomegradError, type ModelSpec } from '../../index.js';
import { take } from '../columns/columns.js';
import type { Table } from '../columns/types.js';
import { isTable, type Pipeline, readingOf, withDataset } from '../dataset.js';
import { linearStart } from '../linear-start.js';
import type { DataWarning, Problem, WorkOptions } from '../problem.js';
import { type Baselines, fitBaselines, predictBaselines, scoreValues, type Split } from '../score.js';
import { pause } from '../work.js';
import { asDeclared, withDatesAsClasses } from './as-declared.js';
import { layoutOf, TableEncoder } from './encoder.js';
import type { CrossValidateOptions, PrepareTableOptions, TablePreprocessing, TableScore } from './learn-types.js';
import { importanceOf, predictWithBaselines, scorePredictions, type TestSet } from './score.js';

const STAGES = 4;

type Options = PrepareTableOptions & Pick<CrossValidateOptions, 'folds'>;

/** A table in an instance of the core, with its rows dealt to one split or to folds. */
export interface Analysis extends ReplyOf<'pipeline', 'splitTable'> {
  core: Pipeline;
  sourceRows: Int32Array;
}

/** A problem whose test rows `crossValidate` can pool with those of other folds. */
export interface Fold {
  problem: Problem<TableScore, 'table'>;
  preprocessing: TablePreprocessing;
  testSet: TestSet;
}

async function finish(core: Pipeline, signal: AbortSignal | undefined): Promise<void> {
  while (core.call('advancePreparation')) await pause(signal);
}

/** Lends `use` the table, analysed and split: into `folds` if the options give them. */
export async function withAnalysis<T>(
  given: Table,
  options: Options,
  caller: string,
  use: (analysis: Analysis) => Promise<T>,
): Promise<T> {
  if (!isTable(given)) throw new HomegradError('invalidOption', `${caller}: expected what readTable resolves with`);
  const table =
    options.columns === undefined ? await withDatesAsClasses(given, options.target) : await asDeclared(given, options);
  const { target, task, ignore, group, time, split, columns, test, validation, seed, folds } = options;
  const reading = readingOf(table);
  return withDataset('pipeline', table, options, async (core) => {
    core.call('startPreparation', {
      target,
      task,
      ignore,
      group,
      time,
      split,
      columns,
      test,
      validation,
      seed,
      folds,
      reading,
    });
    await finish(core, options.signal);
    return use({ ...core.call('splitTable'), core, sourceRows: table.sourceRows });
  });
}

/** The rules of one split, fitted to its training rows less any validation part. They have no baselines yet. */
export async function fitRules(
  { core }: Analysis,
  split: Split,
  work: WorkOptions,
): Promise<Split & { rules: TablePreprocessing; encoder: TableEncoder; warnings: DataWarning[] }> {
  core.call('startFold', split as Analysis['splits'][number]);
  await finish(core, work.signal);
  const { preprocessing, ...fold } = core.call('finishFold');
  const rules = preprocessing as TablePreprocessing;
  return { ...fold, rules, encoder: new TableEncoder(core, rules, work) };
}

/** The linear baseline's mean squared error on the first training rows. */
async function errorOf(baselines: Baselines, { x, y }: Dataset): Promise<number> {
  const [rows, width] = [Math.min(x.shape[0], 5000), x.shape[1]];
  const head = { shape: [rows, width], data: x.data.subarray(0, rows * width) };
  const { trivial, linear = trivial } = await predictBaselines(baselines, head);
  const { metrics } = await scoreValues(new Float64Array(y.data.subarray(0, rows)), 1, { model: linear, trivial });
  return metrics.rmse.model.value ** 2;
}

export async function prepareFold(analysis: Analysis, split: Split, work: WorkOptions): Promise<Fold> {
  const { core, labels, split: kind, splitReason } = analysis;
  work.onProgress?.({ done: 1, total: STAGES });
  const { rules, encoder, warnings, ...rows } = await fitRules(analysis, split, work);
  work.onProgress?.({ done: 2, total: STAGES });

  const dataset = (part: Int32Array): Promise<Dataset> => encoder.examples(part).then(({ x, y }) => ({ x, y }));
  const data = await dataset(rows.train);
  const validation = rows.validation.length > 0 ? await dataset(rows.validation) : undefined;
  const { x, actual } = await encoder.examples(rows.test);
  const testSet = { x, actual, groups: analysis.groups && take(analysis.groups, rows.test) };
  work.onProgress?.({ done: 3, total: STAGES });

  const sizes = { width: encoder.width, classes: labels?.length };
  const baselines = await fitBaselines(data, { classes: sizes.classes, signal: work.signal });
  work.onProgress?.({ done: STAGES, total: STAGES });

  const { spec, fit }: { spec: ModelSpec; fit: FitOptions } = rules.declared
    ? { ...core.call('declaredNetwork', sizes), ...core.call('declaredFit', 0.03) }
    : core.call('defaultTraining', {
        ...sizes,
        rows: rows.train.length,
        hasValidation: validation !== undefined,
        isByTime: kind === 'time',
        linearError: labels ? undefined : await errorOf(baselines, data),
      });
  // A declared model keeps no baselines. They serve the report, which stays with the owner of the rows.
  const preprocessing = { ...rules, baselines };
  const problem: Fold['problem'] = {
    kind: 'table',
    spec,
    fit: validation ? { ...fit, validation } : fit,
    data,
    labels,
    preprocessing: rules.declared ? rules : preprocessing,
    split: kind,
    splitReason,
    warnings,
    ...(!labels && !rules.declared && { initialize: linearStart(spec, baselines) }),
    score: scorer({ preprocessing, testSet }, labels, rows.test, take(analysis.sourceRows, rows.test)),
  };
  return { problem, preprocessing, testSet };
}

/** Made apart from `prepareFold`, so that a problem does not keep its table alive. */
function scorer(
  { preprocessing, testSet }: Omit<Fold, 'problem'>,
  labels: string[] | undefined,
  rows: Int32Array,
  sourceRows: Int32Array,
): Fold['problem']['score'] {
  return async (model, work = {}) => {
    const answers = await predictWithBaselines(model, preprocessing, testSet.x, work);
    const { widths } = await layoutOf(preprocessing);
    return {
      ...(await scorePredictions(testSet, labels, answers, work)),
      target: preprocessing.target.name,
      rows,
      sourceRows,
      importance: await importanceOf(model, preprocessing, { ...testSet, widths }, work),
      warnings: [],
    };
  };
}

export function prepareTable(table: Table, options: PrepareTableOptions): Promise<Fold['problem']> {
  return withAnalysis(table, options, 'prepareTable', async (analysis) => {
    return (await prepareFold(analysis, analysis.splits[0], options)).problem;
  });
}
