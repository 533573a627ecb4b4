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

/** Options of `readNpz`. @checked */
export interface ReadNpzOptions extends WorkOptions {
  /** The arrays to read. Default: all. */
  names?: readonly string[];
}

/**
 * A .npz file, or the inputs alone, or arrays by name, as in `{ x, y }`, or a list of files with names. An array is a
 * tensor, a .npy file or an IDX file.
 */
export type ArraysSource = FileSource | Tensor | Readonly<Record<string, FileSource | NpyArray>> | Iterable<File>;

/** Options of `readArrays`. @checked */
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

/** Options of `prepareArrays`. With `labels` or `targetRange`, nothing is fitted to the examples. @checked */
export interface PrepareArraysOptions extends WorkOptions, DeclaredArrays {
  /** What the answers are. Default: to suit the answers. */
  task?: 'classification' | 'regression';
  /** A dense network, or convolutions. Default: `cnn` for images and sequences, `mlp` for the rest. */
  network?: 'mlp' | 'cnn';
  /** The share that decides when to stop, where the arrays have no such part. Default: 0.15. @range (0, 1) */
  validation?: number;
  /** The share to score on, where the arrays have no such part. Default: 0.2. @range (0, 1) */
  test?: number;
  /** Fixes the split. Default: 0. @integer [0,) */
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
