// The command line's side of images with keypoints.

import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type DataWarning,
  type Estimate,
  evaluate,
  findAnnotations,
  type KeypointData,
  type KeypointScore,
  predict,
  prepareKeypoints,
  type PrepareKeypointsOptions,
  readKeypoints,
  type ReadKeypointsOptions,
  writeCsv,
} from '../../data/index.js';
import { HomegradError } from '../../index.js';
import { table } from '../command.js';
import { optionFlag, optional, textFlag } from '../flags.js';
import { tableFlags } from '../table-input.js';
import { count, note, printable } from '../terminal.js';
import type { Flags, DataKind, Output } from './kind.js';
import { sizeFlag, testFlag } from './shared-flags.js';

const isOnDisk = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isFile(),
    () => false,
  );

/** `--annotations` is a file on disk if there is one, and otherwise a path inside DATA. */
async function read(path: string, flags: Flags): Promise<KeypointData> {
  const { annotations, category, coordinates, decimal } = flags as ReadKeypointsOptions & { annotations?: string };
  const source = annotations && (await isOnDisk(annotations)) ? await readFile(annotations) : annotations;
  return readKeypoints(path, { annotations: source, category, coordinates, decimal });
}

const warning = ({ message }: DataWarning): string => `Warning: ${message}`;
const percent = (share: number): string => (Number.isNaN(share) ? '?' : `${(100 * share).toFixed(1)}%`);
const ranged = ({ value, low, high }: Estimate): string => `${percent(value)} (${percent(low)} to ${percent(high)})`;

function describe({ task, examples, metrics, joints, images, mistakes, warnings }: KeypointScore): Output {
  const columns = (error: string, within: string): string => `${error.padEnd(25)}${within}`;
  const names = { model: 'model', linear: 'linear baseline', trivial: 'mean position' };
  const overall = (['model', 'linear', 'trivial'] as const).flatMap((who) => {
    const [error, within] = [metrics.meanError[who], metrics.within5[who]];
    return error && within ? [[names[who], columns(ranged(error), ranged(within))] as const] : [];
  });
  const shown = joints.filter(({ support }) => support > 0);
  const rows = table([
    ['', columns('mean error', 'within 5%')],
    overall[0],
    ...shown.map(
      ({ name, meanError, within5 }) =>
        [`  ${name}`, columns(percent(meanError.value), percent(within5.value))] as const,
    ),
    ...overall.slice(1),
  ]);
  const unscored = joints.filter(({ support }) => support === 0).map(({ name }) => name);
  const worst = mistakes.slice(0, 3).map((i) => ({ image: images[i].name, error: images[i].error }));
  return {
    json: { task, examples, metrics, joints, worst, warnings },
    text: [
      `On ${count(examples, 'image')}, as a share of the width, with 95% intervals:`,
      rows,
      ...(unscored.length > 0 ? [printable(`Not scored, for lack of images: ${unscored.join(', ')}`)] : []),
      `Worst: ${worst.map(({ image, error }) => `${image} (${percent(error)})`).join(', ')}`,
    ].join('\n'),
  };
}

export const keypoints: DataKind = {
  name: 'keypoints',
  summary: 'a folder or zip of images with a COCO keypoints JSON or a CSV of points',
  flags: {
    read: {
      annotations: optional(textFlag('FILE', 'keypoints: the COCO JSON or CSV (default: the only one in DATA)', '')),
      category: optionFlag('ReadKeypointsOptions.category', 'keypoints: the COCO category to read', 'NAME'),
      coordinates: optionFlag('ReadKeypointsOptions.coordinates', 'keypoints: what x and y measure'),
      decimal: tableFlags.decimal,
    },
    train: {
      size: sizeFlag,
      test: testFlag,
      'hold-out-last': {
        help: 'keypoints: score on the last images, even if they do not look like a video',
        fallback: false,
      },
      'no-mirror': { help: 'keypoints: never mirror an image to make an example', fallback: false },
    },
  },

  async claims(path, isFolder, flags) {
    if (!isFolder && !/\.zip$/i.test(path)) return false;
    return flags['annotations'] !== undefined || (await findAnnotations(path)).length > 0;
  },

  async inspect(path, flags) {
    const { joints, skeleton, images, annotations, warnings } = await read(path, flags);
    const seen = joints.map((name, i) => ({ name, visible: images.filter(({ points }) => points[i]).length }));
    const sizes = [...new Set(images.map(({ width, height }) => `${width} by ${height}`))];
    const extent = sizes.length === 1 ? `${sizes[0]} pixels` : count(sizes.length, 'size');
    return {
      json: { images: images.length, annotations, joints: seen, skeleton, warnings },
      text: [
        `${count(images.length, 'image')} of ${extent}, with ${count(joints.length, 'joint')}${annotations ? ` from ${annotations}` : ''}`,
        table(seen.map(({ name, visible }) => [name, `visible in ${visible}`])),
        ...warnings.map(warning),
      ].join('\n'),
    };
  },

  async prepare(path, flags) {
    const data = await read(path, flags);
    const { seed, size, test } = flags as PrepareKeypointsOptions;
    const split = flags['hold-out-last'] ? 'time' : undefined;
    const problem = await prepareKeypoints(data, {
      seed,
      size,
      test,
      split,
      mirror: flags['no-mirror'] ? false : undefined,
    });
    const points = [flags['annotations'], data.annotations && join(path, data.annotations)];
    return { problem, files: [path, ...points.filter((file) => typeof file === 'string')], describe };
  },

  async evaluate(model, path, flags) {
    const score = await evaluate<'keypoints'>(model, await read(path, flags));
    score.warnings.map(warning).forEach(note);
    return describe(score);
  },

  async *predict(model, path) {
    const poses = await predict<'keypoints'>(model, path, { onSkip: (skipped) => note(warning(skipped)) });
    if (poses.length === 0) throw new HomegradError('invalidFile', 'no image could be read');
    const round = (value: number): number => Number(value.toFixed(2));
    const rows = poses.flatMap(({ name, joints }) =>
      joints.map((joint) => [joint.name, name ?? null, ...[joint.x, joint.y, joint.confidence].map(round)]),
    );
    yield writeCsv(['prediction', 'image', 'x', 'y', 'confidence'], rows).trimEnd();
  },
};
