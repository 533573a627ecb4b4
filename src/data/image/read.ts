// Makes a model's input from any image. core/data/image reads the header and resizes, a band of rows at a time.

import type { CoreModule, ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { Mutex } from '../../engine/mutex.js';
import { HomegradError } from '../../index.js';
import { bytesOf, isFile, toBlob } from '../../base/source.js';
import { timed } from '../../base/stages.js';
import { tagOf } from '../../base/values.js';
import { canDraw, decodeInBrowser, rasterOfDrawable } from './canvas.js';
import { draftElsewhere } from './draft-pool.js';
import type { DataWarning } from '../problem.js';
import { pause } from '../work.js';
import { rasterOfPixels } from './pixels.js';
import type { ImageSource, Raster, ResizedImage, ResizeRule, RgbaImage } from './types.js';

type Core = CoreModule<'data'>;
type Header = ReplyOf<'data', 'imageHeader'>;

const MAX_FILE_BYTES = 2 ** 28;
const [LARGE_FILE_BYTES, LARGE_PIXELS] = [2 ** 24, 2 ** 21];
const BAND_PIXELS = 2 ** 19;
const DRAWABLE = /^(ImageBitmap|OffscreenCanvas|VideoFrame|HTML(Canvas|Image|Video)Element|SVGImageElement)$/;

/** Callers read several files at once. Of those that take much memory, one at a time is loaded, and one decoded whole. */
const [largeFiles, largeImages] = [new Mutex(), new Mutex()];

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
  const read = async (): Promise<ResizedImage> => {
    const bytes = await bytesOf(file);
    return timed('decoding', () => readFile(core, file, bytes, rule));
  };
  return file.size > LARGE_FILE_BYTES ? largeFiles.run(read) : read();
}

async function readFile(
  core: Core,
  file: Blob,
  bytes: Uint8Array<ArrayBuffer>,
  rule: ResizeRule,
): Promise<ResizedImage> {
  const header = core.call('imageHeader', bytes);
  const { format, width, height, orientation, patch, patchOffset } = header;
  const { draft, autoLevels } = (rule as Partial<ResizeRule> | undefined) ?? {};
  if (draft && format === 'jpeg') {
    const request = { rule, width, height, orientation };
    const [placed, asked] = [core.call('placeImage', request), { ...request, file: bytes }];
    const pixels = (await draftElsewhere(asked)) ?? core.call('resizeDraft', asked);
    await pause();
    if (pixels.length > 0) return { ...placed, orientation, pixels };
  }
  bytes.set(patch, patchOffset);
  const original = patch.length === 0 ? file : undefined;
  const whole = async (): Promise<ResizedImage> =>
    resize(core, await decodeFile(core, { bytes, original }, header, autoLevels === true), rule);
  // Only the browser knows the size of some formats.
  return width > 0 && width * height <= LARGE_PIXELS ? whole() : largeImages.run(whole);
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

/** `original` is the file that has these bytes, if there is one. */
async function decodeFile(
  core: Core,
  { bytes, original }: { bytes: Uint8Array<ArrayBuffer>; original: Blob | undefined },
  { format, orientation, isDeep }: Header,
  autoLevels: boolean,
): Promise<Raster> {
  const [keepsBits, type] = [isDeep && autoLevels, `image/${format}`];
  if (canDraw() && !keepsBits) {
    return decodeInBrowser(original?.type === type ? original : new Blob([bytes], { type }), format, orientation);
  }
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
