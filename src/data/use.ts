// Gives raw data to a trained model, through the reader of the kind that its preprocessing names.

import { HomegradError, type LearnOptions, type Model } from '../index.js';
import type { DataKind, Learned, LoadedModel } from '../base/types/predictions.js';
import type { TableSchema } from './columns/types.js';
import type { ResizeRule } from './image/types.js';
import { withJson } from './json.js';
import type { AnswerTable, KindUse } from './kind.js';
import { isKindName, type KindDefs, kindNamed } from './registry.js';
import type { Work } from './work.js';

type Uses = { [Kind in DataKind]: Awaited<ReturnType<KindDefs[Kind]['use']>> };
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

type RawLearnOptions<Kind extends DataKind> = LearnOptions & Arguments<Kind, 'evaluate'>[1];

/** A model whose `predict`, `evaluate` and `learn` take raw data as well as tensors. `loadModel` gives one for a file that `train` made. */
export type DataModel<Kind extends DataKind = DataKind> = (DataKind extends Kind ? LoadedModel : Model) & {
  readonly preprocessing: { kind: Kind } & ([Kind] extends ['photos' | 'keypoints'] ? { resize: ResizeRule } : unknown);
  predict(...input: Arguments<Kind, 'predict'>): Promise<Predictions<Kind>>;
  evaluate(...input: Arguments<Kind, 'evaluate'>): Promise<Evaluation<Kind>>;
  learn(input: Arguments<Kind, 'evaluate'>[0], options?: RawLearnOptions<Kind>): Promise<Learned>;
} & LoadedModel;

/** Any model. One from `train` tells its kind. */
type ModelOf<Kind extends DataKind> = Model | (Model & { readonly preprocessing: { kind: Kind } });

const loaded = new Map<string, KindUse>();

async function useOf(model: Model, caller: string): Promise<KindUse> {
  const kind = (model as Partial<Model> | undefined)?.preprocessing?.kind;
  if (!isKindName(kind)) {
    const message = `${caller}: this model was not trained from a table, photos or other raw data, so it takes only tensors`;
    throw new HomegradError('invalidData', message);
  }
  const use = loaded.get(kind) ?? (await (await kindNamed(kind)).use());
  loaded.set(kind, use);
  return use;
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
  const use = await useOf(model, 'predict');
  return withJson(await use.predict(model, input, options)) as Predictions<Kind>;
}

/** Scores a model on raw data that holds the answers. */
export async function evaluate<Kind extends DataKind = DataKind>(
  model: ModelOf<Kind>,
  input: Arguments<Kind, 'evaluate'>[0],
  options?: Arguments<Kind, 'evaluate'>[1],
): Promise<Evaluation<Kind>> {
  const use = await useOf(model, 'evaluate');
  return withJson(await use.evaluate(model, input, options)) as Evaluation<Kind>;
}

/**
 * Teaches a model raw examples with their answers, through its own encoding, and keeps the rest of what it knows. With
 * an `optimizer`, a `learningRate` or `gentle: false`, it takes the plain steps of `model.learn` on tensors instead.
 *
 * @example
 * await learn(model, [{ island: 'Dream', mass: 3700, species: 'Adelie' }]);
 */
export async function learn<Kind extends DataKind = DataKind>(
  model: ModelOf<Kind>,
  input: Arguments<Kind, 'evaluate'>[0],
  options?: RawLearnOptions<Kind>,
): Promise<Learned> {
  const use = await useOf(model, 'learn');
  if (!use.encode) {
    const message = `learn: a model of ${String(model.preprocessing?.kind)} learns from tensors only; train a new one`;
    throw new HomegradError('invalidData', message);
  }
  const { optimizer, learningRate, batchSize, epochs, gentle, ...reading } = (options ?? {}) as LearnOptions & Work;
  const examples = await use.encode(model, input, reading);
  const unseen = examples.warnings.find(({ code }) => code === 'unseenClass')?.message.replace(/;[^;]*$/, '');
  if (unseen)
    throw new HomegradError('invalidData', `${unseen}; spell them alike, or train a new model for a new class`);
  const { teach } = await import('./teach.js');
  await teach(model, examples, { optimizer, learningRate, batchSize, epochs, gentle }, reading);
  return { ...(await model.evaluate({ x: examples.x, y: examples.y })), warnings: examples.warnings };
}

/**
 * The schema by which a model of a table or a series reads files, brought up to date if the model is an old one.
 *
 * @example
 * const table = await readTable(file, { schema: await modelSchema(model) });
 */
export async function modelSchema(model: Model): Promise<TableSchema> {
  const use = await useOf(model, 'modelSchema');
  if (use.schemaOf) return use.schemaOf(model);
  throw new HomegradError('invalidData', 'modelSchema: expected a model that predicts a column of a table or a series');
}

/**
 * What `predict` gave, as the rows that the command line writes. Kept columns follow the answer's own, and then
 * `outside`, if any row is.
 *
 * @example
 * const { header, rows, cells } = await answerTable(model, await predict(model, file, { keep: ['id'] }));
 */
export async function answerTable(model: Model, answers: object): Promise<AnswerTable> {
  const name = model.preprocessing?.kind;
  const table = (await kindNamed(isKindName(name) ? name : 'idx')).tabulate(answers, model);
  const { kept = {}, outside } = answers as { kept?: Record<string, (string | null)[]>; outside?: boolean[] };
  const more = Object.entries(kept);
  if (outside?.includes(true)) more.push(['outside', outside.map(String)]);
  if (more.length === 0) return table;
  return {
    header: [...table.header, ...more.map(([column]) => column)],
    rows: table.rows,
    cells: (row) => [...table.cells(row), ...more.map(([, values]) => values[row])],
  };
}
