// The command line's side of NumPy's arrays.

import { openAsBlob } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  type ArraysReport,
  type ArraysSource,
  evaluate,
  type NpyArray,
  predict,
  prepareArrays,
  type PrepareArraysOptions,
  readArrays,
  type ReadArraysOptions,
} from '../../data/index.js';
import { optionFlag } from '../flags.js';
import type { Schema } from '../schema.js';
import { columns, describeScore, summarizeScore } from '../score.js';
import type { Flags, DataKind, Output } from './kind.js';
import { csvBatches, rounded, tell } from './output.js';
import { targetFlag, taskFlag, testFlag } from './shared-flags.js';

const NPY = /^[^.].*\.npy$/i;

/** A file as it is, or a folder's .npy files by name. */
export async function openArrays(path: string): Promise<{ source: ArraysSource; files: string[] }> {
  if (!(await stat(path)).isDirectory()) return { source: await openAsBlob(path), files: [path] };
  const files = (await readdir(path)).filter((name) => NPY.test(name)).map((name) => join(path, name));
  const named = files.map(async (file) => [basename(file).slice(0, -'.npy'.length), await openAsBlob(file)] as const);
  return { source: Object.fromEntries(await Promise.all(named)), files };
}

function names(flags: Flags): ReadArraysOptions {
  const { inputs, target } = flags as ReadArraysOptions;
  return { inputs, target };
}

function summaryOf({ shape, data }: NpyArray): {
  shape: readonly number[];
  type: string;
  min?: number;
  max?: number;
  missing?: number;
} {
  if (Array.isArray(data)) return { shape, type: 'string' };
  let [min, max, missing] = [Infinity, -Infinity, 0];
  for (const value of data) {
    if (!Number.isFinite(value)) missing++;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { shape, type: data.constructor.name.replace('Array', '').toLowerCase(), min, max, missing };
}

function describe(report: ArraysReport): Output {
  tell(report.warnings);
  return { json: summarizeScore(report), text: describeScore(report) };
}

export const arrays: DataKind = {
  name: 'arrays',
  summary: 'a .npz file, or a folder of .npy files',
  presets: ['mlp', 'cnn'],
  schema: { names: ['labels', 'range', 'targetRange'], example: '{ "labels": ["no", "yes"], "range": [0, 100] }' },
  flags: {
    read: {
      inputs: optionFlag('ReadArraysOptions.inputs', 'the array of inputs (default: x, or the like)', 'NAME'),
      target: targetFlag,
    },
    train: { task: taskFlag, test: testFlag },
  },

  claims: async (path, isFolder) =>
    isFolder ? (await readdir(path)).some((name) => NPY.test(name)) : /\.np[yz]$/i.test(path),

  async inspect(path, flags) {
    const data = await readArrays((await openArrays(path)).source, names(flags));
    const found = (['train', 'validation', 'test'] as const).flatMap((part) =>
      (['x', 'y'] as const).flatMap((role) =>
        data[part]?.[role] ? [{ part, role, ...summaryOf(data[part][role]) }] : [],
      ),
    );
    const rows = found.map(({ part, role, shape, type, min, max = 0, missing }) => [
      `${part} ${role}`,
      `[${shape.join(', ')}]`,
      type,
      min === undefined || min > max ? '' : `${Number(min.toPrecision(6))} to ${Number(max.toPrecision(6))}`,
      String(missing ?? ''),
    ]);
    tell(data.warnings);
    return {
      json: { rows: found[0].shape[0], arrays: found, warnings: data.warnings },
      text: columns([['array', 'shape', 'read as', 'values', 'missing'], ...rows]),
    };
  },

  async prepare(path, flags) {
    const { source, files } = await openArrays(path);
    const { task, test, seed } = flags as PrepareArraysOptions;
    const network = (['mlp', 'cnn'] as const).find((name) => name === flags['model']);
    const options = { task, test, seed, network, ...(flags['schema'] as Schema | undefined) };
    const problem = await prepareArrays(await readArrays(source, names(flags)), options);
    return { problem, files, describe };
  },

  async evaluate(model, path, flags) {
    const report = await evaluate<'arrays'>(model, (await openArrays(path)).source, names(flags));
    const { json, text } = describe(report);
    return { json: { rows: report.examples, ...json }, text };
  },

  async *predict(model, path, flags) {
    const result = await predict<'arrays'>(model, (await openArrays(path)).source, names(flags));
    tell(result.warnings);
    const rowOf = (values: Float32Array | Float64Array, width: number, row: number, scales?: number[]): number[] =>
      Array.from(values.subarray(row * width, (row + 1) * width), (value, i) => rounded(value, scales?.[i]));
    if (result.task === 'regression') {
      const { outputs, predictions } = result;
      const { scales } = model.preprocessing?.['y'] as { scales: number[] };
      const header = Array.from({ length: outputs }, (_, i) => (i === 0 ? 'prediction' : `prediction_${i}`));
      yield* csvBatches(header, predictions.length / outputs, (row) => rowOf(predictions, outputs, row, scales));
      return;
    }
    const { labels, predictions, probabilities } = result;
    const header = ['prediction', ...labels.map((label) => `probability_${label}`)];
    yield* csvBatches(header, predictions.length, (row) => [
      predictions[row],
      ...rowOf(probabilities, labels.length, row),
    ]);
  },
};
