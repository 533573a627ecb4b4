// Data that is ready to learn from, whatever its kind.

import { requirePlainSpec } from '../base/plain-spec.js';
import type { DataKind, DataWarning } from '../base/types/predictions.js';
import {
  createModel,
  type Dataset,
  type FitOptions,
  type Model,
  type ModelOptions,
  type ModelSpec,
  type Preprocessing,
} from '../index.js';

export type { DataKind, DataWarning } from '../base/types/predictions.js';

/** Options of every call that goes through a lot of data. @checked */
export interface WorkOptions {
  /** Aborting rejects the call with the code `aborted`. */
  signal?: AbortSignal;
  /** Called now and then. `done` and `total` are in one unit, such as bytes, files or folds. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** How the examples to score on were chosen. */
export interface SplitChoice {
  readonly split: 'random' | 'group' | 'time' | 'runs' | 'given' | 'hash' | 'none';
  /** One sentence that says which split was chosen, and why. */
  readonly splitReason: string;
}

/** Split and encoded data, with a network and training options that suit it. */
export interface Problem<Report = unknown, Kind extends DataKind = DataKind> extends Partial<SplitChoice> {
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

/** Options of `train`. Those of `fit` replace the problem's defaults, one by one. @checked */
export interface TrainOptions extends FitOptions {
  /** In place of the problem's network. @opaque */
  spec?: ModelSpec;
  /** Options of `createModel`. */
  model?: ModelOptions;
}

/** An untrained model for a problem, for a caller who runs `fit`, `score` and `complete` itself. */
export async function modelFor(problem: Problem, spec = problem.spec, options: ModelOptions = {}): Promise<Model> {
  requirePlainSpec(spec, 'a prepared problem');
  const model = await createModel(spec, { ...options, labels: problem.labels, preprocessing: problem.preprocessing });
  try {
    await problem.initialize?.(model);
    return model;
  } catch (error) {
    await model.dispose();
    throw error;
  }
}
