// The public types. Specs and options are plain JSON, and the core checks them when they are used.

import type { Backend, BackendTiming, Precision } from './backend.js';
import type {
  ByName,
  DataStream,
  FloatTensor,
  ModelData,
  PredictionsWithState,
  Tensor,
  TensorOrByName,
} from './data.js';
import type * as doctor from './doctor.js';
import type { Given } from './given.js';
import type { Preprocessing } from './preprocessing.js';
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
import type { GraphSpec, ModelSpec } from './spec.js';
import type {
  EvaluateOptions,
  FitOptions,
  InputGradientOptions,
  LearnOptions,
  PredictOptions,
  SaveOptions,
  SetWeightsOptions,
  ExamineOptions,
  GradientCheckOptions,
  LearningRateOptions,
} from './training.js';

export type * from './backend.js';
export type * from './data.js';
export type * from './preprocessing.js';
export type { ModelSpec } from './spec.js';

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

/** What `predict` gives for a model of this spec: a tensor, or one under the name of each of its `outputs`. */
type PredictionsOf<Spec> = [Spec] extends [{ outputs: infer Outputs extends object }]
  ? Record<keyof Outputs, FloatTensor>
  : [Spec] extends [{ loss: unknown }]
    ? FloatTensor
    : TensorOrByName;

/** What `createModel` makes of a spec of this type. */
export type ModelFor<Spec> = 0 extends 1 & Spec
  ? Model<TensorOrByName>
  : Model<PredictionsOf<Spec>, [Spec] extends [{ input: unknown; loss: unknown }] ? ModelSpec : GraphSpec>;

/** A model, whatever it takes and predicts. */
export type AnyModel = Model<unknown, GraphSpec>;

/** A network with its weights, on one device. Every method rejects with a `HomegradError` on bad input. */
export interface Model<Predictions = FloatTensor, Spec = ModelSpec> {
  /** The spec that the model was made from, with any changes by `setTrainable`. */
  readonly spec: Spec;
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
  fit<const Options>(data: ModelData | DataStream<ModelData>, options?: Given<FitOptions, Options>): Promise<FitResult>;
  /** Trains on a few examples, even during a `fit`, in steps that are small enough to keep what the model knows. */
  learn<const Options>(data: ModelData, options?: Given<LearnOptions, Options>): Promise<Metrics>;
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
  evaluate(data: ModelData, options?: EvaluateOptions): Promise<DetailedMetrics>;
  /** A layer's output, with the state from which a later call can go on. */
  predict(
    x: Tensor | ByName<Tensor>,
    options: PredictOptions & { layer: string; returnState: true },
  ): Promise<PredictionsWithState>;
  /** The predictions, with the state from which a later call can go on. */
  predict(
    x: Tensor | ByName<Tensor>,
    options: PredictOptions & { returnState: true },
  ): Promise<PredictionsWithState<Predictions>>;
  /** A layer's output: one row for each example. */
  predict(x: Tensor | ByName<Tensor>, options: PredictOptions & { layer: string }): Promise<FloatTensor>;
  /** Probabilities, or values for a regression: one row for each example, by name if the spec has `outputs`. */
  predict(x: Tensor | ByName<Tensor>, options?: PredictOptions): Promise<Predictions>;
  /** Each layer's shape, parameters and arithmetic. */
  summary(): Promise<Summary>;
  /** Times the step that `fit` would run with these options, by kernel and by stage. It changes nothing. */
  profile<const Options>(data: ModelData, options?: Given<FitOptions, Options>): Promise<Profile>;
  /** The gradient of the training loss for each trainable weight, with the data as one batch. It changes nothing. */
  getGradients(data: ModelData): Promise<Record<string, FloatTensor>>;
  /**
   * The gradient at `x` of the loss that `evaluate` gives, or without `y`, of one value of each example's prediction. It
   * has the shape of `x`, by name if the spec has `inputs`. It changes nothing.
   */
  getInputGradients(data: ModelData, options?: InputGradientOptions): Promise<TensorOrByName>;
  /** Each layer's activations, gradients and weights on a sample of the data, also during a `fit`. It changes nothing. */
  examine(data: ModelData, options?: ExamineOptions): Promise<doctor.Examination>;
  /** Compares each weight's gradient with finite differences, on the back end in use. It changes nothing. */
  checkGradients(data: ModelData, options?: GradientCheckOptions): Promise<doctor.GradientCheck>;
  /** Trains a copy of the model while the rate rises, and suggests one. It changes nothing. */
  findLearningRate<const Options>(
    data: ModelData,
    options?: Given<LearningRateOptions, Options>,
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
