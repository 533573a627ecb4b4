// Makes a model's input from any image. core/data/image reads the header and resizes, a band of rows at a time.

import type { CoreModule, ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { HomegradError } from '../../index.js';
import { bytesOf, isFile, toBlob } from '../../base/source.js';
import { timed } from '../../base/stages.js';
import { tagOf } from '../../base/values.js';
import { canDraw, decodeInBrowser, rasterOfDrawable } from './canvas.js';
import type { DataWarning } from '../problem.js';
import { pause } from '../work.js';
import { rasterOfPixels } from './pixels.js';
import type { ImageSource, Raster, ResizedImage, ResizeRule, RgbaImage } from './types.js';

type Core = CoreModule<'data'>;
type Header = ReplyOf<'data', 'imageHeader'>;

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

/** Gives the reason where an image cannot be used, and rejects for any other trouble. */
export async function orReason<T>(work: () => Promise<T>): Promise<T | string> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof HomegradError && ['invalidFile', 'invalidData', 'tooLarge'].includes(error.code))
      return error.message;
    throw error;
  }
}

export const skippedFile = (subject: string, reason: string): DataWarning => ({
  code: 'skippedFile',
  subject,
  message: `${subject} was skipped: ${reason}`,
});

export async function readImage(source: ImageSource, rule: ResizeRule): Promise<ResizedImage> {
  if (!isImageSource(source)) {
    const expected = "a file's contents, RGBA pixels, an ImageBitmap, a canvas, an image, a video or a video frame";
    throw new HomegradError('invalidData', `expected an image: ${expected}`);
  }
  const core = await sharedCore('data');
  if (isPixels(source)) return resize(core, rasterOfPixels(source, 1), rule);
  if (!isFile(source)) return resize(core, await rasterOfDrawable(source), rule);

  const file = await toBlob(source, 'readImage');
  if (file.size > MAX_FILE_BYTES)
    throw new HomegradError('tooLarge', 'the file is past the limit of 256 MiB for an image');
  const bytes = await bytesOf(file);
  return timed('decoding', () => readFile(core, bytes, rule));
}

async function readFile(core: Core, bytes: Uint8Array<ArrayBuffer>, rule: ResizeRule): Promise<ResizedImage> {
  const header = core.call('imageHeader', bytes);
  const { draft, autoLevels } = (rule as Partial<ResizeRule> | undefined) ?? {};
  const drafted = draft && header.format === 'jpeg' && resizeDraft(core, bytes, header, rule);
  if (!drafted) return resize(core, await decodeFile(core, bytes, header, autoLevels === true), rule);
  await pause();
  return drafted;
}

function resizeDraft(core: Core, file: Uint8Array, header: Header, rule: ResizeRule): ResizedImage | undefined {
  const { width, height, orientation } = header;
  const request = { rule, width, height, orientation };
  const pixels = core.call('resizeDraft', { ...request, file });
  return pixels.length > 0 ? { ...core.call('placeImage', request), orientation, pixels } : undefined;
}

async function resize(core: Core, raster: Raster, rule: ResizeRule): Promise<ResizedImage> {
  try {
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

async function decodeFile(
  core: Core,
  bytes: Uint8Array<ArrayBuffer>,
  header: Header,
  autoLevels: boolean,
): Promise<Raster> {
  const { format, orientation, patch, patchOffset, isDeep } = header;
  bytes.set(patch, patchOffset);
  const keepsBits = isDeep && autoLevels;
  if (canDraw() && !keepsBits) return decodeInBrowser(bytes, format, orientation);
  const { width, height, data } = await (await import('./codecs.js')).decode(bytes, format, keepsBits);
  if (!(data instanceof Uint16Array)) return rasterOfPixels({ width, height, data }, orientation);

  const rows = (first: number, count: number): Uint16Array =>
    data.subarray(4 * width * first, 4 * width * (first + count));
  const band = Math.ceil(height / Math.ceil((width * height) / BAND_PIXELS));
  let levels: ReplyOf<'data', 'measureLevels'> | undefined;
  for (let first = 0; first < height; first += band) {
    levels = core.call('measureLevels', { rows: rows(first, band), levels });
    await pause();
  }
  return {
    width,
    height,
    orientation,
    rows: (first, count) => core.call('toBytes', { rows: rows(first, count), levels }),
  };
}
