// k-fold cross-validation. Each fold is encoded, trained and given baselines from its own training rows.

import { HomegradError } from '../../base/errors.js';
import { modelFor } from '../problem.js';
import { type Score, splitFolds } from '../score.js';
import { predictWithBaselines, type Answers, scorePredictions } from './score.js';
import { take } from '../columns/columns.js';
import type { CrossValidateOptions, CrossValidation } from './learn-types.js';
import { prepareFold } from './prepare.js';
import { planFor, analyzeTable } from './analysis.js';
import type { Table } from '../columns/types.js';

const headline = (score: Score): number =>
  (score.task === 'regression' ? score.metrics.r2 : score.metrics.accuracy).model.value;

export async function crossValidate(table: Table, options: CrossValidateOptions): Promise<CrossValidation> {
  const analysis = await analyzeTable(table, options, 'crossValidate');
  const { target, groups } = analysis;
  const { signal, seed = 0, train: { spec, model: modelOptions, ...overrides } = {} } = options;
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const count = options.folds ?? 5;
  const people = groups && new Set(groups).size;
  if (people && people < count && options.group === undefined) {
    const cause = `each identifier's rows stay in one fold, and the identifiers make only ${people} groups`;
    throw new HomegradError('invalidData', `cannot make ${count} folds: ${cause}; ask for ${people} folds`);
  }
  const splits = await splitFolds(planFor(analysis, analysis.rows), count);

  const width = target.labels?.length ?? 1;
  const rows = new Int32Array(splits.reduce((sum, { test }) => sum + test.length, 0));
  const blank = (): Float64Array => new Float64Array(rows.length * width);
  const pooled: Answers = { model: blank(), trivial: blank(), linear: blank() };
  const folds: CrossValidation['folds'] = [];
  const warnings = new Map<string, CrossValidation['warnings'][number]>();
  let first = 0;
  for (const split of splits) {
    options.onProgress?.({ done: folds.length, total: splits.length });
    const { problem, preprocessing, testSet } = await prepareFold(analysis, split, { signal });
    for (const warning of problem.warnings)
      warnings.set(`${warning.code} ${warning.subject ?? warning.message}`, warning);
    const model = await modelFor(problem, spec, { seed, ...modelOptions });
    let answers: Answers;
    try {
      await model.fit(problem.data, { ...problem.fit, signal, ...given });
      answers = await predictWithBaselines(model, preprocessing, testSet.x, { signal });
    } finally {
      await model.dispose();
    }
    const own = take(analysis.rows, split.test);
    folds.push({ rows: own, score: headline(await scorePredictions(testSet, target.labels, answers, { signal })) });
    rows.set(own, first);
    pooled.model.set(answers.model, first * width);
    if (answers.linear) pooled.linear?.set(answers.linear, first * width);
    else pooled.linear = undefined;
    for (const end = first + own.length; first < end; first++) pooled.trivial.set(answers.trivial, first * width);
  }
  options.onProgress?.({ done: folds.length, total: splits.length });

  const truth = { actual: take(target.answers, rows), groups: groups && take(groups, rows) };
  return {
    ...(await scorePredictions(truth, target.labels, pooled, { signal })),
    target: target.name,
    rows,
    sourceRows: take(table.sourceRows, rows),
    folds,
    warnings: [...warnings.values()],
  };
}
