// k-fold cross-validation. Each fold is encoded, trained and given baselines from its own training rows.

import { modelFor } from '../problem.js';
import { Scorer } from '../score/metrics.js';
import { predictWithBaselines } from './score.js';
import { take } from '../columns/columns.js';
import type { CrossValidateOptions, CrossValidation } from './learn-types.js';
import { type Analysis, prepareFold, withAnalysis } from './prepare.js';
import type { Table } from '../columns/types.js';

export function crossValidate(table: Table, options: CrossValidateOptions): Promise<CrossValidation> {
  const folds = options.folds ?? 5;
  return withAnalysis(table, { ...options, folds }, 'crossValidate', (analysis) => scoreFolds(analysis, options));
}

async function scoreFolds(analysis: Analysis, options: CrossValidateOptions): Promise<CrossValidation> {
  const { splits, labels, split: kind, splitReason } = analysis;
  const { signal, seed = 0, train: { spec, model: modelOptions, ...overrides } = {} } = options;
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));

  const scorer = await Scorer.create(labels ?? 1);
  const folds: CrossValidation['folds'] = [];
  const warnings = new Map<string, CrossValidation['warnings'][number]>();
  const rows = new Int32Array(splits.reduce((sum, { test }) => sum + test.length, 0));
  let [first, target] = [0, ''];
  for (const split of splits) {
    options.onProgress?.({ done: folds.length, total: splits.length });
    const { problem, preprocessing, testSet } = await prepareFold(analysis, split, { signal });
    for (const one of problem.warnings) warnings.set(`${one.code} ${one.subject ?? one.message}`, one);
    const model = await modelFor(problem, spec, { seed, ...modelOptions });
    try {
      await model.fit(problem.data, { ...problem.fit, signal, ...given });
      const answers = await predictWithBaselines(model, preprocessing, testSet.x, { signal });
      folds.push({ rows: split.test, score: scorer.add(testSet.actual, { ...answers, groups: testSet.groups }) });
    } finally {
      await model.dispose();
    }
    target = preprocessing.target.name;
    rows.set(split.test, first);
    first += split.test.length;
  }
  options.onProgress?.({ done: folds.length, total: splits.length });

  const about = { target, split: kind, splitReason, rows, sourceRows: take(analysis.sourceRows, rows) };
  return { ...(await scorer.finish({ signal })), ...about, folds, warnings: [...warnings.values()] };
}
