// The public types of what a model reports: progress, metrics and its summary.

import type { FloatTensor } from './data.js';
import type { Finding } from './doctor.js';
import type { Backend } from './backend.js';

/** How well a model does on some data. */
export interface Metrics {
  /** The mean loss. With several outputs, it is the weighted sum of theirs. */
  loss: number;
  /** The fraction classed correctly of all that has a weight, as the mean over outputs. A regression has none. */
  accuracy?: number;
  /** Where the spec has `outputs`: the figures of each one that has a loss, before its `weight`. */
  outputs?: Record<string, Metrics>;
  /** The part of `loss` that custom layers add. In training it includes the penalties. */
  addedLoss?: number;
}

/** How well one class, or one of several binary labels, is told from the rest. A ratio of nothing is 0. */
export interface ClassMetrics {
  precision: number;
  recall: number;
  f1: number;
  /** The area under the ROC curve. NaN unless the data has examples both in and out of the class. */
  auc: number;
}

/**
 * What `evaluate` gives with `details`. A classifier's precision, recall, F1 and AUC are plain means over its classes,
 * or those of class 1 for a single binary output.
 */
export interface DetailedMetrics extends Metrics, Partial<ClassMetrics> {
  /** A classifier's figures for each class or label, with the number of its examples. */
  classes?: (ClassMetrics & { support: number })[];
  /** `confusion[actual][predicted]` counts examples. Several binary labels have none. */
  confusion?: number[][];
  /** A regression's mean absolute error. */
  mae?: number;
  /** A regression's coefficient of determination, as the mean over its outputs. */
  r2?: number;
  /** With `perExample`: `[n]` each, holding what `evaluate` would give for that example alone. */
  perExample?: { loss: FloatTensor; accuracy?: FloatTensor };
  outputs?: Record<string, DetailedMetrics>;
}

/** A report on the latest run of steps. Its loss and accuracy are those of the steps since the last report. */
export interface Progress extends Metrics {
  /** The epoch of this call that the steps belong to, from 1. */
  epoch: number;
  /** The steps that this call has finished. */
  step: number;
  /** The steps that this call will take, unless it stops early. For a stream it is `Infinity`. */
  totalSteps: number;
  /** The rate of the latest step. */
  learningRate: number;
  examplesPerSecond: number;
  /** Wall-clock milliseconds for one step. */
  msPerStep: number;
  /** In a private fit, the epsilon spent, with the steps that have been paid for ahead. */
  epsilon?: number;
}

/** An epoch's training metrics, with batches weighted by their size. */
export interface EpochMetrics extends Metrics {
  /** From 1, within the call. */
  epoch: number;
  /** The metrics on the validation data, after the epoch. */
  validation?: Metrics;
  /** In a private fit, the epsilon spent by the epoch's end. */
  epsilon?: number;
}

/** The (epsilon, delta)-differential privacy of a model's training. */
export interface PrivacyGuarantee {
  /** `Infinity` if any step was plain, or had no noise. */
  epsilon: number;
  delta: number;
  /** The private steps that this model has paid for. */
  steps: number;
}

/** What a private fit did. */
export interface PrivacyReport {
  /** All that the budget has spent, or without one, all that the model has. */
  epsilon: number;
  delta: number;
  /** Those of this call, including any that were taken again after a rollback. */
  steps: number;
  noiseMultiplier: number;
  sampleRate: number;
  /** Whether it stopped early because no more steps fitted. */
  exhausted: boolean;
}

/** Something that happened to a model, and that it dealt with. Later versions may add types. */
export interface ModelEvent {
  /** The model went back to its last snapshot, on a new device. */
  type: 'recovered';
  cause: 'deviceLost' | 'outOfMemory';
  /** The back end before and after. They differ only under `'auto'`. */
  from: Backend;
  to: Backend;
  /** During a `fit`, the steps that were kept. Later ones are taken again. */
  step?: number;
  /** The same, for people to read. */
  message: string;
}

/** What `fit` gives. */
export interface FitResult {
  /** One entry for each epoch of this call. */
  history: EpochMetrics[];
  /** With `earlyStopping`, the epoch that did best. */
  bestEpoch?: number;
  /** What the doctor found. If one has the symptom `diverged`, training stopped there. */
  findings: Finding[];
  /** With the option `privacy`. */
  privacy?: PrivacyReport;
}

/** One layer of a summary. A layer that holds others counts only what it adds to them. */
export interface LayerSummary {
  name: string;
  type: string;
  /** How many layers enclose it. */
  depth: number;
  /** The shape of its output for one example. */
  output: number[];
  parameters: number;
  /** Floating-point operations for one example's forward pass. */
  flops: number;
  trainable: boolean;
  /** The inputs and layers that it reads, where the spec names them. */
  from?: string[];
  /** The layer whose weights it uses. They count in that layer's `parameters`. */
  shares?: string;
}

/** What a model is made of. */
export interface Summary {
  /** The shape of one example of each input, where the spec has `inputs`. */
  inputs?: Record<string, number[]>;
  /** The shape of one example of each output, where the spec has `outputs`. */
  outputs?: Record<string, number[]>;
  /** Depth first. */
  layers: LayerSummary[];
  parameters: number;
  /** The parameters that gradients change: not those of frozen layers, nor running statistics. */
  trainableParameters: number;
  /** Floating-point operations for one example's forward pass. */
  flops: number;
}
