// The public types. Specs and options are plain JSON, and the core checks them when they are used.

import type * as doctor from './doctor.js';
import type { Given } from './given.js';
import type { Loss } from './losses.js';
import type { Profile } from './profile.js';
import type {
  DetailedMetrics,
  EpochMetrics,
  FitResult,
  Metrics,
  ModelEvent,
  PrivacyGuarantee,
  Progress,
  Summary,
} from './results.js';
import type { Layer } from './spec.js';
import type { EvaluateOptions, FitOptions, LearnOptions, PredictOptions } from './training.js';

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
  /** The shape of the predictions, less the axis of classes for `crossEntropy`. `[n]` suits a single output. */
  y: Tensor;
  /** `[n]`: how much each example counts in the loss, from 0 up. Default: all alike. */
  sampleWeights?: Tensor;
}

/** Chunks of a data set, asked for one at a time. A function makes the chunks of each epoch, counted from 1. */
export type DataStream = AsyncIterable<Dataset> | ((epoch: number) => AsyncIterable<Dataset> | Iterable<Dataset>);

/** A network, as plain JSON. */
export interface ModelSpec {
  /** The shape of one example, channels last. */
  input: number[];
  layers: Layer[];
  loss: Loss;
}

/** Where a model runs. */
export type Backend = 'wasm' | 'webgl1' | 'webgl2' | 'webgpu';

/** How a GPU stores the activations and gradients that feed products. Weights and all arithmetic are float32. */
export type Precision = 'float32' | 'float16';

/** What `'auto'` saw of one back end. It has `msPerStep` if it was timed, and otherwise `obstacle`. */
export interface BackendTiming {
  backend: Backend;
  /** The driver or engine, if it was opened. */
  device?: string;
  /** The best pace of this model's training step. */
  msPerStep?: number;
  /** Why it was not timed, for people to read. */
  obstacle?: string;
}

/** How raw data becomes a model's input: plain JSON of at most 8 MiB, which the model keeps and never reads. */
export interface Preprocessing {
  /** Of this object's own format, from 1. */
  version: number;
  [name: string]: unknown;
}

/** Options of `save`. */
export interface SaveOptions {
  /** Adds how far the latest `fit` has come, for its `resume`. Rejects if a value is not finite. Default: false. */
  resumable?: boolean;
  /** False leaves out the optimiser's state. The model predicts the same, and trains on from a new one. Default: true. */
  optimizer?: boolean;
}

/** Options of `setWeights`. */
export interface SetWeightsOptions {
  /**
   * Passes over tensors that fit no weight, and puts a smaller one at the start of a weight that has grown, such as an
   * embedding or a head. Default: false, which refuses both.
   */
  partial?: boolean;
}

/** What `setWeights` did. Each of the model's weights is in one of the first three. */
export interface WeightsReport {
  /** The weights that were replaced whole. */
  filled: string[];
  /** The weights that are larger than their tensor, with the tensor's shape. Their other values were kept. */
  partlyFilled: Record<string, number[]>;
  /** The weights that did not change. */
  kept: string[];
  /** The tensors whose name or shape fits no weight. */
  unused: string[];
}

/** A network with its weights, on one device. Every method rejects with a `HomegradError` on bad input. */
export interface Model {
  /** The spec that the model was made from, with any changes by `setTrainable`. */
  readonly spec: ModelSpec;
  /** The names of its classes or outputs, if it was given any. */
  readonly labels: readonly string[] | undefined;
  readonly preprocessing: Preprocessing | undefined;
  /** The finished epochs of every `fit` in its life, counted from 1. A file keeps the latest 10,000. */
  readonly history: readonly EpochMetrics[];
  /** What all its training has spent, once it has had a private `fit`. Private epochs have no metrics in `history`. */
  readonly privacy: PrivacyGuarantee | undefined;
  /** The back end in use. Under `'auto'` it may change during a `fit`. */
  readonly backend: Backend;
  /** Why that back end was taken, for people to read. */
  readonly backendReason: string;
  /** What `'auto'` saw when it last timed the back ends. Empty until it has. */
  readonly backendTimings: readonly BackendTiming[];
  /** The precision in use, which on wasm is float32 whatever was asked for. */
  readonly precision: Precision;
  /** The driver or engine, for people to read. */
  readonly device: string;
  /** Whether `pause` or `step` is holding training back. */
  readonly paused: boolean;
  /** The latest 32 events, oldest first, whether or not they came during a `fit`. */
  readonly events: readonly ModelEvent[];

  /** Trains, going on from any earlier `fit`. Other calls run between its steps; a second `fit` rejects with `busy`. */
  fit<const Options>(data: Dataset | DataStream, options?: Given<FitOptions, Options>): Promise<FitResult>;
  /** Trains on a few examples, even during a `fit`, in steps that are small enough to keep what the model knows. */
  learn<const Options>(data: Dataset, options?: Given<LearnOptions, Options>): Promise<Metrics>;
  /** Holds back the present `fit`, or the next one. No step is under way once it resolves. */
  pause(): Promise<void>;
  /** Lets a paused `fit` go on. */
  resume(): Promise<void>;
  /** Pauses the present `fit` and has it take one step. Resolves with nothing if there is no step left to take. */
  step(): Promise<Progress | undefined>;
  /** Changes the optimiser's rate from the next step on, also during a `fit`, whose schedule scales the new rate. */
  setLearningRate(rate: number): Promise<void>;
  /** Freezes (false) or thaws (true) the named layers and those inside them. Thawing resets the optimiser's state. */
  setTrainable(layers: Record<string, boolean>): Promise<void>;

  /** Measures the model on the data, without changing it. */
  evaluate(data: Dataset, options?: EvaluateOptions): Promise<DetailedMetrics>;
  /** Probabilities, or values for a regression: one row for each example. */
  predict(x: Tensor, options?: PredictOptions): Promise<FloatTensor>;
  /** Each layer's shape, parameters and arithmetic. */
  summary(): Promise<Summary>;
  /** Times the step that `fit` would run with these options, by kernel and by stage. It changes nothing. */
  profile<const Options>(data: Dataset, options?: Given<FitOptions, Options>): Promise<Profile>;
  /** The gradient of the training loss for each trainable weight, with the data as one batch. It changes nothing. */
  getGradients(data: Dataset): Promise<Record<string, FloatTensor>>;
  /** Each layer's activations, gradients and weights on a sample of the data, also during a `fit`. It changes nothing. */
  examine(data: Dataset, options?: doctor.ExamineOptions): Promise<doctor.Examination>;
  /** Compares each weight's gradient with finite differences, on the back end in use. It changes nothing. */
  checkGradients(data: Dataset, options?: doctor.GradientCheckOptions): Promise<doctor.GradientCheck>;
  /** Trains a copy of the model while the rate rises, and suggests one. It changes nothing. */
  findLearningRate<const Options>(
    data: Dataset,
    options?: Given<doctor.LearningRateOptions, Options>,
  ): Promise<doctor.LearningRateSearch>;

  /** A copy of each weight, under `<layer name>.weight` and `<layer name>.bias`. */
  getWeights(): Promise<Record<string, FloatTensor>>;
  /** Replaces the named weights and keeps the rest. If any is refused, none changes. */
  setWeights(weights: Record<string, Tensor>, options?: SetWeightsOptions): Promise<WeightsReport>;
  /** A safetensors file with all that `loadModel` needs to go on training. It rejects rather than give a bad one. */
  save(options?: SaveOptions): Promise<Uint8Array<ArrayBuffer>>;
  /** Frees the model. Calls that are under way, and later ones, reject with `disposed`. */
  dispose(): Promise<void>;
}
