// Tables, as a row of the registry.

import type { TablePredictions } from '../../base/types/predictions.js';
import type { Table } from '../columns/types.js';
import type { KindDef } from '../kind.js';
import { rounded, summarizeScore, tabulateClasses } from '../summary.js';
import type { CrossValidateOptions, TablePreprocessing, TableScore } from './learn-types.js';
import { crossValidate, prepareTable } from './learn.js';
import { inspectTable } from './read-report.js';
import { readTable } from './read.js';

export const kind = {
  summary: 'a table, such as CSV, xlsx or JSON',
  options: {
    read: 'ReadTableOptions',
    prepare: 'PrepareTableOptions',
    crossValidate: 'CrossValidateOptions',
    predict: 'TableUseOptions',
    evaluate: 'TableUseOptions',
  },
  networks: ['mlp'],
  declared: {
    names: ['columns', 'target'],
    example: `{ "columns": [
    { "name": "age", "type": "number", "range": [0, 100] },
    { "name": "outcome", "type": "category", "levels": ["no", "yes"] } ] }`,
  },

  // The reader names any format that it does not take.
  claims: ({ file }) => file !== undefined,

  async open({ file, given }, options) {
    const input = file ?? given;
    if (!options['columns']) return { input };
    return { input, options: { schema: await (await import('./as-declared.js')).declaredSchema(options) } };
  },

  read: readTable,

  // Declared columns and folds are for tables alone.
  handOver({ warnings }, { columns, folds }) {
    const isSeries = warnings.some(({ code }) => code === 'recordings') && (columns ?? folds) === undefined;
    return isSeries ? { name: 'series', options: { group: 'recording', time: 'step' } } : undefined;
  },

  inspect: async (table) => inspectTable(table),
  prepare: prepareTable,

  async crossValidate(table, options: CrossValidateOptions) {
    const result = await crossValidate(table, options);
    return { ...summarizeScore(result), folds: result.folds.map(({ score }) => score) };
  },

  summarize: summarizeScore,

  tabulate(answers, { preprocessing }) {
    if (answers.task !== 'regression') return tabulateClasses(answers);
    const [{ predictions }, { scale }] = [answers, (preprocessing as TablePreprocessing).target];
    return { header: ['prediction'], rows: predictions.length, cells: (row) => [rounded(predictions[row], scale)] };
  },

  use: () => import('./use.js'),
} satisfies KindDef<Table, TablePredictions, TableScore>;
