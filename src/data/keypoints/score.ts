// Fits the baselines of a keypoint model, and scores the model beside them.

import { sharedCore } from '../../base/core/shared.js';
import type { Model, Tensor } from '../../index.js';
import { rgbaOf } from '../image/pixels.js';
import { readImage } from '../image/read.js';
import type { ResizeRule } from '../image/types.js';
import type { WorkOptions } from '../problem.js';
import { type Baselines, fitBaselines, predictBaselines } from '../score.js';
import { pause } from '../work.js';
import { findPose, type KeypointPreprocessing, sharesOf } from './preprocessing.js';
import type { KeypointImage, KeypointScore, Pose } from './types.js';

/** Each image's thumbnail, as a row. `visit` sees the network's input, which it was made from. */
async function thumbnails(
  images: readonly KeypointImage[],
  { width, height, fit }: ResizeRule,
  { signal, onProgress }: WorkOptions,
  visit?: (pixels: Uint8Array, image: KeypointImage) => Promise<unknown>,
): Promise<Tensor> {
  const core = await sharedCore('data');
  let data = new Float32Array();
  for (const [position, image] of images.entries()) {
    // A preview has had its levels set.
    const { pixels } = await readImage(rgbaOf(image.preview.pixels, image.preview), { width, height, fit });
    const row = core.call('thumbnail', { pixels, width, height });
    if (position === 0) data = new Float32Array(images.length * row.length);
    data.set(row, position * row.length);
    await visit?.(pixels, image);
    onProgress?.({ done: position + 1, total: images.length });
    await pause(signal);
  }
  return { shape: [images.length, data.length / images.length], data };
}

export async function fitPoseBaselines(
  images: readonly KeypointImage[],
  resize: ResizeRule,
  { signal }: WorkOptions,
): Promise<Baselines> {
  const joints = images[0].points.length;
  const data = (await sharedCore('data')).call('fillUnknownPoints', { points: sharesOf(images), joints });
  return fitBaselines(
    { x: await thumbnails(images, resize, { signal }), y: { shape: [images.length, 2 * joints], data } },
    { signal },
  );
}

/** Scores the images at `indices`, whose points are in the order of the model's joints. */
export async function scorePoses(
  model: Model,
  preprocessing: KeypointPreprocessing,
  all: readonly KeypointImage[],
  indices: readonly number[],
  work: WorkOptions = {},
): Promise<Omit<KeypointScore, 'warnings'>> {
  const [images, poses] = [indices.map((index) => all[index]), [] as Pose[]];
  const x = await thumbnails(images, preprocessing.resize, work, async (pixels, image) =>
    poses.push(await findPose(model, preprocessing, pixels, image)),
  );
  const { trivial, linear } = await predictBaselines(preprocessing.baselines, x, { signal: work.signal });
  const { errors, ...report } = (await sharedCore('images')).call('scorePoses', {
    joints: preprocessing.joints,
    aspects: Float32Array.from(images, ({ width, height }) => height / width),
    actual: sharesOf(images),
    model: sharesOf(poses.map((pose) => ({ ...pose, points: pose.joints }))),
    trivial: Float32Array.from(trivial),
    linear: linear && Float32Array.from(linear),
  });
  const answered = poses.map((pose, i) => ({ ...pose, name: images[i].name, index: indices[i], error: errors[i] }));
  return { task: 'keypoints', examples: images.length, ...report, images: answered };
}
