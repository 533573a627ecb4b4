// The public types of images with keypoints. Results are plain data.

import type { Point, Pose } from '../../base/types/predictions.js';
import type { ImageSource } from '../image/types.js';
import type { DataWarning, SplitChoice, WorkOptions } from '../problem.js';
import type { Comparison, Estimate } from '../score/types.js';
import type { FileSource } from '../../base/source.js';

export type { Joint, Point, Pose } from '../../base/types/predictions.js';

/** An image and its joints, given in code. */
export interface KeypointFrame {
  image: ImageSource;
  /** By the joint's name. One that is left out, null or not `visible` is masked. */
  points: Record<string, (Point & { visible?: boolean }) | readonly [number, number] | null | undefined>;
  /** For warnings and reports. Default: `frame 1`, and so on. */
  name?: string;
}

/** Options of `readKeypoints`. @checked */
export interface ReadKeypointsOptions extends WorkOptions {
  /** The one file of points: its path among the files, or its contents. Default: those that are there. */
  annotations?: string | FileSource;
  /** The COCO category to read. Default: the only one with keypoints. */
  category?: string;
  /**
   * What the numbers measure: pixels of the image as it is shown, pixels as they are stored before any EXIF rotation,
   * or shares of the width and height. Default: `'upright'`.
   */
  coordinates?: 'upright' | 'stored' | 'fractions';
  /** A table's decimal mark, where its cells do not show it. */
  decimal?: '.' | ',';
}

/** One image of a data set. */
export interface KeypointImage {
  name: string;
  /** Its file, as `listFiles` names it. `name` is what the file of points calls it. */
  path?: string;
  /** The original's size, once it is upright. */
  width: number;
  height: number;
  /** One for each joint, or null if it is missing or hidden. */
  points: (Point | null)[];
  /** Whether it is for scoring alone, as those in a folder `test` or `valid` are. */
  heldOut?: boolean;
  /** Its video, where the set has several. */
  group?: string;
  /** The whole image, stretched to a square of RGB bytes. Training starts from it. */
  preview: { width: number; height: number; pixels: Uint8Array };
}

/** What `readKeypoints` gives. */
export interface KeypointData {
  joints: string[];
  /** Pairs of positions in `joints` to draw lines between, if a COCO file has them. */
  skeleton: [number, number][];
  images: KeypointImage[];
  /** The path of the first file that held the points, if it was among the images. */
  annotations?: string;
  warnings: DataWarning[];
}

export type { PrepareKeypointsOptions } from './options.js';

/** A keypoint model's score. Errors are distances as a share of the image's width, over the visible joints. */
export interface KeypointScore extends Partial<SplitChoice> {
  task: 'keypoints';
  examples: number;
  /** `trivial` is each joint's mean position, and `linear` is ridge regression on a thumbnail. */
  metrics: Record<'meanError' | 'within5', Comparison>;
  /** The model's figures for each joint, with the number of images that show it. */
  joints: { name: string; support: number; meanError: Estimate; within5: Estimate }[];
  /** For each scored image: its position among the data's images, the model's answer and its mean error. */
  images: (Pose & { index: number; error: number })[];
  /** Positions in `images`, worst first. */
  mistakes: number[];
  warnings: DataWarning[];
}
