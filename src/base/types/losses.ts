// The public types of losses.

import type { CustomLoss } from './custom.js';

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
