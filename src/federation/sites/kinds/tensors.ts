// Tensors that the task's spec takes as they are: token ids, several labels at once, or the answers of a custom loss.

import { takeRows } from '../../../data/arrays/scaling.js';
import { splitArrays } from '../../../data/arrays/hold-out.js';
import { type Dataset, HomegradError, type ModelSpec, type Tensor } from '../../../index.js';
import { sizeOf } from '../task-data.js';
import type { SiteData, SiteOptions, TensorsData } from '../types.js';
import { DEFAULT_SHARE, type PlanDraft, type LocalData, type TaskOf } from '../kind.js';

export function plan({ spec }: TaskOf<TensorsData>): PlanDraft {
  return { spec: spec as ModelSpec, fit: { epochs: 1, batchSize: 32, optimizer: { type: 'adam' } }, warnings: [] };
}

function checked(given: SiteData, input: number[]): Dataset {
  const { x, y, sampleWeights } = (given as Partial<Dataset> | undefined) ?? {};
  const holds = (tensor?: Partial<Tensor>): tensor is Tensor =>
    Array.isArray(tensor?.shape) && sizeOf(tensor.shape) === tensor.data?.length && tensor.shape[0] === x?.shape[0];
  if (!x?.shape || !holds(x) || !holds(y) || (sampleWeights && !holds(sampleWeights))) {
    throw new HomegradError('invalidData', 'the task needs { x, y }: tensors with one entry for each example');
  }
  if (x.shape.slice(1).join() === input.join()) return { x, y, ...(sampleWeights && { sampleWeights }) };
  throw new HomegradError(
    'invalidData',
    `the task's spec takes [${['n', ...input].join(', ')}], but x is [${x.shape.join(', ')}]`,
  );
}

function rowsOf(dataset: Dataset, rows: Int32Array): Dataset | undefined {
  const taken = (tensor: Tensor): Tensor => ({
    shape: [rows.length, ...tensor.shape.slice(1)],
    data: takeRows(tensor, rows, tensor.data.constructor as new (length: number) => Tensor['data']),
  });
  const { x, y, sampleWeights } = dataset;
  return rows.length > 0
    ? { x: taken(x), y: taken(y), ...(sampleWeights && { sampleWeights: taken(sampleWeights) }) }
    : undefined;
}

export async function open(
  task: TaskOf<TensorsData>,
  data: SiteData,
  share = DEFAULT_SHARE,
  { signal }: SiteOptions,
): Promise<LocalData> {
  const dataset = checked(data, task.spec?.input ?? []);
  const { train, test } = await splitArrays(Object.values(dataset) as Tensor[], { share, signal });
  const parts = { train: rowsOf(dataset, train), test: rowsOf(dataset, test), warnings: [] };
  return {
    train: train.length,
    test: test.length,
    warnings: [],
    description: {},
    figures: new Map(),
    encode: () => Promise.resolve(parts),
  };
}
