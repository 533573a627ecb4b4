// The public types. Specs and options are plain JSON, and the core checks them when they are used.

import type { Layer } from './spec.js';

/** Row-major values, examples first. */
export interface Tensor {
  shape: number[];
  /** As an input, a `Uint8Array` holds pixels, which the device scales to 0..1. */
  data: Float32Array | Int32Array | Uint8Array;
}

/** A tensor that the library made. Its array is the caller's to keep. */
export interface FloatTensor extends Tensor {
  data: Float32Array<ArrayBuffer>;
}

/** Examples and their targets. The arrays are never changed, and may be reused once the call has settled. */
export interface Dataset {
  /** `[n, ...spec.input]`. */
  x: Tensor;
  /** Class labels `[n]` for `crossEntropy`; otherwise the shape of the predictions, or `[n]` for a single output. */
  y: Tensor;
}

/** The two cross-entropies take logits, and `predict` turns those into probabilities. */
export type Loss = 'crossEntropy' | 'binaryCrossEntropy' | 'mse';

/** A network, as plain JSON. */
export interface ModelSpec {
  /** The shape of one example, channels last. */
  input: number[];
  layers: Layer[];
  loss: Loss;
}

/** Where a model runs. */
export type Backend = 'wasm' | 'webgl1' | 'webgl2' | 'webgpu';

/** Options of `createModel` and `loadModel`. */
export interface ModelOptions {
  /** A named back end is used or the call rejects. Default: `'auto'`, which chooses and says why. */
  backend?: Backend | 'auto';
  /** A whole number that fixes the first weights and the shuffling. Default: a random one, or a loaded file's own. */
  seed?: number;
  /** Whether the model runs in a worker, off the calling thread. Default: true where there are workers. */
  worker?: boolean;
  /** The most threads that wasm may use. It uses one at present. */
  threads?: number;
}

/** Stochastic gradient descent, as in PyTorch. */
export interface SgdOptimizer {
  type: 'sgd';
  /** Default: 0.001. */
  learningRate?: number;
  /** Default: 0. */
  momentum?: number;
  /** Needs a momentum. Default: false. */
  nesterov?: boolean;
  /** Default: 0. */
  weightDecay?: number;
}

/** Adam, or AdamW with its decoupled weight decay, as in PyTorch. */
export interface AdamOptimizer {
  type: 'adam' | 'adamw';
  /** Default: 0.001. */
  learningRate?: number;
  /** Default: 0.9. */
  beta1?: number;
  /** Default: 0.999. */
  beta2?: number;
  /** Default: 1e-8. */
  epsilon?: number;
  /** Default: 0 for `adam` and 0.01 for `adamw`. */
  weightDecay?: number;
}

/** How gradients change the weights. */
export type Optimizer = SgdOptimizer | AdamOptimizer;

/** A report on the latest run of steps. */
export interface Progress {
  /** The epoch of this call that the steps belong to, from 1. */
  epoch: number;
  /** The steps that this call has finished. */
  step: number;
  /** The steps that this call will take in all. */
  totalSteps: number;
  /** The mean training loss of the steps since the last report. */
  loss: number;
  /** The share of those steps' examples that were classed correctly. A regression has none. */
  accuracy?: number;
  examplesPerSecond: number;
  /** Wall-clock milliseconds for one step. */
  msPerStep: number;
}

/** Options of `fit`. */
export interface FitOptions {
  /** Default: the optimiser of the last `fit`, and at first Adam. */
  optimizer?: Optimizer;
  /** Default: 1. */
  epochs?: number;
  /** Default: 32. The last batch of an epoch may be shorter. */
  batchSize?: number;
  /** Whether each epoch takes the rows in a new, seeded order. Default: true. */
  shuffle?: boolean;
  /** Scales the gradients down whenever their joint L2 norm is above this. */
  clipNorm?: number;
  /** One weight for each class. A batch's loss is then divided by its sum of weights. */
  classWeights?: number[];
  /** Called after each run of steps: about every 50 ms or sooner, and at the end of each epoch. */
  onProgress?: (progress: Progress) => void;
  /** Aborting rejects the call with the code `aborted`, and keeps the finished steps. */
  signal?: AbortSignal;
}

/** How well a model does on some data. */
export interface Metrics {
  /** The mean loss. */
  loss: number;
  /** The fraction classed correctly. A regression has none. */
  accuracy?: number;
}

/** An epoch's training metrics, with batches weighted by their size. */
export interface EpochMetrics extends Metrics {
  /** From 1, within the call. */
  epoch: number;
}

/** What `fit` gives. */
export interface FitResult {
  /** One entry for each epoch of this call. */
  history: EpochMetrics[];
}

/** A network with its weights, on one device. Every method rejects with a `HomegradError` on bad input. */
export interface Model {
  /** The spec that the model was made from. */
  readonly spec: ModelSpec;
  /** The back end in use. */
  readonly backend: Backend;
  /** Why that back end was taken, for people to read. */
  readonly backendReason: string;
  /** The driver or engine, for people to read. */
  readonly device: string;

  /** Trains, going on from any earlier `fit`. Other calls run between its steps; a second `fit` rejects with `busy`. */
  fit(data: Dataset, options?: FitOptions): Promise<FitResult>;
  /** Measures the model on the data, without changing it. */
  evaluate(data: Dataset): Promise<Metrics>;
  /** Probabilities, or values for a regression: one row for each example. */
  predict(x: Tensor): Promise<FloatTensor>;
  /** A copy of each weight, under `<layer name>.weight` and `<layer name>.bias`. */
  getWeights(): Promise<Record<string, FloatTensor>>;
  /** Replaces the named weights and keeps the rest. If any is refused, none changes. */
  setWeights(weights: Record<string, Tensor>): Promise<void>;
  /** A safetensors file with all that `loadModel` needs to go on training. */
  save(): Promise<Uint8Array<ArrayBuffer>>;
  /** Frees the model. Calls that are under way, and later ones, reject with `disposed`. */
  dispose(): Promise<void>;
}
