// Hashes each example of a site's data, so that its budget can be found again. The hashes never leave the device, and
// stored budgets rely on them: where the reader changes a table's hashes, the earlier ones must still be found.

import { bytesOf } from '../../base/source.js';
import type { Column, Table } from '../../data/columns/types.js';
import { type FileCollection, listFiles } from '../../data/image/files.js';
import type { LabelledImage, PhotoSet } from '../../data/photos/types.js';
import { budgetHasher } from '../../data/split.js';
import { tensorsOf } from '../../engine/dataset.js';
import { HomegradError, type ModelData, type Tensor } from '../../index.js';
import { readSiteArrays, readSiteTable } from '../sites/survey/read.js';
import type { SiteData, SiteOptions, TableData, TaskData } from '../sites/types.js';

type Hasher = Awaited<ReturnType<typeof budgetHasher>>;

/** The middle of a photo's file is enough to tell it from others. */
const SAMPLED_BYTES = 1024;
const UNKNOWN = new Uint32Array();
const READING = ['format', 'encoding', 'separator', 'header', 'sheet', 'longRows', 'keepFooter', 'signal'] as const;

/** A number is the same whether or not a stray cell has made its column text, or it is a sentinel. A missing one is 0. */
async function hashCells(hash: Hasher, column: Column): Promise<Uint32Array> {
  if ('values' in column) {
    const values = column.values.slice();
    for (const { value, rows } of column.sentinels ?? []) for (const row of rows) values[row] = value;
    return (await hash(values.length, [values])).map((own, row) => (Number.isNaN(values[row]) ? 0 : own));
  }
  const cells = column.levels.map((level) =>
    Number.isNaN(Number(level)) ? level.toLowerCase() : new Uint8Array(Float64Array.of(Number(level)).buffer),
  );
  const levels = await hash(cells.length, [cells]);
  return Uint32Array.from(column.codes, (code) => levels[code] ?? 0);
}

const readingIn = (options: SiteOptions): SiteOptions =>
  Object.fromEntries(READING.map((name) => [name, options[name]]));

/** Whole rows outlast a change of task, and the task's own columns outlast a change to the others. */
async function tableViews(hash: Hasher, { columns = [] }: TableData, table: Table): Promise<Uint32Array[]> {
  const declared = new Set(columns.map(({ name }) => name.toLowerCase()));
  const [whole, used] = [new Uint32Array(table.rows), new Uint32Array(table.rows)];
  for (const column of table.columns) {
    const cells = await hashCells(hash, column);
    for (const view of declared.has(column.name.toLowerCase()) ? [whole, used] : [whole])
      for (let row = 0; row < table.rows; row++) view[row] += cells[row];
  }
  return [whole, used];
}

/** An example with several inputs is all of them together. */
function hashInputs(hash: Hasher, x: unknown): Promise<Uint32Array> {
  const inputs = tensorsOf({ x }).map(([, tensor]) => tensor as Tensor | null);
  const tensors = inputs.filter((tensor): tensor is Tensor => ArrayBuffer.isView(tensor?.data));
  return hash(
    tensors[0]?.shape[0] ?? 0,
    tensors.map(({ data }) => data),
  );
}

async function hashPhotos(hash: Hasher, data: SiteData, { signal }: SiteOptions): Promise<Uint32Array> {
  const { photos } = data as Partial<PhotoSet>;
  if (photos) return hash(photos.length, [photos.map(({ thumbnail }) => thumbnail.data)]);
  const images = Array.isArray(data) && (data as Partial<LabelledImage>[]).map((item) => item.image ?? item);
  const pixels = (images || []).map((image) => (image as Partial<ImageData>).data);
  if (pixels.length > 0 && pixels.every((bytes) => bytes instanceof Uint8ClampedArray))
    return hash(pixels.length, [pixels]);
  const [middles, sizes]: [Uint8Array[], number[]] = [[], []];
  for (const listed of await listFiles((images || data) as FileCollection)) {
    signal?.throwIfAborted();
    // The reader skips a file that cannot be read, too.
    const file = await listed.open().catch(() => new Blob());
    const middle = Math.floor(file.size / 2);
    middles.push(await bytesOf(file.slice(middle, middle + SAMPLED_BYTES)));
    sizes.push(file.size);
  }
  return (await hash(sizes.length, [middles])).map((own, i) => own + sizes[i]);
}

async function viewsByKind(task: TaskData, data: SiteData, options: SiteOptions): Promise<Uint32Array[]> {
  const hash = await budgetHasher(options);
  if (task.kind === 'table') return tableViews(hash, task, await readSiteTable(data, readingIn(options)));
  if (task.kind === 'photos') return [await hashPhotos(hash, data, options)];
  if (task.kind === 'tensors') return [await hashInputs(hash, (data as Partial<ModelData>).x)];
  const { train, validation, test } = await readSiteArrays(data, options);
  const parts = await Promise.all([train, validation, test].map((pair) => hashInputs(hash, pair?.x)));
  return [Uint32Array.from(parts.flatMap((part) => [...part]))];
}

/** All data that cannot be read here looks alike, and so shares one budget. `prepare` says what is wrong with it. */
async function orUnknown(data: SiteData, views: () => Promise<Uint32Array[]>): Promise<Uint32Array[]> {
  // An iterator can be read only once, and that is for training.
  if (!data || typeof (data as Partial<Iterator<unknown>>).next === 'function') return [UNKNOWN];
  return views().catch((error: unknown) => {
    if (!(error instanceof HomegradError) || error.code === 'aborted') throw error;
    return [UNKNOWN];
  });
}

export function viewsOf(task: TaskData, data: SiteData, options: SiteOptions): Promise<Uint32Array[]> {
  return orUnknown(data, () => viewsByKind(task, data, options));
}

/** The views by which the first registers know a table. Other kinds of data have kept theirs. */
export async function firstViewsOf(task: TaskData, data: SiteData, options: SiteOptions): Promise<Uint32Array[]> {
  if (task.kind !== 'table') return [];
  const [hash, { firstReadingsOf }] = await Promise.all([budgetHasher(options), import('./first-reading.js')]);
  return orUnknown(data, async () => {
    const tables = await firstReadingsOf(data, readingIn(options));
    return (await Promise.all(tables.map(async (table) => (table ? tableViews(hash, task, table) : [UNKNOWN])))).flat();
  });
}
