// Gets pixels from the browser, which decodes off this thread. They come through a canvas a band of rows at a time.

import { HomegradError } from '../../index.js';
import { undecodable } from './pixels.js';
import type { Raster } from './types.js';

/** Node cannot, nor can a worker in Safari before 16.4. */
export function canDraw(): boolean {
  return (
    typeof createImageBitmap === 'function' && (typeof OffscreenCanvas === 'function' || typeof document === 'object')
  );
}

export async function decodeInBrowser(file: Blob, format: string, orientation: number): Promise<Raster> {
  // The decoders that Node uses ignore colour profiles, and a model should see the same pixels in both.
  const decoding = createImageBitmap(file, { colorSpaceConversion: 'none' });
  const bitmap = await decoding.catch((cause: unknown) => Promise.reject(undecodable(format, cause)));
  return rasterOfBitmap(bitmap, orientation);
}

/** Takes a still, so that a video or a canvas may move on. */
export async function rasterOfDrawable(source: CanvasImageSource): Promise<Raster> {
  const bitmap = await createImageBitmap(source).catch((cause: unknown) => {
    const message =
      'the image has no pixels; wait until it has loaded or the video has a frame, and do not close it first';
    throw new HomegradError('invalidData', message, { cause });
  });
  return rasterOfBitmap(bitmap, 1);
}

function newContext(width: number, height: number): OffscreenCanvasRenderingContext2D | CanvasRenderingContext2D {
  const options: CanvasRenderingContext2DSettings = { willReadFrequently: true };
  const context =
    typeof OffscreenCanvas === 'function'
      ? new OffscreenCanvas(width, height).getContext('2d', options)
      : Object.assign<HTMLCanvasElement, object>(document.createElement('canvas'), { width, height }).getContext(
          '2d',
          options,
        );
  if (context) return context;
  throw new HomegradError('tooLarge', `the browser has no canvas for an image ${width} wide; scale it down`);
}

function rasterOfBitmap(bitmap: ImageBitmap, orientation: number): Raster {
  const { width, height } = bitmap;
  let context: ReturnType<typeof newContext> | undefined;
  return {
    width,
    height,
    orientation,
    rows(first, count) {
      // No band is taller than the first.
      context ??= newContext(width, count);
      context.clearRect(0, 0, width, count);
      context.drawImage(bitmap, 0, first, width, count, 0, 0, width, count);
      try {
        return context.getImageData(0, 0, width, count).data;
      } catch (cause) {
        const cure = 'if it is from another site, load it with crossOrigin set';
        throw new HomegradError('invalidData', `the browser will not give the image's pixels; ${cure}`, { cause });
      }
    },
    close() {
      bitmap.close();
      // Safari keeps a canvas's memory until it is collected or emptied.
      if (context) context.canvas.width = 0;
    },
  };
}
