// The public calls for NumPy's arrays. Their code loads when one is first made.

import { guardScore } from '../guard.js';
import type { Problem, WorkOptions } from '../problem.js';
import type { FileSource } from '../../base/source.js';
import type {
  Arrays,
  ArraysReport,
  ArraysSource,
  NpyArray,
  PrepareArraysOptions,
  ReadArraysOptions,
  ReadNpzOptions,
} from './types.js';

export type * from './types.js';

/**
 * Reads a .npy file as a row-major array. uint8 gives a `Uint8Array`, booleans and other integers an `Int32Array`, and
 * floats a `Float32Array`. Rejects with `invalidFile` for pickled objects, and with `tooLarge` above 1 GiB.
 */
export async function readNpy(source: FileSource, options?: WorkOptions): Promise<NpyArray> {
  return (await import('./npy.js')).readNpy(source, options);
}

/** Reads the arrays of a .npz file, compressed or not, by name. */
export async function readNpz(source: FileSource, options?: ReadNpzOptions): Promise<Record<string, NpyArray>> {
  return (await import('./npy.js')).readNpz(source, options);
}

/** Reads inputs and answers, which names such as `x`, `y_train` and `test_images` tell apart. */
export async function readArrays(source: ArraysSource, options?: ReadArraysOptions): Promise<Arrays> {
  return (await import('./read.js')).readArrays(source, options);
}

/**
 * Splits and scales arrays, and chooses a network from their shapes.
 *
 * @example
 * const { model, report } = await train(await prepareArrays(await readArrays(file)));
 */
export async function prepareArrays(
  arrays: Arrays,
  options?: PrepareArraysOptions,
): Promise<Problem<ArraysReport, 'arrays'>> {
  return guardScore(await (await import('./prepare.js')).prepareArrays(arrays, options));
}
