// Makes a model's input from any image. core/data/image reads the header and resizes, a band of rows at a time.

import { sharedCore } from '../../base/core/shared.js';
import { HomegradError } from '../../index.js';
import { bytesOf, isFile, toBlob } from '../../base/source.js';
import { tagOf } from '../../base/values.js';
import { canDraw, decodeInBrowser, rasterOfDrawable } from './canvas.js';
import { pause } from '../work.js';
import { rasterOfPixels } from './pixels.js';
import type { ImageSource, Raster, ResizedImage, ResizeRule, RgbaImage } from './types.js';

const MAX_FILE_BYTES = 2 ** 28;
const BAND_PIXELS = 2 ** 19;
const DRAWABLE = /^(ImageBitmap|OffscreenCanvas|VideoFrame|HTML(Canvas|Image|Video)Element|SVGImageElement)$/;

function isPixels(value: unknown): value is RgbaImage {
  const image = value as Partial<RgbaImage> | null | undefined;
  return ArrayBuffer.isView(image?.data) && typeof image.width === 'number' && typeof image.height === 'number';
}

export function isImageSource(value: unknown): value is ImageSource {
  return isFile(value) || isPixels(value) || DRAWABLE.test(tagOf(value));
}

/** Throws `invalidOption` for a rule that `readImage` would refuse. */
export async function checkRule(rule: ResizeRule): Promise<void> {
  (await sharedCore('data')).call('placeImage', { rule, width: 1, height: 1, orientation: 1 });
}

export async function readImage(source: ImageSource, rule: ResizeRule): Promise<ResizedImage> {
  if (!isImageSource(source)) {
    const expected = "a file's contents, RGBA pixels, an ImageBitmap, a canvas, an image, a video or a video frame";
    throw new HomegradError('invalidData', `expected an image: ${expected}`);
  }
  const raster = await rasterOf(source);
  try {
    const core = await sharedCore('data');
    const { width, height, orientation } = raster;
    const request = { rule, width, height, orientation };
    const placed = core.call('placeImage', request);
    const band = Math.ceil(BAND_PIXELS / Math.max(width, rule.width, rule.height));
    const lastBand = band * (Math.ceil(height / band) - 1);
    let narrow = new Uint8Array();
    for (let first = 0; first < lastBand; first += band) {
      const rows = core.call('narrowRows', { ...request, rows: raster.rows(first, band) });
      if (first === 0) narrow = new Uint8Array((rows.length / band) * lastBand);
      narrow.set(rows, (rows.length / band) * first);
      await pause();
    }
    const pixels = core.call('finishResizing', { ...request, narrow, rows: raster.rows(lastBand, height - lastBand) });
    await pause();
    return { ...placed, orientation, pixels };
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
  const { format, orientation, patch, patchOffset } = (await sharedCore('data')).call('imageHeader', bytes);
  bytes.set(patch, patchOffset);
  if (canDraw()) return decodeInBrowser(bytes, format, orientation);
  const { decode } = await import('./codecs.js');
  return rasterOfPixels(await decode(bytes, format), orientation);
}
