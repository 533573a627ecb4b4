// k-fold cross-validation. Each fold is encoded, trained and given baselines from its own training rows.

import { modelFor } from '../problem.js';
import type { Score } from '../score.js';
import { predictWithBaselines, type Answers, scorePredictions } from './score.js';
import { take } from '../columns/columns.js';
import type { CrossValidateOptions, CrossValidation } from './learn-types.js';
import { type Analysis, prepareFold, withAnalysis } from './prepare.js';
import type { Table } from '../columns/types.js';

const headline = (score: Score): number =>
  (score.task === 'regression' ? score.metrics.r2 : score.metrics.accuracy).model.value;

export function crossValidate(table: Table, options: CrossValidateOptions): Promise<CrossValidation> {
  const folds = options.folds ?? 5;
  return withAnalysis(table, { ...options, folds }, 'crossValidate', (analysis) => scoreFolds(analysis, options));
}

async function scoreFolds(analysis: Analysis, options: CrossValidateOptions): Promise<CrossValidation> {
  const { splits, labels, groups, split: kind, splitReason } = analysis;
  const { signal, seed = 0, train: { spec, model: modelOptions, ...overrides } = {} } = options;
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));

  const width = labels?.length ?? 1;
  const rows = new Int32Array(splits.reduce((sum, { test }) => sum + test.length, 0));
  const blank = (): Float64Array => new Float64Array(rows.length * width);
  const pooled: Answers = { model: blank(), trivial: blank(), linear: blank() };
  const folds: CrossValidation['folds'] = [];
  const warnings = new Map<string, CrossValidation['warnings'][number]>();
  const actual = labels ? new Int32Array(rows.length) : new Float64Array(rows.length);
  let [first, target] = [0, ''];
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
    const own = split.test;
    target = preprocessing.target.name;
    actual.set(testSet.actual, first);
    folds.push({ rows: own, score: headline(await scorePredictions(testSet, labels, answers, { signal })) });
    rows.set(own, first);
    pooled.model.set(answers.model, first * width);
    if (answers.linear) pooled.linear?.set(answers.linear, first * width);
    else pooled.linear = undefined;
    for (const end = first + own.length; first < end; first++) pooled.trivial.set(answers.trivial, first * width);
  }
  options.onProgress?.({ done: folds.length, total: splits.length });

  const truth = { actual, groups: groups && take(groups, rows) };
  return {
    ...(await scorePredictions(truth, labels, pooled, { signal })),
    target,
    split: kind,
    splitReason,
    rows,
    sourceRows: take(analysis.sourceRows, rows),
    folds,
    warnings: [...warnings.values()],
  };
}
