// Gives raw images to a keypoint model.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { isFile, isZip, toBlob } from '../../base/source.js';
import { HomegradError, type Model } from '../../index.js';
import { type FileCollection, listFiles } from '../image/files.js';
import { coreFor } from '../image/label-files.js';
import { isImageSource, readImage, skippedFile } from '../image/read.js';
import type { ImageSource } from '../image/types.js';
import type { EncodedExamples } from '../kind.js';
import * as rules from '../option-rules.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { pause } from '../work.js';
import { findPose, preprocessingOf } from './preprocessing.js';
import type { KeypointData, KeypointFrame, KeypointScore, Pose, ReadKeypointsOptions } from './types.js';

type Images = ImageSource | readonly (ImageSource | Omit<KeypointFrame, 'points'>)[] | FileCollection;
type Labelled = KeypointData | FileCollection | readonly KeypointFrame[];

async function itemsOf(
  input: Images,
): Promise<{ path?: string | undefined; open(): ImageSource | Promise<ImageSource> }[]> {
  const frames = [input as unknown]
    .flat()
    .map((item) => ('image' in Object(item) ? item : { image: item }) as KeypointFrame);
  const isArchive = isFile(frames[0]?.image) && (await isZip(await toBlob(frames[0].image, 'predict')));
  if (frames.every(({ image }) => isImageSource(image)) && !isArchive) {
    return frames.map(({ image, name }) => ({
      path: name ?? (image instanceof Blob ? (image as Partial<File>).name : undefined),
      open: () => image,
    }));
  }
  const files = await listFiles(input as FileCollection);
  const paths = files.map(({ path }) => path);
  const images = (await coreFor('data', paths)).call('findImages', paths).map((position) => files[position]);
  if (images.length > 0 || files.length === 0) return images;
  throw new HomegradError('invalidData', 'predict: there is no PNG, JPEG or WebP image');
}

/** Options of `predict` for a keypoint model. @checked */
export interface PredictKeypointsOptions extends WorkOptions {
  /** Is told of each image that cannot be read, which is then left out. Without it, such an image rejects the call. */
  onSkip?: (warning: DataWarning) => void;
}

/** A pose for each image, in order. */
export async function predict(model: Model, input: Images, options: PredictKeypointsOptions = {}): Promise<Pose[]> {
  checkOptions('predict', options, rules.predictKeypointsOptions);
  const [preprocessing, items, poses] = [preprocessingOf(model), await itemsOf(input), [] as Pose[]];
  for (const [done, item] of items.entries()) {
    options.onProgress?.({ done, total: items.length });
    await pause(options.signal);
    const name = item.path;
    const image = await (async () => readImage(await item.open(), preprocessing.resize))().catch((cause: unknown) => {
      if (!(cause instanceof HomegradError) || !['invalidFile', 'tooLarge'].includes(cause.code)) throw cause;
      const subject = name ?? `image ${done + 1}`;
      if (!options.onSkip) throw new HomegradError(cause.code, `${subject}: ${cause.message}`, { cause });
      options.onSkip(skippedFile(subject, cause.message));
    });
    if (image) poses.push({ ...(name && { name }), ...(await findPose(model, preprocessing, image.pixels, image)) });
  }
  options.onProgress?.({ done: items.length, total: items.length });
  return poses;
}

/** The images with their points in the order of the model's joints, and the `indices` of those that show any. */
async function readLabelled(caller: string, model: Model, input: Labelled, options: ReadKeypointsOptions) {
  checkOptions(caller, options, rules.readKeypointsOptions);
  const { joints, resize } = preprocessingOf(model);
  const [{ readKeypoints }, { isKeypointData }] = await Promise.all([import('./read.js'), import('./prepare.js')]);
  const data = isKeypointData(input) ? input : await readKeypoints(input, options, resize.autoLevels === true);
  const { positions, warnings } = (await sharedCore('images')).call('matchJoints', {
    known: joints,
    given: data.joints,
  });
  const images = data.images.map((image) => ({ ...image, points: positions.map((i) => image.points[i] ?? null) }));
  const indices = [...images.keys()].filter((i) => images[i].points.some(Boolean));
  if (indices.length > 0) return { images, indices, warnings: [...data.warnings, ...warnings] };
  throw new HomegradError('invalidData', `${caller}: no image shows any of the model's joints, ${joints.join(', ')}`);
}

export async function evaluate(
  model: Model,
  input: Labelled,
  options: ReadKeypointsOptions = {},
): Promise<KeypointScore> {
  const { images, indices, warnings } = await readLabelled('evaluate', model, input, options);
  const { scorePoses } = await import('./score.js');
  return {
    ...(await scorePoses(model, preprocessingOf(model), images, indices, { signal: options.signal })),
    warnings,
  };
}

export async function encode(
  model: Model,
  input: Labelled,
  options: ReadKeypointsOptions = {},
): Promise<EncodedExamples> {
  const { images, indices, warnings } = await readLabelled('learn', model, input, options);
  const [{ joints, resize }, { makeExamples }] = [preprocessingOf(model), await import('./prepare.js')];
  const shown = { joints, images: indices.map((index) => images[index]) };
  const { data } = await makeExamples(
    shown,
    { test: 0, signal: options.signal },
    { width: resize.width, height: resize.height },
  );
  return { ...data, warnings };
}
