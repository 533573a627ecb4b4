// The types of images, and of the rule that makes a model's input from one.

import type { FileSource } from '../../base/source.js';

/** Red, green, blue and alpha bytes, row by row, as in an `ImageData`. */
export interface RgbaImage {
  width: number;
  height: number;
  data: Uint8ClampedArray | Uint8Array;
}

/** The arguments of `new ImageData`. */
export type Thumbnail = RgbaImage & { data: Uint8ClampedArray<ArrayBuffer> };

/** A file's contents, pixels, or whatever a canvas can draw: an `ImageBitmap`, a canvas, an image, a video or its frame. */
export type ImageSource = FileSource | RgbaImage | CanvasImageSource;

export type { ResizeRule } from './resize-rule.js';

/** Where the image went: its point `x` is at `x * scaleX + offsetX`. Pixel `i` spans `i` to `i + 1`. */
export interface Placement {
  scaleX: number;
  scaleY: number;
  offsetX: number;
  offsetY: number;
}

/** What `readImage` gives. */
export interface ResizedImage {
  /** `[rule.height, rule.width, rule.channels]`. */
  pixels: Uint8Array<ArrayBuffer>;
  /** The original's width, once it is upright. */
  width: number;
  /** The original's height, once it is upright. */
  height: number;
  /** The EXIF orientation that was applied, from 1 (none) to 8. */
  orientation: number;
  placement: Placement;
}

/** Decoded pixels as they are stored, to be read a band of rows at a time. */
export interface Raster {
  width: number;
  height: number;
  /** EXIF's, from 1 to 8. */
  orientation: number;
  /** RGBA bytes. */
  rows(first: number, count: number): ArrayBufferView;
  close?(): void;
}
