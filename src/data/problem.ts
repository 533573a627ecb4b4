// Data that is ready to learn from, whatever its kind, and the call that trains a model on it.

import type { DataKind, DataWarning } from '../base/types/predictions.js';
import {
  createModel,
  type Dataset,
  type FitOptions,
  type FitResult,
  HomegradError,
  type Model,
  type ModelOptions,
  type ModelSpec,
  type Preprocessing,
} from '../index.js';
import type { Given } from '../base/types/given.js';
import type { DataModel } from './use.js';

export type { DataKind, DataWarning } from '../base/types/predictions.js';

/** Options of every call that goes through a lot of data. */
export interface WorkOptions {
  signal?: AbortSignal;
  /** Called now and then. `done` and `total` are in one unit, such as bytes, files or folds. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** Split and encoded data, with a network and training options that suit it. */
export interface Problem<Report = unknown, Kind extends DataKind = DataKind> {
  readonly kind: Kind;
  /** The default network. Another must keep its `input`, its `loss` and the shape of its output. */
  readonly spec: ModelSpec;
  /** The default options of `fit`, with any validation data. They hold no callbacks. */
  readonly fit: FitOptions;
  /** The examples to train on. */
  readonly data: Dataset;
  readonly labels: readonly string[] | undefined;
  readonly preprocessing: Preprocessing & { kind: DataKind };
  readonly warnings: readonly DataWarning[];
  /** Gives a new model any weights that it should start with. */
  initialize?(model: Model): Promise<void>;
  /** Scores a trained model on the examples that training has not seen, beside the baselines. */
  score(model: Model, options?: WorkOptions): Promise<Report>;
  /** Where the trained network is only a part, gives the whole as a new model that takes raw data. */
  complete?(model: Model, options?: ModelOptions): Promise<Model>;
}

/** Options of `train`. Those of `fit` replace the problem's defaults, one by one. */
export interface TrainOptions extends FitOptions {
  /** In place of the problem's network. */
  spec?: ModelSpec;
  model?: ModelOptions;
}

/** What `train` gives. */
export interface Trained<Report, Kind extends DataKind = DataKind> extends FitResult {
  /** It takes raw data, and so does a saved copy. The caller disposes of it. */
  model: DataModel<Kind>;
  report: Report;
}

const DECLARATIONS: Partial<Record<DataKind, string>> = {
  table: 'give prepareTable the option columns, each with its range or levels',
  arrays: 'give prepareArrays the option labels or targetRange, and range unless the inputs are pixels',
  photos: 'give preparePhotos the option labels',
};

/** The model keeps its preprocessing, so whatever was fitted to private rows would leave with it. */
function checkDeclared({ kind, preprocessing }: Problem): void {
  if (preprocessing['declared'] === true) return;
  const cure =
    DECLARATIONS[kind] ?? `${kind} cannot be declared, so make arrays of it, with one example for each person`;
  const cause = "this problem's preprocessing was fitted to the data, and the model would keep it with no noise";
  throw new HomegradError('invalidOption', `train: privacy needs declared data, but ${cause}; ${cure}`);
}

/** An untrained model for a problem, for a caller who runs `fit`, `score` and `complete` itself. */
export async function modelFor(problem: Problem, spec = problem.spec, options: ModelOptions = {}): Promise<Model> {
  const model = await createModel(spec, { ...options, labels: problem.labels, preprocessing: problem.preprocessing });
  try {
    await problem.initialize?.(model);
    return model;
  } catch (error) {
    await model.dispose();
    throw error;
  }
}

/**
 * Makes a model, fits it and scores it. With `privacy`, the problem must have been prepared from a declaration.
 *
 * @example
 * const { model, report } = await train(await prepareTable(await readTable(file), { target: 'species' }));
 */
export async function train<Report, Kind extends DataKind = DataKind, const Options = TrainOptions>(
  problem: Problem<Report, Kind>,
  given?: Given<TrainOptions, Options>,
): Promise<Trained<Report, Kind>> {
  const options = (given ?? {}) as TrainOptions;
  const { spec, model: modelOptions, ...overrides } = options;
  if (options.privacy && !options.privacy.pretrained) checkDeclared(problem);
  const changes = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const trained = await modelFor(problem, spec, modelOptions);
  let model: Model | undefined;
  try {
    const result = await trained.fit(problem.data, { ...problem.fit, ...Object.fromEntries(changes) });
    const report = await problem.score(trained, { signal: options.signal });
    model = (await problem.complete?.(trained, modelOptions)) ?? trained;
    return { ...result, model: model as DataModel<Kind>, report };
  } finally {
    if (model !== trained) await trained.dispose();
  }
}
