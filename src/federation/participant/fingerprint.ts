// Hashes each example of a site's data, so that its budget can be found again. The hashes never leave the device.

import { type FileCollection, listFiles } from '../../data/image/files.js';
import type { LabelledImage, PhotoSet } from '../../data/photos/types.js';
import { bytesOf } from '../../base/source.js';
import { readTable } from '../../data/table/read.js';
import { isTable } from '../../data/table/analysis.js';
import type { Column, TableSource } from '../../data/columns/types.js';
import { tensorsOf } from '../../engine/dataset.js';
import { HomegradError, type ModelData, type Tensor } from '../../index.js';
import { readSiteArrays } from '../sites/survey/array-files.js';
import type { SiteData, SiteOptions, TableData, TaskData } from '../sites/types.js';

/** The middle of a photo's file is enough to tell it from others. */
const SAMPLED_BYTES = 1024;
const READING = ['format', 'encoding', 'separator', 'header', 'sheet', 'longRows', 'keepFooter', 'signal'] as const;

/** FNV-1a, and then MurmurHash3's finaliser, since the lowest hashes must be a fair sample. Stored sketches rely on it. */
function hashOf(view: ArrayBufferView, start = 0, length = view.byteLength): number {
  const bytes = view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  let hash = 0x811c9dc5;
  for (let i = start; i < start + length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

function hashRows(values: ArrayBufferView, rows: number): Uint32Array {
  const [bytes, width] = [
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    values.byteLength / rows,
  ];
  return new Uint32Array(rows).map((_, row) => hashOf(bytes, row * width, width));
}

/** A number is the same whether or not a stray cell has made its column text. A missing value is 0. */
function hashCells(column: Column): Uint32Array {
  if ('values' in column) {
    const { values } = column;
    return hashRows(values, values.length).map((hash, row) => (Number.isNaN(values[row]) ? 0 : hash));
  }
  const levels = column.levels.map((level) =>
    hashOf(
      Number.isNaN(Number(level)) ? new TextEncoder().encode(level.toLowerCase()) : Float64Array.of(Number(level)),
    ),
  );
  return Uint32Array.from(column.codes, (code) => levels[code] ?? 0);
}

/** Whole rows outlast a change of task, and the task's own columns outlast a change to the others. */
async function tableViews({ columns = [] }: TableData, data: SiteData, options: SiteOptions): Promise<Uint32Array[]> {
  const first = (data as ArrayLike<unknown>)[0];
  const reading = Object.fromEntries(READING.map((name) => [name, options[name]]));
  const table = isTable(data) ? data : await readTable((first instanceof Blob ? first : data) as TableSource, reading);
  const declared = new Set(columns.map(({ name }) => name.toLowerCase()));
  const [whole, used] = [new Uint32Array(table.rows), new Uint32Array(table.rows)];
  for (const column of table.columns) {
    const cells = hashCells(column);
    for (const view of declared.has(column.name.toLowerCase()) ? [whole, used] : [whole])
      for (let row = 0; row < table.rows; row++) view[row] += cells[row];
  }
  return [whole, used];
}

function tensorViews(tensors: (Tensor | undefined)[]): Uint32Array[] {
  const parts = tensors.map((x) => (ArrayBuffer.isView(x?.data) ? [...hashRows(x.data, x.shape[0])] : []));
  return [Uint32Array.from(parts.flat())];
}

/** An example with several inputs is all of them together. */
function inputViews(data: SiteData): Uint32Array[] {
  const inputs = tensorsOf({ x: (data as Partial<ModelData>).x }).flatMap(([, x]) => tensorViews([x as Tensor]));
  const [sums = new Uint32Array(), ...others] = inputs;
  for (const hashes of others) hashes.forEach((hash, row) => (sums[row] += hash));
  return [sums];
}

async function photoViews(data: SiteData, { signal }: SiteOptions): Promise<Uint32Array[]> {
  const { photos } = data as Partial<PhotoSet>;
  if (photos) return [Uint32Array.from(photos, ({ thumbnail }) => hashOf(thumbnail.data))];
  const images = Array.isArray(data) && (data as Partial<LabelledImage>[]).map((item) => item.image ?? item);
  const pixels = (images || []).map((image) => (image as Partial<ImageData>).data);
  if (pixels.length > 0 && pixels.every((bytes) => bytes instanceof Uint8ClampedArray))
    return [Uint32Array.from(pixels, (bytes) => hashOf(bytes))];
  const hashes: number[] = [];
  for (const listed of await listFiles((images || data) as FileCollection)) {
    signal?.throwIfAborted();
    // The reader skips a file that cannot be read, too.
    const file = await listed.open().catch(() => new Blob());
    const middle = Math.floor(file.size / 2);
    hashes.push(hashOf(await bytesOf(file.slice(middle, middle + SAMPLED_BYTES))) + file.size);
  }
  return [Uint32Array.from(hashes)];
}

async function viewsByKind(task: TaskData, data: SiteData, options: SiteOptions): Promise<Uint32Array[]> {
  if (task.kind === 'table') return tableViews(task, data, options);
  if (task.kind === 'photos') return photoViews(data, options);
  if (task.kind === 'tensors') return inputViews(data);
  const { train, validation, test } = await readSiteArrays(data, options);
  return tensorViews([train?.x, validation?.x, test?.x]);
}

/** All data that cannot be read here looks alike, and so shares one budget. `prepare` says what is wrong with it. */
export async function viewsOf(task: TaskData, data: SiteData, options: SiteOptions): Promise<Uint32Array[]> {
  const unknown = [new Uint32Array()];
  // An iterator can be read only once, and that is for training.
  if (!data || typeof (data as Partial<Iterator<unknown>>).next === 'function') return unknown;
  return viewsByKind(task, data, options).catch((error: unknown) => {
    if (!(error instanceof HomegradError) || error.code === 'aborted') throw error;
    return unknown;
  });
}
