// Images with keypoints, as a row of the registry.

import { sizesOf } from '../image/pixels.js';
import type { KindDef } from '../kind.js';
import { fileAt } from '../source.js';
import { findAnnotations, prepareKeypoints, readKeypoints } from './index.js';
import type { KeypointData, KeypointScore, Pose } from './types.js';

const PREVIEWED = 10;
const WORST_IMAGES = 3;

export const kind = {
  summary: 'a folder or zip of images with points from COCO, DeepLabCut, LabelMe, YOLO or a CSV',
  options: {
    read: 'ReadKeypointsOptions',
    prepare: 'PrepareKeypointsOptions',
    predict: 'PredictKeypointsOptions',
    evaluate: 'ReadKeypointsOptions',
  },
  flags: {
    annotations: { help: 'The one file of points. Default: those in DATA.', placeholder: 'FILE' },
    'hold-out-last': { help: 'Scores on the last images, even if they are not like a video.', sets: { split: 'time' } },
    'no-mirror': { help: 'Never mirrors an image to make an example.', sets: { mirror: false } },
  },

  async claims(source, { annotations }) {
    const files = await source.list();
    return files.length > 0 && (annotations !== undefined || (await findAnnotations(files)).length > 0);
  },

  // `annotations` is a file on disk if there is one, and otherwise a path among the files.
  async open({ given }, { annotations }) {
    const file = typeof annotations === 'string' ? await fileAt(annotations) : undefined;
    return { input: given, options: { annotations: file ?? annotations } };
  },

  read: readKeypoints,

  async inspect({ joints, skeleton, images, annotations, warnings }) {
    const seen = joints.map((name, i) => ({ name, visible: images.filter(({ points }) => points[i]).length }));
    const heldOut = images.filter((image) => image.heldOut).length;
    const preview = images.slice(0, PREVIEWED).map(({ name, points }) => ({ name, points }));
    return {
      images: images.length,
      preview,
      heldOut,
      ...sizesOf(images),
      annotations,
      joints: seen,
      skeleton,
      warnings,
    };
  },

  prepare: prepareKeypoints,

  summarize: ({ images, mistakes, ...score }) => ({
    ...score,
    unscored: score.joints.filter(({ support }) => support === 0).map(({ name }) => name),
    worst: mistakes.slice(0, WORST_IMAGES).map((i) => ({ image: images[i].name, error: images[i].error })),
  }),

  tabulate(poses) {
    const round = (value: number): number => Number(value.toFixed(2));
    const rows = poses.flatMap(({ name, joints }) =>
      joints.map((joint) => [joint.name, name, ...[joint.x, joint.y, joint.confidence].map(round)]),
    );
    return { header: ['prediction', 'image', 'x', 'y', 'confidence'], rows: rows.length, cells: (row) => rows[row] };
  },

  use: () => import('./use.js'),
} satisfies KindDef<KeypointData, Pose[], KeypointScore>;
