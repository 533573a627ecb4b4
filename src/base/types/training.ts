// The public types that say how a model trains: losses, optimisers, schedules and the options of fit.

import type { CustomLoss } from './custom.js';
import type { Finding } from './doctor.js';
import type { PrivacyBudget } from './privacy.js';
import type { EpochMetrics, ModelEvent, Progress } from './results.js';
import type { Dataset } from './model.js';

/** A cross-entropy with options. */
export interface CrossEntropyLoss {
  type: 'crossEntropy' | 'binaryCrossEntropy';
  /** The share of each target that is spread evenly over all classes. Default: 0. */
  labelSmoothing?: number;
}

/** Half the squared error up to `delta`, and linear beyond. */
export interface HuberLoss {
  type: 'huber';
  /** Default: 1. */
  delta?: number;
}

/** The two cross-entropies take logits, and `predict` turns those into probabilities. */
export type LossName = 'crossEntropy' | 'binaryCrossEntropy' | 'mse' | 'mae' | 'huber';

/** What training makes small: a name, or an object with options. */
export type Loss = LossName | { type: 'mse' | 'mae' } | CrossEntropyLoss | HuberLoss | CustomLoss;

/** What every optimiser takes. */
interface OptimizerBase {
  /** FedProx's mu: adds `mu * (weight - start)` to each gradient, from the last reset of the state. Default: 0. */
  proximal?: number;
}

/** Stochastic gradient descent, as in PyTorch. */
export interface SgdOptimizer extends OptimizerBase {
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
export interface AdamOptimizer extends OptimizerBase {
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

/** RMSProp, as in PyTorch. */
export interface RmsPropOptimizer extends OptimizerBase {
  type: 'rmsprop';
  /** Default: 0.01. */
  learningRate?: number;
  /** How much of the mean square a step keeps. Default: 0.99. */
  alpha?: number;
  /** Default: 1e-8. */
  epsilon?: number;
  /** Default: 0. */
  momentum?: number;
  /** Default: 0. */
  weightDecay?: number;
}

/** How gradients change the weights. */
export type Optimizer = SgdOptimizer | AdamOptimizer | RmsPropOptimizer;

/** When training counts as stalled. It watches the validation data, or without any the training data. */
export interface Patience {
  /** How many epochs in a row must fail to improve on the best. Default: 3. */
  patience?: number;
  /** The gain that an improvement must exceed. Default: 0. */
  minDelta?: number;
  /** Default: `'loss'`. */
  monitor?: 'loss' | 'accuracy';
}

/** Multiplies the rate by `factor` after every few epochs. */
export interface StepSchedule {
  type: 'step';
  /** The epochs between two changes. */
  every: number;
  /** Default: 0.1. */
  factor?: number;
}

/** Lowers the rate along half a cosine wave, step by step, after any warm-up. */
export interface CosineSchedule {
  type: 'cosine';
  /** The steps that the descent takes. Default: the rest of the call. A stream needs it. */
  steps?: number;
  /** The final rate, as a share of the first. Default: 0. */
  factor?: number;
}

/** Multiplies the rate by `factor` whenever training stalls. */
export interface PlateauSchedule extends Patience {
  type: 'plateau';
  /** Default: 0.1. */
  factor?: number;
}

/** How the optimiser's learning rate is scaled in the course of one `fit`. */
export type Schedule = StepSchedule | CosineSchedule | PlateauSchedule;

/** Ends `fit` when training stalls. */
export interface EarlyStopping extends Patience {
  /** Whether the model ends with the weights of its best epoch. Default: true. */
  restoreBest?: boolean;
}

/** Trains with DP-SGD. It needs at least one of `epsilon`, `budget` and `noiseMultiplier`. */
export interface PrivacyOptions {
  /** The most that the model may have spent in its whole life. Training stops there. */
  epsilon?: number;
  /**
   * Below 0.01, and below one over the number of examples. Default: the model's so far, else the budget's, else 1e-5, or
   * less from 100,000 examples on.
   */
  delta?: number;
  /** A durable limit that models can share. Each step is charged to it before it is taken. */
  budget?: PrivacyBudget;
  /** The noise's deviation, as a multiple of `clipNorm`. Default: the least with which this call fits what is left. */
  noiseMultiplier?: number;
  /** The most L2 norm of each example's gradient. Default: 1. */
  clipNorm?: number;
  /** A public or noisy count, for the sample rate and the steps. Default: the true count, which is then not secret. */
  examples?: number;
  /** Says that the model's preprocessing, and what it has learnt without privacy, came from public data. */
  pretrained?: boolean;
}

/** Options of `fit`. */
export interface FitOptions {
  /** Default: the optimiser of the last `fit`, and at first Adam. */
  optimizer?: Optimizer;
  /** Starts from a new optimiser's state. A fit that is resumed keeps its own. Default: false. */
  resetOptimizer?: boolean;
  /** Default: 1. */
  epochs?: number;
  /** Default: 32. The last batch of an epoch may be shorter. With `privacy`, it is the mean size. */
  batchSize?: number;
  /** Whether each epoch takes the rows in a new, seeded order. Default: true. */
  shuffle?: boolean;
  /** Scales the gradients down whenever their joint L2 norm is above this. */
  clipNorm?: number;
  /** One weight for each class. A batch's loss is then divided by its sum of weights, and so is the validation's. */
  classWeights?: number[];
  /** Default: a constant rate. */
  schedule?: Schedule;
  /** The rate rises in a line over this many first steps. Default: 0. */
  warmupSteps?: number;
  /** What to measure after each epoch: examples, or the share of the data to hold out, shuffled and stratified. */
  validation?: Dataset | number;
  earlyStopping?: EarlyStopping;
  /** Trains with differential privacy. */
  privacy?: PrivacyOptions;
  /** Finishes the model's latest fit, which needs the same data and options, if it has one. Default: false. */
  resume?: boolean;
  /** Called after each run of steps: about every 50 ms or sooner, and after an epoch's last step. */
  onProgress?: (progress: Progress) => void;
  /** Called with each entry of the history, once the epoch has been validated. */
  onEpoch?: (metrics: EpochMetrics) => void;
  /** Called when the fit has been rolled back, after a lost GPU or a lack of memory there. */
  onEvent?: (event: ModelEvent) => void;
  /** Whether the doctor watches the loss. Weights that are not finite stop a fit either way. Default: true. */
  doctor?: boolean;
  /** Called with each of the doctor's findings as it is made. */
  onFinding?: (finding: Finding) => void;
  /** Aborting rejects the call with the code `aborted`, and keeps the finished steps. */
  signal?: AbortSignal;
}

/** Options of `learn`. */
export interface LearnOptions {
  /** Passes over the examples. Default: 1. */
  epochs?: number;
  /** Whether to spare what the model knows. If not, each batch is one step of its optimiser, at full rate. Default: true. */
  gentle?: boolean;
}
