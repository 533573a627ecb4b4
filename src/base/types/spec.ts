// The layers of a model's spec, as plain JSON. Shapes are those of one example, channels last.

import type { CustomLayer } from './custom.js';

/** As in PyTorch, with its defaults: `leakyRelu` has a slope of 0.01. `gelu` is the tanh form. */
export type Activation =
  'relu' | 'sigmoid' | 'tanh' | 'gelu' | 'leakyRelu' | 'silu' | 'elu' | 'relu6' | 'hardSigmoid' | 'hardSwish';

/** How a layer's matrices start. Biases start at zero. */
export type Initializer =
  | 'heUniform'
  | 'heNormal'
  | 'glorotUniform'
  | 'glorotNormal'
  | 'lecunUniform'
  | 'lecunNormal'
  | 'orthogonal'
  | 'zeros'
  | { type: 'uniform'; limit: number }
  | { type: 'normal'; stddev: number }
  | { type: 'constant'; value: number };

/** What every layer takes. */
export interface LayerOptions {
  /** The prefix of its weights' names. By default `<type><n>`, counted per type from 1, depth first. */
  name?: string;
  /** Applied last. */
  activation?: Activation;
  /** False freezes the layer and those inside it. Default: true. */
  trainable?: boolean;
}

/** What every layer with a matrix, a kernel or a table takes. None of it applies to biases. */
export interface WeightOptions extends LayerOptions {
  /** Default: `heUniform` before an activation of the ReLU family, and otherwise `glorotUniform`. */
  initializer?: Initializer;
  /** Adds `l1 · Σ|w|` to the training loss. Default: 0. */
  l1?: number;
  /** Adds `l2 · Σw²` to the training loss. Default: 0. */
  l2?: number;
}

/** One number for every spatial axis, or a list with one for each. */
export type PerAxis = number | number[];

/**
 * `'valid'` adds nothing. `'same'` gives `ceil(size / stride)` outputs, with the odd cell at the end, and `'causal'`
 * puts all of that at the start. A number pads both ends of every axis. A list has an entry for each axis: a number
 * or `[before, after]`.
 */
export type Padding = 'valid' | 'same' | 'causal' | number | (number | [number, number])[];

/** `x · weight + bias` along the last axis. The weight is `[in, units]`. */
export interface DenseLayer extends WeightOptions {
  type: 'dense';
  units: number;
  /** Default: true. */
  bias?: boolean;
}

/** What convolutions and their transposes take. */
export interface ConvOptions extends WeightOptions {
  /** The output's channels. */
  filters: number;
  kernel: PerAxis;
  /** Default: 1. */
  stride?: PerAxis;
  /** The distance between the kernel's taps. Default: 1. */
  dilation?: PerAxis;
  /** Divides the channels and the filters. As many groups as channels is a depthwise convolution. Default: 1. */
  groups?: number;
  /** Default: `'valid'`. */
  padding?: Padding;
  /** Default: true. */
  bias?: boolean;
}

/** A convolution over `[steps, in]` or `[height, width, in]`. The weight is `[...kernel, in / groups, filters]`. */
export interface ConvLayer extends ConvOptions {
  type: 'conv1d' | 'conv2d';
}

/** The adjoint of a convolution, so `padding` crops. The weight is `[...kernel, filters / groups, in]`. */
export interface ConvTransposeLayer extends ConvOptions {
  type: 'convTranspose1d' | 'convTranspose2d';
  /** Cells added at the end of each axis; below the stride. Default: 0. */
  outputPadding?: PerAxis;
}

/** Makes each spatial axis `size` times as long. */
export interface UpsampleLayer extends LayerOptions {
  type: 'upsample1d' | 'upsample2d';
  size: PerAxis;
  /** `'linear'` interpolates between the centres of cells. Default: `'nearest'`. */
  mode?: 'nearest' | 'linear';
}

/** What pools take. */
export interface PoolOptions extends LayerOptions {
  size: PerAxis;
  /** Default: `size`. */
  stride?: PerAxis;
  /** Default: `'valid'`. */
  padding?: Padding;
}

/** The largest value of each window. */
export interface MaxPoolLayer extends PoolOptions {
  type: 'maxPool1d' | 'maxPool2d';
}

/** The mean of each window. */
export interface AvgPoolLayer extends PoolOptions {
  type: 'avgPool1d' | 'avgPool2d';
  /** Whether padding counts in the mean, as zeros. Default: false. */
  countPadding?: boolean;
}

/** Each channel's mean or maximum over all the other axes. */
export interface GlobalPoolLayer extends LayerOptions {
  type: 'globalAvgPool' | 'globalMaxPool';
}

/** Normalises each channel over the batch in training, and by running statistics otherwise or when frozen. */
export interface BatchNormLayer extends LayerOptions {
  type: 'batchNorm';
  /** A batch's share in the running statistics, as in PyTorch. Default: 0.1. */
  momentum?: number;
  /** Default: 1e-5. */
  epsilon?: number;
  /** Default: true. */
  bias?: boolean;
}

/** Normalises along the last axis. */
export interface LayerNormLayer extends LayerOptions {
  type: 'layerNorm';
  /** Default: 1e-5. */
  epsilon?: number;
  /** Default: true. */
  bias?: boolean;
}

/** In training, zeroes values at random and scales the rest by `1 / (1 - rate)`. */
export interface DropoutLayer extends LayerOptions {
  type: 'dropout';
  /** At least 0 and below 1. */
  rate: number;
}

/** Joins all of an example's axes into one. */
export interface FlattenLayer extends LayerOptions {
  type: 'flatten';
}

/** Gives an example's values a new shape, in the same order. */
export interface ReshapeLayer extends LayerOptions {
  type: 'reshape';
  /** One size may be -1, for whatever is left. */
  shape: number[];
}

/** Only its activation. */
export interface ActivationLayer extends LayerOptions {
  type: 'activation';
  activation: Activation;
}

/** `layers(x) + shortcut(x)`. */
export interface ResidualLayer extends LayerOptions {
  type: 'residual';
  layers: Layer[];
  /** Default: none, which adds the input itself. */
  shortcut?: Layer[];
}

/** Gives the input to each branch, and joins their outputs. An empty branch gives its input. */
export interface ParallelLayer extends LayerOptions {
  type: 'parallel';
  branches: Layer[][];
  /** `'concat'` joins along the last axis. `'product'` broadcasts, so `[c]` can gate `[h, w, c]`. Default: concat. */
  join?: 'concat' | 'product';
}

/** Turns the model's input, ids below `vocabulary`, into vectors. The weight is `[vocabulary, units]`. */
export interface EmbeddingLayer extends WeightOptions {
  type: 'embedding';
  vocabulary: number;
  units: number;
}

/** Adds a learned vector for each position. The weight has the input's shape. */
export interface PositionEmbeddingLayer extends WeightOptions {
  type: 'positionEmbedding';
}

/** A recurrence over `[steps, features]` from a state of zeros, with PyTorch's equations. */
export interface RecurrentLayer extends WeightOptions {
  type: 'gru' | 'lstm';
  units: number;
  /** Whether to give every step's state, `[steps, units]`, and not only the last, `[units]`. Default: false. */
  sequence?: boolean;
  /** Whether to read from the last step to the first. A sequence keeps the input's order. Default: false. */
  reverse?: boolean;
  /** Default: true. */
  bias?: boolean;
}

/** Multi-head self-attention over `[steps, features]`, with its input and output projections. */
export interface SelfAttentionLayer extends WeightOptions {
  type: 'selfAttention';
  /** Divides the features. */
  heads: number;
  /** Whether a step sees only itself and earlier steps. Default: false. */
  causal?: boolean;
  /** Default: true. */
  bias?: boolean;
}

/** In training, moves each example by a random whole number of cells along each spatial axis. Zeros come in. */
export interface RandomShiftLayer extends LayerOptions {
  type: 'randomShift';
  /** The most cells, in either direction. */
  max: PerAxis;
}

/** In training, mirrors half of the examples. */
export interface RandomFlipLayer extends LayerOptions {
  type: 'randomFlip';
  /** `'both'` decides each direction apart. Default: `'horizontal'`, the axis before the channels. */
  direction?: 'horizontal' | 'vertical' | 'both';
}

/** In training, adds one random amount to all of an example's values. */
export interface RandomBrightnessLayer extends LayerOptions {
  type: 'randomBrightness';
  /** The amount is uniform from `-max` to `max`. */
  max: number;
}

/** In training, adds normal noise to each value. */
export interface RandomNoiseLayer extends LayerOptions {
  type: 'randomNoise';
  stddev: number;
}

/** One layer of a model. */
export type Layer =
  | DenseLayer
  | ConvLayer
  | ConvTransposeLayer
  | UpsampleLayer
  | MaxPoolLayer
  | AvgPoolLayer
  | GlobalPoolLayer
  | BatchNormLayer
  | LayerNormLayer
  | DropoutLayer
  | FlattenLayer
  | ReshapeLayer
  | ActivationLayer
  | ResidualLayer
  | ParallelLayer
  | EmbeddingLayer
  | PositionEmbeddingLayer
  | RecurrentLayer
  | SelfAttentionLayer
  | RandomShiftLayer
  | RandomFlipLayer
  | RandomBrightnessLayer
  | RandomNoiseLayer
  | CustomLayer;
