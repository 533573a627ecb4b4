// Gives raw images to a keypoint model.

import { checkOptions } from '../../base/options.js';
import { HomegradError, type Model } from '../../index.js';
import type { FileCollection } from '../image/files.js';
import { isImageSource, readImage } from '../image/read.js';
import type { ImageSource } from '../image/types.js';
import * as rules from '../option-rules.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { isFile, isZip, toBlob } from '../../base/source.js';
import { findPose, preprocessingOf } from './preprocessing.js';
import type { KeypointData, KeypointFrame, KeypointScore, Pose, ReadKeypointsOptions } from './types.js';
import { breather } from './work.js';

interface Item {
  path?: string | undefined;
  open(): Promise<ImageSource> | ImageSource;
}

async function isArchive(input: unknown): Promise<boolean> {
  return isFile(input) && isZip(await toBlob(input, 'predict'));
}

async function itemsOf(input: ImageSource | readonly ImageSource[] | FileCollection): Promise<Item[]> {
  const list: unknown[] = Array.isArray(input) ? input : [input];
  if (list.every(isImageSource) && !(await isArchive(list[0]))) {
    return list.map((image) => ({
      path: image instanceof Blob ? (image as Partial<File>).name : undefined,
      open: () => image,
    }));
  }
  const { listFiles, looksLikeImage } = await import('../image/files.js');
  const images = (await listFiles(input as FileCollection)).filter(({ path }) => looksLikeImage(path));
  if (images.length === 0) throw new HomegradError('invalidData', 'predict: there is no PNG, JPEG or WebP image');
  return images;
}

/** Options of `predict` for a keypoint model. @checked */
export interface PredictKeypointsOptions extends WorkOptions {
  /** Is told of each image that cannot be read, which is then left out. Without it, such an image rejects the call. */
  onSkip?: (warning: DataWarning) => void;
}

/** A pose for each image, in order. */
export async function predict(
  model: Model,
  input: ImageSource | readonly ImageSource[] | FileCollection,
  options: PredictKeypointsOptions = {},
): Promise<Pose[]> {
  checkOptions('predict', options, rules.predictKeypointsOptions);
  const [preprocessing, items, breathe] = [preprocessingOf(model), await itemsOf(input), breather(options)];
  const poses: Pose[] = [];
  for (const [position, item] of items.entries()) {
    await breathe(position, items.length);
    const name = item.path;
    const image = await (async () => readImage(await item.open(), preprocessing.resize))().catch((cause: unknown) => {
      if (!(cause instanceof HomegradError) || !['invalidFile', 'tooLarge'].includes(cause.code)) throw cause;
      const subject = name ?? `image ${position + 1}`;
      if (!options.onSkip) throw new HomegradError(cause.code, `${subject}: ${cause.message}`, { cause });
      options.onSkip({ code: 'skippedFile', subject, message: `${subject} was skipped: ${cause.message}` });
    });
    if (image) poses.push({ ...(name && { name }), ...(await findPose(model, preprocessing, image.pixels, image)) });
  }
  options.onProgress?.({ done: items.length, total: items.length });
  return poses;
}

/** Joints are matched by name, whatever their order or letter case. */
export async function evaluate(
  model: Model,
  input: KeypointData | FileCollection | readonly KeypointFrame[],
  options: ReadKeypointsOptions = {},
): Promise<KeypointScore> {
  checkOptions('evaluate', options, rules.readKeypointsOptions);
  const preprocessing = preprocessingOf(model);
  const [{ readKeypoints }, { isKeypointData }, { scorePoses }, { warnOf }] = await Promise.all([
    import('./read.js'),
    import('./prepare.js'),
    import('./score.js'),
    import('./annotations.js'),
  ]);
  const data = isKeypointData(input) ? input : await readKeypoints(input, options);
  const folded = data.joints.map((name) => name.toLowerCase());
  const positions = preprocessing.joints.map((name) =>
    data.joints.includes(name) ? data.joints.indexOf(name) : folded.indexOf(name.toLowerCase()),
  );
  const images = data.images.map((image) => ({ ...image, points: positions.map((i) => image.points[i] ?? null) }));
  const indices = [...images.keys()].filter((i) => images[i].points.some(Boolean));
  if (indices.length === 0) {
    throw new HomegradError(
      'invalidData',
      `evaluate: no image shows any of the model's joints, ${preprocessing.joints.join(', ')}`,
    );
  }
  const strangers = data.joints.filter((_, i) => !positions.includes(i));
  const warnings = [...data.warnings, ...warnOf('unknownJoint', strangers, 'the model does not know these joints')];
  return { ...(await scorePoses(model, preprocessing, images, indices, { signal: options.signal })), warnings };
}
