// A model's weights as one vector, in the order of their names, and a model made from such a vector.

import type { DataModel } from '../data/index.js';
import {
  createModel,
  type FloatTensor,
  HomegradError,
  type Model,
  type ModelOptions,
  type ModelSpec,
  type Tensor,
} from '../index.js';
import { type Limit, UNBOUNDED } from '../engine/privacy/accountant.js';
import { finishModel } from './sites/index.js';
import type { TrainingPlan, SiteOptions } from './sites/types.js';
import type { CheckedTask } from './types.js';

export type WeightLayout = readonly { name: string; shape: number[]; size: number }[];

/** For a model that is only read or saved, and never trained. */
export const HERE = { backend: 'wasm', threads: 1, tune: false } as const;

export const sizeOf = (layout: WeightLayout): number => layout.reduce((total, { size }) => total + size, 0);

export function layoutOf(weights: Record<string, Tensor>): WeightLayout {
  return Object.keys(weights)
    .sort()
    .map((name) => ({ name, shape: weights[name].shape, size: weights[name].data.length }));
}

export function flatten(layout: WeightLayout, weights: Record<string, Tensor>): Float32Array<ArrayBuffer> {
  const vector = new Float32Array(sizeOf(layout));
  let offset = 0;
  for (const { name, size } of layout) {
    const tensor = weights[name] as Tensor | undefined;
    if (!tensor)
      throw new HomegradError('invalidWeights', `expected every weight of the model, but ${name} is missing`);
    vector.set(tensor.data, offset);
    offset += size;
  }
  return vector;
}

/** The tensors are views of the vector. */
export function unflatten(layout: WeightLayout, vector: Float32Array<ArrayBuffer>): Record<string, FloatTensor> {
  let offset = 0;
  return Object.fromEntries(
    layout.map(({ name, shape, size }) => [name, { shape, data: vector.subarray(offset, (offset += size)) }]),
  );
}

/** Its type is that of a model with one input and one output. Only its predictions may differ from that. */
export function modelOf(
  { spec, labels, preprocessing }: Pick<TrainingPlan, 'spec' | 'labels' | 'preprocessing'>,
  options: ModelOptions,
): Promise<Model> {
  return createModel(spec as ModelSpec, { ...options, labels, preprocessing });
}

/** What the shared weights may have cost any one row. */
export const costOf = ({ privacy }: CheckedTask): Limit =>
  privacy ? { epsilon: privacy.epsilon, delta: privacy.delta } : UNBOUNDED;

/** A new model that takes raw data. It has the weights and their cost, and nothing else of anyone's training. */
export async function finishedModel(
  { task, plan }: { task: CheckedTask; plan: TrainingPlan },
  weights: Record<string, Tensor>,
  options: ModelOptions,
  { backbone }: SiteOptions = {},
): Promise<DataModel> {
  const trained = await modelOf(plan, { ...options, privacy: costOf(task) });
  let model: Model | undefined;
  try {
    await trained.setWeights(weights);
    model = await finishModel(plan, trained, { ...options, backbone });
    return model as DataModel;
  } finally {
    if (model !== trained) await trained.dispose();
  }
}
