// Opens whatever holds a table, as the core names it, and hands it to the reader for that.

import { HomegradError } from '../../base/errors.js';
import { bytesOf, type FileSource, toBlob } from '../../base/source.js';
import type { ReadTableOptions, Table, TableSource } from '../columns/types.js';
import { type Bytes, gather, gzippedBytes, MAX_BYTES, plainBytes } from './read-bytes.js';
import { readColumns } from './read-columns.js';
import { checkReadOptions } from './read-options.js';
import { Sink } from './read-sink.js';
import { readText } from './read-text.js';

type Source = Table['source'];

const START_BYTES = 1024;
const FEW_ROWS = 1024;

// Kept, since even a repeated import takes as long as reading a row.
let records: typeof import('./read-json.js') | undefined;

async function readZip(file: Blob, depth: number, sink: Sink): Promise<Source> {
  const entries = await (await import('../zip.js')).openZip(file, { maxBytes: MAX_BYTES });
  const wanted = sink.core.call(
    'openZip',
    entries.map(({ name, size }) => ({ name, size })),
  );
  if (!wanted) return closed(sink, (await import('./read-xlsx.js')).readXlsx(entries, sink));
  const sources = [];
  for (const entry of wanted.map((position) => entries[position])) {
    const source = await readFile(entry, depth + 1, sink).catch((cause: unknown) => {
      if (!(cause instanceof HomegradError) || cause.code !== 'invalidFile') throw cause;
      const cure = wanted.length > 1 ? '. The option sheet chooses one file alone' : '';
      throw new HomegradError(cause.code, `${entry.name} in the zip: ${cause.message}${cure}`, { cause });
    });
    sources.push(source);
  }
  return sources[0];
}

async function closed(sink: Sink, reading: Promise<Source>): Promise<Source> {
  const source = await reading;
  sink.core.call('closeFile');
  return source;
}

async function readFile(bytes: Bytes, depth: number, sink: Sink): Promise<Source> {
  const start = await bytesOf((await gather(bytes, START_BYTES)).slice(0, START_BYTES));
  const { container, encoding } = sink.core.call('sniffFile', { start, size: bytes.size, depth });
  if (container === 'text') return closed(sink, readText(bytes, sink.options.encoding ?? encoding, sink));
  const file = await gather(bytes);
  if (container === 'gzip') return readFile(await gzippedBytes(file), depth + 1, sink);
  if (container === 'zip') return readZip(file, depth, sink);
  return closed(sink, (await import('./read-parquet.js')).readParquet(file, sink));
}

async function readGiven(given: TableSource, sink: Sink): Promise<Source> {
  if (Array.isArray(given)) return closed(sink, (records ??= await import('./read-json.js')).readRows(given, sink));
  // The size is checked before a Blob copies the bytes.
  const size = (given as Partial<ArrayBuffer> | null)?.byteLength ?? 0;
  if (size > MAX_BYTES) sink.core.call('sniffFile', { start: new Uint8Array(), size, depth: 0 });
  return readFile(plainBytes(await toBlob(given as FileSource, 'readTable')), 0, sink);
}

export async function readSource(given: TableSource, options: ReadTableOptions): Promise<Table> {
  checkReadOptions(options);
  const isSmall = Array.isArray(given) && given.length <= FEW_ROWS;
  const sink = await Sink.create(options, isSmall);
  await sink.pause('reading', 0, 1);
  const source = await readGiven(given, sink);
  const table = await readColumns(sink, { ...source, ...sink.core.call('joinFiles') });
  if (isSmall) sink.release();
  return table;
}
