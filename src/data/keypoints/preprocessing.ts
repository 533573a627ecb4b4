// What a keypoint model keeps in its preprocessing, and how its points go to the core and come back.

import { sharedCore } from '../../base/core/shared.js';
import { HomegradError, type Model, type Preprocessing } from '../../index.js';
import type { ResizeRule } from '../image/types.js';
import type { Baselines } from '../score.js';
import type { KeypointImage, Pose } from './types.js';

/** It is stored in models, so its meaning never changes. */
export interface KeypointPreprocessing extends Preprocessing {
  kind: 'keypoints';
  version: 1;
  joints: string[];
  skeleton: [number, number][];
  resize: ResizeRule;
  /** From thumbnails to each joint's x and y, as shares of the image. */
  baselines: Baselines;
}

export function preprocessingOf({ preprocessing, spec }: Model): KeypointPreprocessing {
  if (preprocessing?.version !== 1) {
    throw new HomegradError('unsupportedVersion', 'this keypoint model is from a later release; update homegrad');
  }
  const { joints, resize, baselines } = preprocessing as Partial<KeypointPreprocessing>;
  const fits = String(spec.input) === String([resize?.height, resize?.width, 3]) && resize?.fit === 'stretch';
  if (fits && Array.isArray(joints) && baselines?.trivial.length === 2 * joints.length)
    return preprocessing as KeypointPreprocessing;
  throw new HomegradError('invalidSpec', "the model's keypoint preprocessing is damaged, or does not suit its input");
}

/** Images' points as the core takes them: shares of the image, and NaN if masked. */
export function sharesOf(images: readonly Pick<KeypointImage, 'points' | 'width' | 'height'>[]): Float32Array {
  return Float32Array.from(
    images.flatMap(({ points, width, height }) =>
      points.flatMap((point) => (point ? [point.x / width, point.y / height] : [NaN, NaN])),
    ),
  );
}

export async function findPose(
  model: Model,
  { joints }: KeypointPreprocessing,
  pixels: Uint8Array,
  { width, height }: Omit<Pose, 'joints'>,
): Promise<Pose> {
  const { shape, data } = await model.predict({ shape: [1, ...model.spec.input], data: pixels });
  if (shape.length !== 4 || shape[1] < 3 || shape[2] < 3 || shape[3] !== joints.length) {
    const expected = `heat maps of [height, width, ${joints.length}]`;
    throw new HomegradError(
      'invalidSpec',
      `the network must give ${expected}, but gives [${shape.slice(1).join(', ')}]`,
    );
  }
  // [joints, (x, y, confidence)]
  const peaks = (await sharedCore('data')).call('findPeaks', { logits: data, height: shape[1], width: shape[2] });
  return {
    width,
    height,
    joints: joints.map((name, i) => ({
      name,
      x: peaks[3 * i] * width,
      y: peaks[3 * i + 1] * height,
      confidence: peaks[3 * i + 2],
    })),
  };
}
