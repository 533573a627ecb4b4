// User-defined layers and losses as they sit in a spec: plain JSON, with none of the user's code.

import type { WeightOptions } from './spec.js';

/** A number, an argument such as `'x'`, or `'%3'` for the result of the operation at position 3. */
export type TracedReference = number | string;

/** One step of a traced function. */
export interface TracedOperation {
  op: string;
  inputs?: TracedReference[];
  [attribute: string]: unknown;
}

/** What tracing makes of a function. Every later release reads this version. */
export interface TracedFunction {
  version: 1;
  operations: TracedOperation[];
  result: TracedReference;
}

/** What `defineLayer` gives. Spread it to add options; those for matrices reach its weights of two or more axes. */
export interface CustomLayer extends WeightOptions {
  type: 'custom';
  function: TracedFunction;
}

/** Options of `defineLoss`. */
export interface CustomLossOptions {
  /**
   * What `y` holds, which also decides what `predict` gives and how accuracy is counted: any `'value'` as for `mse`, a
   * class `'label'` as for `crossEntropy`, or a `'probability'` as for `binaryCrossEntropy`. Default: `'value'`.
   */
  targets?: 'value' | 'label' | 'probability';
  /** The shape of one example's target, where `targets` is `'value'`. Default: the shape of the output. */
  targetShape?: number[];
}

/** What `defineLoss` gives. */
export interface CustomLoss extends CustomLossOptions {
  type: 'custom';
  function: TracedFunction;
}
