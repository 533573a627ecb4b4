// Gives raw data to a trained model, through the reader of the kind that its preprocessing names.

import { HomegradError, type Model } from '../index.js';
import type { DataKind } from './problem.js';

/** Each kind's `use` module. It loads only when a model of that kind is used. */
const USES = {
  keypoints: () => import('./keypoints/use.js'),
  photos: () => import('./photos/use.js'),
} satisfies Partial<Record<DataKind, () => Promise<unknown>>>;

interface Use {
  predict(model: Model, input: never, options?: never): Promise<unknown>;
  evaluate(model: Model, input: never, options?: never): Promise<unknown>;
}

function useOf(model: Model, caller: string): Promise<Use> {
  const kind = (model as Partial<Model> | undefined)?.preprocessing?.kind;
  const load =
    typeof kind === 'string' && Object.hasOwn(USES, kind)
      ? (USES as Record<string, () => Promise<Use>>)[kind]
      : undefined;
  if (load) return load();
  const message = `${caller}: this model was not trained from ${Object.keys(USES).join(', ')}, so it takes only tensors`;
  throw new HomegradError('invalidData', message);
}

/** Answers for raw rows, photos or arrays, in the labels and units that the model was trained on. */
export async function predict(model: Model, input: unknown, options?: object): Promise<unknown> {
  return (await useOf(model, 'predict')).predict(model, input as never, options as never);
}

/** Scores a model on raw data that holds the answers. */
export async function evaluate(model: Model, input: unknown, options?: object): Promise<unknown> {
  return (await useOf(model, 'evaluate')).evaluate(model, input as never, options as never);
}
