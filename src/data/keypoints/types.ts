// The public types of images with keypoints. Results are plain data.

import type { Point, Pose } from '../../base/types/predictions.js';
import type { ImageSource } from '../image/types.js';
import type { DataWarning, WorkOptions } from '../problem.js';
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
  /** The COCO JSON or the table of points: its path among the files, or its contents. Default: the only one there. */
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
  /** The original's size, once it is upright. */
  width: number;
  height: number;
  /** One for each joint, or null if it is missing or hidden. */
  points: (Point | null)[];
  /** The whole image, stretched to a square of RGB bytes. Training starts from it. */
  preview: { width: number; height: number; pixels: Uint8Array };
}

/** What `readKeypoints` gives. */
export interface KeypointData {
  joints: string[];
  /** Pairs of positions in `joints` to draw lines between, if a COCO file has them. */
  skeleton: [number, number][];
  images: KeypointImage[];
  /** The path of the file that held the points, if it was among the images. */
  annotations?: string;
  warnings: DataWarning[];
}

/** Options of `prepareKeypoints`. */
export interface PrepareKeypointsOptions extends WorkOptions {
  /** The longer side of the network's input: a multiple of 16 from 48 to 160. Default: 80. */
  size?: number;
  /** The share of the images to hold out. With 0, the score is on the training images. Default: 0.2. */
  test?: number;
  /** `'time'` holds out the last images, which suits frames of a video. Default: that if they look like one, or else `'random'`. */
  split?: 'random' | 'time';
  /** Fixes the split and the augmentation. Default: 0. */
  seed?: number;
  /** The most degrees that an example is turned, up to 180. Default: 15. */
  rotate?: number;
  /** An example is scaled up or down by at most 1 + this, up to 1. Default: 0.2. */
  zoom?: number;
  /** The most that an example is moved, as a share of the image up to 0.5. Default: 0.15. */
  shift?: number;
  /** The most that brightness and contrast change, as a share up to 1. Default: 0.3. */
  light?: number;
  /** Whether half of the examples are mirrored, with left and right joints swapped. Default: if such pairs exist. */
  mirror?: boolean;
}

/** A keypoint model's score. Errors are distances as a share of the image's width, over the visible joints. */
export interface KeypointScore {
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
