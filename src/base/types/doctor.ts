// The public types of the doctor: what it finds during a fit, and what it measures on request.

import type { EarlyStopping, Optimizer } from './optimization.js';
import type { ModelSpec } from './spec.js';

/** What the losses of a `fit` can show. */
export type Symptom = 'diverged' | 'flatLoss' | 'oscillation' | 'overfitting';

/** The cause, where the doctor found one, and otherwise the symptom. Later versions may add codes. */
export type FindingCode =
  | Symptom
  | 'learningRate'
  | 'inputScale'
  | 'labels'
  | 'constantOutputs'
  | 'deadUnits'
  | 'saturatedUnits'
  | 'vanishingGradients';

/** What to do about a finding. With neither `options` nor `spec`, only a person can. */
export interface Advice {
  text: string;
  /** To spread over the options of `fit`. */
  options?: { optimizer?: Optimizer; earlyStopping?: EarlyStopping };
  /** A whole spec, to make a new model from. */
  spec?: ModelSpec;
}

/** The figures behind a finding. Each has those that bear on it. */
export interface Evidence {
  /** The step of this `fit` at which the symptom showed, and the training loss then. */
  step?: number;
  loss?: number;
  /** `flatLoss`: mean losses over equal stretches of the fit. `oscillation`: those of the latest epochs. */
  losses?: number[];
  /** `oscillation`: how often those rose sharply. */
  rises?: number;
  /** `diverged`: where it began, and the steps that the model keeps. */
  firstBadStep?: number;
  keptSteps?: number;
  /** `diverged`: the weight or optimiser's tensor that was not finite, if that and not the loss showed it. */
  tensor?: string;
  /** The epoch with the lowest validation loss. After `diverged` with early stopping, the model has its weights. */
  bestEpoch?: number;
  bestValidationLoss?: number;
  validationLoss?: number;
  /** What a copy of the model reached in a short run at each rate. */
  trials?: { learningRate: number; loss: number }[];
  /** `vanishingGradients`: by layer. */
  gradientNorms?: Record<string, number>;
  examination?: Omit<Examination, 'findings'>;
}

/** Something that is wrong with training. */
export interface Finding {
  code: FindingCode;
  /** What made the doctor look. Findings of `examine` have none. */
  symptom?: Symptom;
  /** The first layer that is at fault, if one is. */
  layer?: string;
  evidence: Evidence;
  advice: Advice;
  /** What was seen and what to do, for people to read. */
  message: string;
}

/** How some values are spread. All but `nonFinite` describe the finite ones. */
export interface Distribution {
  min: number;
  max: number;
  mean: number;
  stddev: number;
  /** The L2 norm. */
  norm: number;
  /** How many are NaN or infinite. */
  nonFinite: number;
  /** Counts in 32 equal bins from `min` to `max`. Values that are all equal fall in the first. */
  histogram: number[];
}

/** What one layer does on the examined examples. */
export interface LayerExamination {
  name: string;
  type: string;
  /** Its outputs, after its activation. */
  activations: Distribution;
  /** With an activation that can switch off: the share of its units, or channels, that are off for every example. */
  dead?: number;
  /** With an activation that levels off: the share of its outputs that lie where it has. */
  saturated?: number;
  /** All its trainable weights together, and their gradients. */
  weights?: Distribution;
  gradients?: Distribution;
}

/** What `examine` gives: one training pass over a sample of the data. */
export interface Examination {
  examples: number;
  /** Without penalties. */
  loss: number;
  /** The loss of the best prediction that ignores the inputs. */
  baselineLoss: number;
  /** The values of all inputs together, without padding. */
  inputs: Distribution;
  /** For a model with named inputs. */
  inputsByName?: Record<string, Distribution>;
  /** For a model with named outputs: the two losses of each that has one, before its `weight`. */
  outputs?: Record<string, { loss: number; baselineLoss: number }>;
  /** In the order of `summary`. */
  layers: LayerExamination[];
  /** Any fault of the data or the layers, if the model does little better than the baseline. */
  findings: Finding[];
}

/** One weight's slope along one direction: from its gradient, and from finite differences. */
export interface WeightCheck {
  name: string;
  layer: string;
  /** `inconclusive` is a slope that float32 cannot resolve, or one at a kink. */
  verdict: 'ok' | 'mismatch' | 'inconclusive';
  analytic: number;
  numeric: number;
  /** Their difference over the larger. */
  error: number;
}

/** What `checkGradients` gives. */
export interface GradientCheck {
  /** Whether no weight is a `mismatch`. */
  ok: boolean;
  weights: WeightCheck[];
}

/** What `findLearningRate` gives. */
export interface LearningRateSearch {
  /** The rate and the smoothed loss of each step, until the loss blew up. */
  rates: number[];
  losses: number[];
  /** A tenth of the rate with the lowest loss. There is none if no rate lowered the loss by a tenth. */
  suggestion?: number;
}
