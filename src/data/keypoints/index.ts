// The public calls for images with keypoints. Their code loads when one is made.

import type { FileCollection } from '../image/files.js';
import { guardScore } from '../guard.js';
import type { Problem } from '../problem.js';
import type {
  KeypointData,
  KeypointFrame,
  KeypointScore,
  PrepareKeypointsOptions,
  ReadKeypointsOptions,
} from './types.js';

export type * from './types.js';
export type { PredictKeypointsOptions } from './use.js';

/**
 * Reads images and their joints: a folder or zip with files of points, or frames given in code.
 * An image that cannot be read is skipped, and named in `warnings`.
 *
 * @example
 * const data = await readKeypoints([{ image: canvas, points: { nose: [120, 48], left_hand: null } }, ...more]);
 */
export async function readKeypoints(
  input: FileCollection | readonly KeypointFrame[],
  options?: ReadKeypointsOptions,
): Promise<KeypointData> {
  return (await import('./read.js')).readKeypoints(input, options);
}

/**
 * Holds some images out, and turns the rest into a few thousand augmented examples with heat maps.
 *
 * @example
 * const { model, report } = await train(await prepareKeypoints(data));
 */
export async function prepareKeypoints(
  data: KeypointData,
  options?: PrepareKeypointsOptions,
): Promise<Problem<KeypointScore, 'keypoints'>> {
  return guardScore(await (await import('./prepare.js')).prepareKeypoints(data, options));
}

/** The paths of the files that seem to hold points for the images beside them. None means another kind of data. */
export async function findAnnotations(input: FileCollection): Promise<string[]> {
  return (await import('../image/label-files.js')).findAnnotations(input);
}
