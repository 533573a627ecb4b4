// Tensors that the task's spec takes as they are: token ids, padded sequences, or several inputs and outputs by name.

import { sharedCore } from '../../../base/core/shared.js';
import { takeRows } from '../../../data/arrays/scaling.js';
import { hashRows, splitExamples } from '../../../data/split.js';
import { describeDataset, mapTensors, tensorsOf } from '../../../engine/dataset.js';
import type { ModelData, Tensor } from '../../../index.js';
import type { SiteData, TensorsData } from '../types.js';
import { holdingOut, summaryOf, type Survey } from './survey.js';

function takeExamples(data: SiteData, rows: Int32Array): ModelData | undefined {
  const taken = (given: unknown): Tensor => {
    const tensor = given as Tensor;
    const Type = tensor.data.constructor as new (length: number) => Tensor['data'];
    return { shape: [rows.length, ...tensor.shape.slice(1)], data: takeRows(tensor, rows, Type) };
  };
  return rows.length > 0 ? (mapTensors(data, taken) as unknown as ModelData) : undefined;
}

export const survey: Survey<TensorsData> = async (task, data, share, options) => {
  const found = tensorsOf(data) as [string[], Partial<Tensor> | null][];
  const tensors = found.map(([path, tensor]) => ({ path, shape: tensor?.shape, values: tensor?.data?.length }));
  const count = (await sharedCore('pipeline')).call('countTensors', { task, tensors });
  // It refuses a misspelt member, such as `length`, which would be left behind here.
  describeDataset(data);
  const hashes = await hashRows(
    count,
    found.map(([, tensor]) => (tensor as Tensor).data),
    options,
  );
  const split = await splitExamples({ count, noun: 'examples', hashes }, holdingOut(task, share, options));
  const parts = { train: takeExamples(data, split.train), test: takeExamples(data, split.test), warnings: [] };
  return { ...split, summary: summaryOf(split), encode: async () => parts };
};
