// The small copies of pictures that a project keeps. They are upright, and have none of the original's metadata.

import { HomegradError } from 'homegrad';
import { type ImageSource, readImage } from 'homegrad/data';

import { messages } from '../base/i18n.js';
import type { Project } from '../base/project.js';

export type Store = Pick<Project<object>, 'putFile' | 'keepFile' | 'getFile'>;

export interface Copy {
  file: Blob;
  width: number;
  height: number;
}

/**
 * Of a project's state. Version 2 makes its copies from drafts of JPEG files, and version 1 from the whole. A project
 * keeps its version, since it knows a picture again by the bytes of its copy.
 */
export type Version = 1 | 2;

const t = messages({ en: { known: 'it is in the project already' }, zh: { known: '项目中已有此文件' } });

const QUALITY = 0.92;

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
export const fileOf = (id: string): string => `picture-${id}.jpg`;

/** Off the page, since an element's `toBlob` waits until the page is idle. */
export function newCanvas(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new HomegradError('backendUnavailable', 'the browser gave no canvas');
  return context;
}

export const encode = ({ canvas }: OffscreenCanvasRenderingContext2D): Promise<Blob> =>
  canvas.convertToBlob({ type: 'image/jpeg', quality: QUALITY });

/** The middle square, or with `'contain'` the whole picture with `side` as its longer side. */
export async function copyOf(
  source: ImageSource,
  side: number,
  fit: 'cover' | 'contain',
  version: Version = 2,
): Promise<Copy> {
  // A JPEG has 8 bits, so a file's levels are set before it is made.
  const rule = { width: side, height: side, fit, autoLevels: source instanceof Blob, draft: version > 1 };
  const read = await readImage(source, rule);
  const { scaleX, scaleY, offsetX, offsetY } = read.placement;
  const extent = (length: number): number => Math.max(1, Math.min(side, Math.round(length)));
  const [width, height] = [extent(read.width * scaleX), extent(read.height * scaleY)];
  const image = new ImageData(side, side);
  const [words, rgb] = [new Int32Array(image.data.buffer), read.pixels];
  for (let from = 0, to = 0; to < words.length; from += 3, to++) {
    words[to] = rgb[from] | (rgb[from + 1] << 8) | (rgb[from + 2] << 16) | (255 << 24);
  }
  const context = newCanvas(width, height);
  context.putImageData(image, -Math.max(0, offsetX), -Math.max(0, offsetY));
  return { file: await encode(context), width, height };
}

/** Stores a copy, and gives its id. A camera's frame exists nowhere else, so it is kept even if storage is full. */
export async function keep(store: Store, file: Blob, source?: ImageSource): Promise<string> {
  const id = newId();
  await (source instanceof HTMLVideoElement ? store.keepFile : store.putFile)(fileOf(id), file);
  return id;
}

export async function fetchCopy(store: Store, { id, name }: { id: string; name: string }): Promise<Blob> {
  const file = await store.getFile(fileOf(id));
  if (file) return file;
  throw new HomegradError('invalidFile', `${name} is missing from the project; remove it, and add it again`);
}

const checksum = (bytes: Uint8Array): number => bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x1000193), 1) >>> 0;

/** Tells copies apart. The same picture always gives the same copy, in one `Version`. */
export async function checksumOf(file: Blob): Promise<string> {
  return `${file.size}:${checksum(new Uint8Array(await file.arrayBuffer()))}`;
}

/** A number that is equal for equal data, so that a change which is taken back leaves a model up to date. */
export const revisionOf = (data: unknown): number => checksum(new TextEncoder().encode(JSON.stringify(data)));

/** Refuses a copy that one of `pictures` has, so that files which are given again add only what is missing. */
export async function checkNew(store: Store, file: Blob, pictures: readonly { id: string }[]): Promise<void> {
  let own: string | undefined;
  for (const { id } of pictures) {
    const stored = await store.getFile(fileOf(id));
    if (stored && (await checksumOf(stored)) === (own ??= await checksumOf(file)))
      throw new HomegradError('invalidData', t.known);
  }
}
