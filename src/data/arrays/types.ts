// The public types of NumPy's arrays.

import type { Tensor } from '../../index.js';
import type { DeclaredArrays } from '../declared-types.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import type { Score } from '../score/types.js';
import type { FileSource } from '../../base/source.js';

export type { ArraysPredictions } from '../../base/types/predictions.js';

/** An array of strings, row-major. */
export interface StringArray {
  shape: number[];
  data: string[];
}

/** What a .npy file holds. */
export type NpyArray = Tensor | StringArray;

/** Options of `readNpz`. */
export interface ReadNpzOptions extends WorkOptions {
  /** The arrays to read. Default: all. */
  names?: readonly string[];
}

/** A .npz file, a .npy file of inputs, a tensor of inputs, or arrays and .npy files by name, as in `{ x, y }`. */
export type ArraysSource = FileSource | Tensor | Readonly<Record<string, FileSource | NpyArray>>;

/** Options of `readArrays`. */
export interface ReadArraysOptions extends WorkOptions {
  /** The name of the inputs, without any `train` or `test`. Default: `x`, `images`, `features`, `data` and the like. */
  inputs?: string;
  /** The same for the answers. Default: `y`, `labels`, `target` and the like. */
  target?: string;
}

/** Examples along the first axis, and perhaps their answers. */
export interface ArrayPair {
  x: Tensor;
  y?: NpyArray;
}

/** What `readArrays` gives. Arrays whose names tell of no part count as `train`. */
export interface Arrays {
  train?: ArrayPair;
  validation?: ArrayPair;
  test?: ArrayPair;
  warnings: DataWarning[];
}

/** Options of `prepareArrays`. With `labels` or `targetRange`, nothing is fitted to the examples. */
export interface PrepareArraysOptions extends WorkOptions, DeclaredArrays {
  /** Default: to suit the answers. */
  task?: 'classification' | 'regression';
  /** A dense network, or convolutions. Default: `cnn` for images and sequences, `mlp` for the rest. */
  network?: 'mlp' | 'cnn';
  /** The share to hold out where the arrays have no such part. Defaults: 0.15 and 0.2. */
  validation?: number;
  test?: number;
  seed?: number;
}

/** A score on arrays. */
export type ArraysReport = Score & {
  /**
   * Each scored example's position along the first axis of its array. Training examples that are held out beside
   * test arrays count on from the end of those.
   */
  positions: Int32Array;
  warnings: DataWarning[];
};
