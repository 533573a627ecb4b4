// Makes a model's input from any image. core/data/image reads the header and resizes, a band of rows at a time.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import { bytesOf, isFile, toBlob } from '../../base/source.js';
import { canDraw, decodeInBrowser, rasterOfDrawable } from './canvas.js';
import { pause } from '../work.js';
import { rasterOfPixels } from './pixels.js';
import type { ImageSource, Raster, ResizedImage, ResizeRule, RgbaImage } from './types.js';

const MAX_FILE_BYTES = 2 ** 28;
const BAND_PIXELS = 2 ** 19;
const DRAWABLE = /^\[object (ImageBitmap|OffscreenCanvas|VideoFrame|HTML(Canvas|Image|Video)Element|SVGImageElement)]$/;

let shared: CoreModule | undefined;

function isPixels(value: unknown): value is RgbaImage {
  const image = value as Partial<RgbaImage> | null | undefined;
  return ArrayBuffer.isView(image?.data) && typeof image.width === 'number' && typeof image.height === 'number';
}

export function isImageSource(value: unknown): value is ImageSource {
  return isFile(value) || isPixels(value) || DRAWABLE.test(Object.prototype.toString.call(value));
}

/** Throws `invalidOption` for a rule that `readImage` would refuse. */
export async function checkRule(rule: ResizeRule): Promise<void> {
  (shared ??= await loadCore('image')).call('plan', { rule, width: 1, height: 1, orientation: 1 });
}

export async function readImage(source: ImageSource, rule: ResizeRule): Promise<ResizedImage> {
  if (!isImageSource(source)) {
    const expected = "a file's contents, RGBA pixels, an ImageBitmap, a canvas, an image, a video or a video frame";
    throw new HomegradError('invalidData', `expected an image: ${expected}`);
  }
  const raster = await rasterOf(source);
  try {
    const core = (shared ??= await loadCore('image'));
    const { width, height, orientation } = raster;
    const request = { rule, width, height, orientation };
    const plan = core.call<Omit<ResizedImage, 'pixels' | 'orientation'>>('plan', request).value;
    const band = Math.ceil(BAND_PIXELS / Math.max(width, rule.width, rule.height));
    let narrow: Uint8Array | undefined;
    for (let first = 0; first < height; first += band) {
      const count = Math.min(band, height - first);
      const [rows] = core.call('narrow', request, [raster.rows(first, count)]).blobs;
      narrow ??= new Uint8Array((rows.length / count) * height);
      narrow.set(rows, (rows.length / count) * first);
      await pause();
    }
    return { ...plan, orientation, pixels: core.call('finish', request, narrow && [narrow]).blobs[0] };
  } finally {
    raster.close?.();
  }
}

async function rasterOf(source: ImageSource): Promise<Raster> {
  if (isPixels(source)) return rasterOfPixels(source, 1);
  if (!isFile(source)) return rasterOfDrawable(source);

  const file = await toBlob(source, 'readImage');
  if (file.size > MAX_FILE_BYTES)
    throw new HomegradError('tooLarge', 'the file is past the limit of 256 MiB for an image');
  const bytes = await bytesOf(file);
  shared ??= await loadCore('image');
  const { value, blobs } = shared.call<{ format: string; orientation: number; patchOffset: number }>('header', {}, [
    bytes,
  ]);
  bytes.set(blobs[0], value.patchOffset);
  if (canDraw()) return decodeInBrowser(bytes, value.format, value.orientation);
  const { decode } = await import('./codecs.js');
  return rasterOfPixels(await decode(bytes, value.format), value.orientation);
}
