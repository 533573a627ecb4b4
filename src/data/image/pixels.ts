// Pixels that are already in memory, and the error for a file that gives none.

import { HomegradError } from '../../index.js';
import type { Raster, RgbaImage, Thumbnail } from './types.js';

export function rasterOfPixels({ width, height, data }: RgbaImage, orientation: number): Raster {
  const size = width * height * 4;
  if (!Number.isInteger(width) || !Number.isInteger(height) || data.length !== size || data.byteLength !== size) {
    const message = `an image of ${width} by ${height} needs ${size} bytes of red, green, blue and alpha, but has ${data.byteLength}`;
    throw new HomegradError('invalidData', message);
  }
  return {
    width,
    height,
    orientation,
    rows: (first, count) => data.subarray(first * width * 4, (first + count) * width * 4),
  };
}

export function undecodable(format: string, cause?: unknown): HomegradError {
  const problem = ['png', 'jpeg', 'webp'].includes(format)
    ? `the ${format.toUpperCase()} file is damaged, or of a kind that cannot be decoded here, such as CMYK or an animation`
    : `${format.toUpperCase()} cannot be decoded here`;
  return new HomegradError('invalidFile', `${problem}; save it as a plain JPEG or PNG`, { cause });
}

/** RGB bytes as the arguments of `new ImageData`. */
export function rgbaOf(rgb: Uint8Array, { width, height }: Omit<RgbaImage, 'data'>): Thumbnail {
  const words = new Int32Array(width * height);
  for (let from = 0, to = 0; to < words.length; from += 3, to++) {
    words[to] = rgb[from] | (rgb[from + 1] << 8) | (rgb[from + 2] << 16) | (255 << 24);
  }
  const data = new Uint8ClampedArray(words.buffer);
  return { data, width, height };
}

/** The least and the greatest of each side. */
export function sizesOf(images: readonly Omit<RgbaImage, 'data'>[]): Record<'width' | 'height', number[]> {
  const range = (sides: number[]): number[] => [Math.min(...sides), Math.max(...sides)];
  return { width: range(images.map(({ width }) => width)), height: range(images.map(({ height }) => height)) };
}
