// Fits the baselines of a keypoint model, and scores the model beside them.

import { sharedCore } from '../../base/core/shared.js';
import type { Model, Tensor } from '../../index.js';
import type { ResizeRule } from '../image/types.js';
import type { WorkOptions } from '../problem.js';
import { type Baselines, fitBaselines, predictBaselines } from '../score.js';
import { findPose, inputOf, type KeypointPreprocessing, sharesOf } from './preprocessing.js';
import type { KeypointImage, KeypointScore } from './types.js';
import { breather } from './work.js';

/** Each image's thumbnail, as a row. `visit` sees the input that it was made from. */
async function thumbnails(
  images: readonly KeypointImage[],
  resize: ResizeRule,
  work: WorkOptions,
  visit?: (pixels: Uint8Array, position: number) => Promise<void>,
): Promise<Tensor> {
  const [core, breathe] = [await sharedCore('data'), breather(work)];
  let data: Float32Array | undefined;
  for (const [position, image] of images.entries()) {
    const pixels = await inputOf(image, resize);
    const row = core.call('thumbnail', { pixels, width: resize.width, height: resize.height });
    (data ??= new Float32Array(images.length * row.length)).set(row, position * row.length);
    await visit?.(pixels, position);
    await breathe(position + 1, images.length);
  }
  data ??= new Float32Array(0);
  return { shape: [images.length, data.length / images.length], data };
}

export async function fitPoseBaselines(
  images: readonly KeypointImage[],
  resize: ResizeRule,
  { signal }: WorkOptions,
): Promise<Baselines> {
  const joints = images[0].points.length;
  const points = Float32Array.from(images.flatMap(sharesOf));
  const data = (await sharedCore('data')).call('fillUnknownPoints', { points, joints });
  const y = { shape: [images.length, 2 * joints], data };
  return fitBaselines({ x: await thumbnails(images, resize, { signal }), y }, { signal });
}

/** Scores the images at `indices`, whose points are in the order of the model's joints. */
export async function scorePoses(
  model: Model,
  preprocessing: KeypointPreprocessing,
  all: readonly KeypointImage[],
  indices: readonly number[],
  work: WorkOptions = {},
): Promise<Omit<KeypointScore, 'warnings'>> {
  const images = indices.map((index) => all[index]);
  const poses: KeypointScore['images'] = [];
  const x = await thumbnails(images, preprocessing.resize, work, async (pixels, i) => {
    poses.push({
      ...(await findPose(model, preprocessing, pixels, images[i])),
      name: images[i].name,
      index: indices[i],
      error: NaN,
    });
  });
  const { trivial, linear } = await predictBaselines(preprocessing.baselines, x, { signal: work.signal });

  const core = await sharedCore('data');
  const actual = Float32Array.from(images.flatMap(sharesOf));
  const aspects = Float32Array.from(images, ({ width, height }) => height / width);
  const measure = (answers: ArrayLike<number>) =>
    core.call('scorePoses', { actual, predicted: Float32Array.from(answers), aspects });
  const own = measure(
    poses.flatMap((pose) => pose.joints.flatMap((joint) => [joint.x / pose.width, joint.y / pose.height])),
  );
  const [mean, ridge] = [measure(images.flatMap(() => [...trivial])).all, linear && measure(linear).all];
  const compare = (name: 'meanError' | 'within'): KeypointScore['metrics']['meanError'] => ({
    model: own.all[name],
    trivial: mean[name],
    ...(ridge && { linear: ridge[name] }),
  });
  return {
    task: 'keypoints',
    examples: images.length,
    metrics: { meanError: compare('meanError'), within5: compare('within') },
    joints: own.joints.map(({ points, meanError, within }, i) => ({
      name: preprocessing.joints[i],
      support: points,
      meanError,
      within5: within,
    })),
    images: poses.map((pose, i) => ({ ...pose, error: own.pictures[i] })),
    mistakes: [...poses.keys()].sort((a, b) => own.pictures[b] - own.pictures[a]),
  };
}
