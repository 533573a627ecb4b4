// Splits images with keypoints, and multiplies the training ones into examples with heat maps.

import type { ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { type Dataset, HomegradError } from '../../index.js';
import type { ResizeRule } from '../image/types.js';
import type { DataWarning, Problem, WorkOptions } from '../problem.js';
import { warnOf } from './annotations.js';
import { heatMapNetwork, STRIDE } from './network.js';
import { type KeypointPreprocessing, sharesOf } from './preprocessing.js';
import { fitPoseBaselines, scorePoses } from './score.js';
import { splitImages } from './split.js';
import type { KeypointData, KeypointImage, KeypointScore, PrepareKeypointsOptions } from './types.js';
import { breather } from './work.js';

/** Each image gives at least `VARIANTS` examples, and all give at least `EXAMPLES`, while they fit in `ROOM` bytes. */
const [VARIANTS, EXAMPLES, ROOM] = [8, 2048, 2 ** 28];
const MAX_BYTES = 2 ** 30;
const EXAMPLES_PER_CALL = 16;
/** Up to this many images are taken as one scene, which is quickly learned. */
const FEW_IMAGES = 50;

/** The options with their defaults. */
type Settings = ReplyOf<'data', 'keypointSettings'>;

export function isKeypointData(data: unknown): data is KeypointData {
  const { joints, images } = (data ?? {}) as Partial<KeypointData>;
  const isImage = (image?: Partial<KeypointImage>): boolean =>
    image?.points?.length === joints?.length &&
    image?.preview?.pixels.length === 3 * (image?.preview?.width ?? NaN) * (image?.preview?.height ?? NaN);
  return Array.isArray(joints) && Array.isArray(images) && images.length > 0 && images.every(isImage);
}

/** The whole image at about the median proportions, in multiples of the network's coarsest cell. */
function ruleFor(images: readonly KeypointImage[], size: number): ResizeRule {
  const aspect = images.map(({ width, height }) => height / width).sort((a, b) => a - b)[images.length >> 1];
  const side = (share: number): number => Math.max(32, 16 * Math.round((size * Math.min(share, 1)) / 16));
  return { width: side(1 / aspect), height: side(aspect), fit: 'stretch' };
}

async function makeExamples(
  images: readonly KeypointImage[],
  resize: ResizeRule,
  { variety, seed }: Settings,
  work: WorkOptions,
): Promise<Dataset> {
  const to = { width: resize.width, height: resize.height };
  const map = { width: to.width / STRIDE, height: to.height / STRIDE };
  const joints = images[0].points.length;
  const [pixels, cells] = [3 * to.width * to.height, map.width * map.height * joints];
  const bytes = images.length * (pixels + 4 * cells);
  if (bytes > MAX_BYTES) {
    throw new HomegradError(
      'tooLarge',
      'the images and their heat maps take more than 1 GiB; use fewer, or a smaller size',
    );
  }
  const wanted = Math.max(VARIANTS, Math.ceil(EXAMPLES / images.length));
  const variants = Math.max(1, Math.min(wanted, Math.floor(ROOM / bytes)));
  const rows = variants * images.length;
  const x = { shape: [rows, to.height, to.width, 3], data: new Uint8Array(rows * pixels) };
  const y = { shape: [rows, map.height, map.width, joints], data: new Float32Array(rows * cells) };

  const [core, breathe] = [await sharedCore('data'), breather(work)];
  for (let first = 0; first < rows;) {
    const image = images[Math.floor(first / variants)];
    const count = Math.min(EXAMPLES_PER_CALL, variants - (first % variants));
    const { width, height, pixels: preview } = image.preview;
    const [source, points] = [{ width, height, pixels: preview }, Float32Array.from(sharesOf(image))];
    const made = core.call('makeKeypointExamples', { source, points, variety, seed, to, map, first, count });
    x.data.set(made.pixels, first * pixels);
    y.data.set(made.maps, first * cells);
    first += count;
    await breathe(first, rows);
  }
  return { x, y };
}

export async function prepareKeypoints(
  data: KeypointData,
  options: PrepareKeypointsOptions = {},
): Promise<Problem<KeypointScore, 'keypoints'>> {
  if (!isKeypointData(data))
    throw new HomegradError('invalidData', 'prepareKeypoints: expected what readKeypoints gives');
  const { joints, skeleton, images } = data;
  const { signal, onProgress, ...given } = options;
  const settings = (await sharedCore('data')).call('keypointSettings', { options: given, joints });
  const split = await splitImages(images, settings, options);
  const training = split.train.map((index) => images[index]);

  const resize = ruleFor(training, settings.size);
  const examples = await makeExamples(training, resize, settings, { signal, onProgress });
  const baselines = await fitPoseBaselines(training, resize, { signal });
  const preprocessing: KeypointPreprocessing = { kind: 'keypoints', version: 1, joints, skeleton, resize, baselines };

  const heldOut = split.test.length > 0;
  const absentFrom = (rows: number[]): string[] =>
    joints.filter((_, i) => !rows.some((row) => images[row].points[i]) && images.some(({ points }) => points[i]));
  const caveats: DataWarning[] = heldOut
    ? warnOf('unscoredJoint', absentFrom(split.test), 'no held-out image shows these joints, so they are not scored')
    : [{ code: 'nothingHeldOut', message: 'no image is held out, so the score flatters the model' }];
  const copies = split.copies.map((index) => images[index].name);
  return {
    kind: 'keypoints',
    spec: heatMapNetwork(resize.width, resize.height, joints.length),
    fit: {
      optimizer: { type: 'adam', learningRate: 0.01 },
      epochs: training.length <= FEW_IMAGES ? 2 : 4,
      batchSize: 8,
      warmupSteps: 30,
      schedule: { type: 'cosine' },
    },
    data: examples,
    labels: joints,
    preprocessing: preprocessing,
    warnings: [
      ...data.warnings,
      ...warnOf('unseenJoint', absentFrom(split.train), 'no training image shows these joints'),
      ...warnOf('duplicateImages', copies, 'these images repeat others, and are not scored'),
      ...caveats,
    ],
    score: async (model, work) => ({
      ...(await scorePoses(model, preprocessing, images, heldOut ? split.test : split.train, work)),
      warnings: caveats,
    }),
  };
}
