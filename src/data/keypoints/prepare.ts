// Splits images with keypoints, and multiplies the training ones into examples with heat maps.

import { loadCore } from '../../base/core/load.js';
import { sharedCore } from '../../base/core/shared.js';
import { HomegradError } from '../../index.js';
import type { Problem } from '../problem.js';
import { pause } from '../work.js';
import { type KeypointPreprocessing, sharesOf } from './preprocessing.js';
import { fitPoseBaselines, scorePoses } from './score.js';
import type { KeypointData, KeypointImage, KeypointScore, PrepareKeypointsOptions } from './types.js';

const EXAMPLES_PER_CALL = 16;

export function isKeypointData(data: unknown): data is KeypointData {
  const { joints, images } = (data ?? {}) as Partial<KeypointData>;
  const isImage = (image?: Partial<KeypointImage>): boolean =>
    image?.points?.length === joints?.length &&
    image?.preview?.pixels.length === 3 * (image?.preview?.width ?? NaN) * (image?.preview?.height ?? NaN);
  return Array.isArray(joints) && Array.isArray(images) && images.length > 0 && images.every(isImage);
}

/** The core's plan, with its examples. `input` is the size of a trained model's, if that is to be kept. */
export async function makeExamples(
  { joints, images }: Pick<KeypointData, 'joints' | 'images'>,
  { signal, onProgress, ...options }: PrepareKeypointsOptions,
  input?: { width: number; height: number },
) {
  const [planner, core] = [await loadCore('images'), await sharedCore('data')];
  for (const { preview } of images) {
    planner.call('addPreview', preview);
    await pause(signal);
  }
  const listed = images.map(({ name, width, height, heldOut, group }) => ({ name, width, height, heldOut, group }));
  const { augmentation, ...plan } = planner.call('planKeypoints', {
    joints,
    images: listed,
    points: sharesOf(images),
    options,
    input,
  });

  const { to, map, variants } = augmentation;
  const [rows, pixels, cells] = [
    variants * plan.train.length,
    3 * to.width * to.height,
    map.width * map.height * joints.length,
  ];
  const x = { shape: [rows, to.height, to.width, 3], data: new Uint8Array(rows * pixels) };
  const y = { shape: [rows, map.height, map.width, joints.length], data: new Float32Array(rows * cells) };
  for (let first = 0; first < rows;) {
    const image = images[plan.train[Math.floor(first / variants)]];
    const count = Math.min(EXAMPLES_PER_CALL, variants - (first % variants));
    const made = core.call('makeKeypointExamples', {
      source: image.preview,
      points: sharesOf([image]),
      augmentation,
      first,
      count,
    });
    x.data.set(made.pixels, first * pixels);
    y.data.set(made.maps, first * cells);
    first += count;
    onProgress?.({ done: first, total: rows });
    await pause(signal);
  }
  return { ...plan, data: { x, y }, to };
}

export async function prepareKeypoints(
  data: KeypointData,
  options: PrepareKeypointsOptions = {},
): Promise<Problem<KeypointScore, 'keypoints'>> {
  if (!isKeypointData(data))
    throw new HomegradError('invalidData', 'prepareKeypoints: expected what readKeypoints gives');
  const { joints, skeleton, images } = data;
  const { train, test, to, warnings, caveats, ...plan } = await makeExamples(data, options);
  const resize = { ...to, fit: 'stretch', autoLevels: true } as const;
  const baselines = await fitPoseBaselines(
    train.map((index) => images[index]),
    resize,
    options,
  );
  const preprocessing: KeypointPreprocessing = { kind: 'keypoints', version: 1, joints, skeleton, resize, baselines };
  return {
    kind: 'keypoints',
    ...plan,
    labels: joints,
    preprocessing,
    warnings: [...data.warnings, ...warnings, ...caveats],
    score: async (model, work) => ({
      ...(await scorePoses(model, preprocessing, images, test.length > 0 ? test : train, work)),
      warnings: caveats,
    }),
  };
}
