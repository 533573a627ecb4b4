// A model's spec in its general form: a graph of layers, with named inputs and outputs.

import type { Layer } from './layers.js';
import type { Loss } from './losses.js';

export type { Layer };

/** One of a model's outputs. With no loss it is predicted as it is, and takes no targets. */
export interface OutputSpec {
  loss?: Loss;
  /** What its loss counts for in the model's, which is the weighted sum. Default: 1. */
  weight?: number;
}

/** What a model takes: a plain tensor, or a tensor for each name. Shapes are those of one example, channels last. */
export type SpecInputs = { input: number[]; inputs?: never } | { inputs: Record<string, number[]>; input?: never };

/** What a model gives: its last layer's output as a plain tensor, or a tensor for each layer that is named. */
export type SpecOutputs = { loss: Loss; outputs?: never } | { outputs: Record<string, OutputSpec>; loss?: never };

/** Any network, as plain JSON. A `ModelSpec` is the form with `input` and `loss`. */
export type GraphSpec = SpecInputs & { layers: Layer[] } & SpecOutputs;

/** A network, as plain JSON. */
export interface ModelSpec {
  /** The shape of one example, channels last. */
  input: number[];
  layers: Layer[];
  loss: Loss;
}
