// Gives raw data to a trained model, through the reader of the kind that its preprocessing names.

import { HomegradError, type Model } from '../index.js';
import type { DataKind, LoadedModel } from '../base/types/predictions.js';
import type { ResizeRule } from './image/types.js';

/** Each kind's `use` module. It loads only when a model of that kind is used. */
const USES = {
  table: () => import('./table/use.js'),
  keypoints: () => import('./keypoints/use.js'),
  photos: () => import('./photos/use.js'),
  series: () => import('./series/use.js'),
  arrays: () => import('./arrays/use.js'),
} satisfies Partial<Record<DataKind, () => Promise<unknown>>>;

type Uses = { [Kind in keyof typeof USES]: Awaited<ReturnType<(typeof USES)[Kind]>> };
type Arguments<Kind extends DataKind, Call extends 'predict' | 'evaluate'> = {
  [Each in Kind]: Uses[Each][Call] extends (model: Model, ...rest: infer Rest) => unknown
    ? Rest extends [unknown, unknown?]
      ? Rest
      : never
    : never;
}[Kind];

/** What `predict` gives for a model of one kind. */
export type Predictions<Kind extends DataKind = DataKind> = Awaited<ReturnType<Uses[Kind]['predict']>>;
/** What `evaluate` gives for a model of one kind. */
export type Evaluation<Kind extends DataKind = DataKind> = Awaited<ReturnType<Uses[Kind]['evaluate']>>;

/** A model whose `predict` takes raw data as well as tensors. `loadModel` gives one for a file that `train` made. */
export type DataModel<Kind extends DataKind = DataKind> = (DataKind extends Kind ? LoadedModel : Model) & {
  readonly preprocessing: { kind: Kind } & ([Kind] extends ['photos' | 'keypoints'] ? { resize: ResizeRule } : unknown);
  predict(...input: Arguments<Kind, 'predict'>): Promise<Predictions<Kind>>;
} & LoadedModel;

/** Any model. One from `train` tells its kind. */
type ModelOf<Kind extends DataKind> = Model | (Model & { readonly preprocessing: { kind: Kind } });

interface Use {
  predict(model: Model, input: unknown, options?: unknown): Promise<unknown>;
  evaluate(model: Model, input: unknown, options?: unknown): Promise<unknown>;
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

/**
 * Answers for raw rows, photos or arrays, in the labels and units that the model was trained on.
 *
 * @example
 * const answers = await predict<'table'>(model, [{ island: 'Dream', mass: 3700 }]);
 */
export async function predict<Kind extends DataKind = DataKind>(
  model: ModelOf<Kind>,
  input: Arguments<Kind, 'predict'>[0],
  options?: Arguments<Kind, 'predict'>[1],
): Promise<Predictions<Kind>> {
  return (await useOf(model, 'predict')).predict(model, input, options) as Promise<Predictions<Kind>>;
}

/** Scores a model on raw data that holds the answers. */
export async function evaluate<Kind extends DataKind = DataKind>(
  model: ModelOf<Kind>,
  input: Arguments<Kind, 'evaluate'>[0],
  options?: Arguments<Kind, 'evaluate'>[1],
): Promise<Evaluation<Kind>> {
  return (await useOf(model, 'evaluate')).evaluate(model, input, options) as Promise<Evaluation<Kind>>;
}
