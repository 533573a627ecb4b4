// NumPy's arrays, as a row of the registry.

import type { KindDef } from '../kind.js';
import type { DataSource } from '../source.js';
import { predictionColumns, rowOf, summarizeScore, tabulateClasses } from '../summary.js';
import { prepareArrays, readArrays } from './index.js';
import type { Arrays, ArraysPredictions, ArraysReport, NpyArray } from './types.js';

/** The .npy files of a folder or a list. */
async function npyFilesOf(source: DataSource): ReturnType<DataSource['list']> {
  return (await source.neighbours()).filter(({ path }) => /\.npy$/i.test(path));
}

function summaryOf({ shape, data }: NpyArray): object {
  if (Array.isArray(data)) return { shape, type: 'string' };
  let [min, max, missing] = [Infinity, -Infinity, 0];
  for (const value of data) {
    if (!Number.isFinite(value)) missing++;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { shape, type: data.constructor.name.replace('Array', '').toLowerCase(), min, max, missing };
}

export const kind = {
  summary: 'a .npz file, or a folder of .npy files',
  options: {
    read: 'ReadArraysOptions',
    prepare: 'PrepareArraysOptions',
    predict: 'ReadArraysOptions',
    evaluate: 'ReadArraysOptions',
  },
  networks: ['mlp', 'cnn'],
  declared: { names: ['labels', 'range', 'targetRange'], example: '{ "labels": ["no", "yes"], "range": [0, 100] }' },

  claims: async (source) => (source.file ? /\.np[yz]$/i.test(source.name) : (await npyFilesOf(source)).length > 0),

  async open(source) {
    if (source.file) return { input: source.file };
    const named = (await npyFilesOf(source)).map(async (file) => [file.path.slice(0, -4), await file.open()] as const);
    return { input: Object.fromEntries(await Promise.all(named)) };
  },

  read: readArrays,

  async inspect(data) {
    const parts = (['train', 'validation', 'test'] as const).filter((part) => data[part]);
    const arrays = parts.flatMap((part) =>
      (['x', 'y'] as const).flatMap((role) =>
        data[part]?.[role] ? [{ part, role, ...summaryOf(data[part][role]) }] : [],
      ),
    );
    return { rows: data[parts[0]]?.x.shape[0], arrays, warnings: data.warnings };
  },

  prepare: prepareArrays,
  summarize: summarizeScore,

  tabulate(answers, { preprocessing }) {
    if (answers.task !== 'regression') return tabulateClasses(answers);
    const [{ outputs, predictions }, { scales }] = [answers, preprocessing?.['y'] as { scales: number[] }];
    const cells = (row: number): number[] => rowOf(predictions, outputs, row, scales);
    return { header: predictionColumns(outputs), rows: predictions.length / outputs, cells };
  },

  use: () => import('./use.js'),
} satisfies KindDef<Arrays, ArraysPredictions, ArraysReport>;
