// The command line's side of tables.

import {
  type CrossValidation,
  crossValidate,
  evaluate,
  inspectTable,
  predict,
  type PrepareTableOptions,
  prepareTable,
  type TablePredictions,
  type TablePreprocessing,
  type TableScore,
} from '../../data/index.js';
import { lenientSchemaOf } from '../../data/table/given.js';
import { foldName } from '../../data/columns/names.js';
import type { Model, ModelOptions } from '../../index.js';
import { usageError } from '../failure.js';
import { optionFlag } from '../flags.js';
import type { Schema } from '../schema.js';
import { columns, describeEstimate, describeScore, summarizeScore } from '../score.js';
import { formatTableReport, isTablePath, readTableFile, tableFlags } from '../table-input.js';
import { note } from '../terminal.js';
import type { Flags, DataKind, Output } from './kind.js';
import { csvBatches, rounded, tell } from './output.js';
import { groupFlag, ignoreFlag, targetFlag, taskFlag, testFlag, timeFlag } from './shared-flags.js';

const MOST_IMPORTANT = 10;

function describe(report: TableScore): Output {
  const { target, importance, warnings } = report;
  const loss = report.task === 'regression' ? 'fall in R²' : 'rise in log loss';
  const rows = importance.slice(0, MOST_IMPORTANT).map((column) => [column.name, describeEstimate(column)]);
  return {
    json: { ...summarizeScore(report), target, importance, warnings },
    text: `${describeScore(report)}\n\n${columns([['column', `${loss} when it is shuffled`], ...rows])}`,
  };
}

function withFolds({ json, text }: Output, result: CrossValidation): Output {
  const folds = result.folds.map(({ score }) => score);
  return {
    json: { ...json, crossValidation: { ...summarizeScore(result), folds } },
    text: `${text}\n\nCross-validation in ${folds.length} folds. ${describeScore(result)}`,
  };
}

/** Reads the columns that a model needs as it read them in training. */
async function readFor(
  model: Model,
  path: string,
  flags: Flags,
  withTarget: boolean,
): ReturnType<typeof readTableFile> {
  const { schema } = model.preprocessing as TablePreprocessing;
  const wanted = withTarget ? schema.columns : schema.columns.slice(0, -1);
  const table = await readTableFile(path, flags, { schema: { ...schema, columns: wanted } });
  tell(table.warnings);
  return table;
}

function lines(result: TablePredictions, scale: number): Generator<string> {
  const labels = result.task === 'regression' ? [] : result.labels;
  const cells = (row: number): (string | number)[] => {
    if (result.task !== 'regression') {
      const probabilities = result.probabilities.subarray(row * labels.length, (row + 1) * labels.length);
      return [result.predictions[row], ...Array.from(probabilities, (value) => rounded(value))];
    }
    return [rounded(result.predictions[row], scale)];
  };
  return csvBatches(['prediction', ...labels.map((label) => `probability_${label}`)], result.predictions.length, cells);
}

export const table: DataKind = {
  name: 'table',
  summary: 'a CSV, TSV, xlsx, JSON or JSON Lines table',
  presets: ['mlp'],
  schema: {
    names: ['columns', 'target'],
    example: `{ "columns": [
    { "name": "age", "type": "number", "range": [0, 100] },
    { "name": "outcome", "type": "category", "levels": ["no", "yes"] } ] }`,
  },
  flags: {
    read: tableFlags,
    train: {
      target: targetFlag,
      task: taskFlag,
      ignore: ignoreFlag,
      group: groupFlag,
      time: timeFlag,
      test: testFlag,
      folds: optionFlag('CrossValidateOptions.folds', 'also cross-validate a table in this many folds (default: none)'),
    },
  },

  claims: (path, isFolder, flags) => !isFolder && (isTablePath(path) || flags['target'] !== undefined),

  async inspect(path, flags) {
    const report = inspectTable(await readTableFile(path, flags));
    tell(report.warnings);
    return { json: report, text: formatTableReport(report) };
  },

  async prepare(path, flags) {
    const declared = (flags['schema'] ?? {}) as Schema;
    const { target = declared.target, task, ignore, group, time, seed, test } = flags as Partial<PrepareTableOptions>;
    const { folds, backend, threads, model } = flags as ModelOptions & { folds?: number; model?: string };
    if (
      folds &&
      ([flags['epochs'], flags['batch-size'], flags['learning-rate']].some(Boolean) || (model ?? 'mlp') !== 'mlp')
    ) {
      throw usageError(
        '--folds measures the defaults; leave out --model, --epochs, --batch-size and --learning-rate',
        'train',
      );
    }
    if (folds && declared.columns) throw usageError('--folds cannot go with --schema', 'train');
    const used = declared.columns?.filter(({ name }) => !ignore?.some((other) => foldName(other) === foldName(name)));
    const needed = used?.map(({ name }) => name) ?? [];
    const data = await readTableFile(path, flags, {
      schema: used && lenientSchemaOf(used, needed, group === undefined ? [] : [group]),
    });
    if (target === undefined) {
      const names = data.columns.map(({ name }) => JSON.stringify(name)).join(', ');
      throw usageError(`a table needs --target, the column to predict: one of ${names}`, 'train');
    }
    const options = { target, task, ignore, group, time, seed };
    const problem = await prepareTable(data, { ...options, test, columns: declared.columns });
    const onProgress = ({ done, total }: { done: number; total: number }): void => {
      if (done < total) note(`Cross-validating: fold ${done + 1} of ${total}`);
    };
    const validated =
      folds && (await crossValidate(data, { ...options, folds, onProgress, train: { model: { backend, threads } } }));
    return {
      problem,
      files: [path],
      describe(report: TableScore) {
        const output = describe({ ...report, warnings: [...problem.warnings] });
        return validated ? withFolds(output, validated) : output;
      },
    };
  },

  async evaluate(model, path, flags) {
    const report = await evaluate<'table'>(model, await readFor(model, path, flags, true));
    tell(report.warnings);
    const { json, text } = describe(report);
    return { json: { rows: report.examples, ...json }, text };
  },

  async *predict(model, path, flags) {
    const result = await predict<'table'>(model, await readFor(model, path, flags, false));
    tell(result.warnings);
    yield* lines(result, (model.preprocessing as TablePreprocessing).target.scale ?? 1);
  },
};
