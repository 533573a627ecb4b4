// Tells a table's format from its contents, and hands it to the reader for that.

import { HomegradError } from '../../base/errors.js';
import { type FileSource, startOf, toBlob } from '../../base/source.js';
import { readColumns } from './read-columns.js';
import { checkReadOptions } from './read-options.js';
import { Sink } from './read-sink.js';
import {
  type Bytes,
  checkSize,
  decode,
  evidentEncoding,
  gzippedBytes,
  MAX_BYTES,
  plainBytes,
  WrongEncoding,
} from './read-text.js';
import type { ReadTableOptions, Table, TableSource } from '../columns/types.js';

type Source = Table['source'];

/** By their first bytes. */
const FOREIGN = {
  '\xd0\xcf\x11\xe0': 'an old .xls workbook, or one with a password',
  '\xff\xfe\0\0': 'UTF-32 text',
  '\0\0\xfe\xff': 'UTF-32 text',
  PAR1: 'a Parquet file',
  '%PDF': 'a PDF',
  'SQLite format': 'an SQLite database',
  '<?xml': 'XML',
  '<html': 'a web page',
  '<!DOCTYPE': 'a web page',
};

const foreign = (what: string): HomegradError =>
  new HomegradError('invalidFile', `the file is ${what}; save the table as CSV in UTF-8, or as xlsx with no password`);

/** JSON Lines has a whole value on its first line, and more after it. A header such as `[mm],[kg]` is not JSON. */
function textFormat(start: string): 'csv' | 'json' | 'jsonl' {
  // Behind a comment or a code fence it is still JSON, and better refused as that.
  const text = start.replace(/^\s*(```|\/\/).*\n/, '').trimStart();
  if (!/^(\{\s*["}]|\[\s*([[{\]"]|-?[\d.]+\s*,|$))/.test(text)) return 'csv';
  const end = text.indexOf('\n');
  return end > 0 && /[}\]]$/.test(text.slice(0, end).trimEnd()) && /^\s*[{[]/.test(text.slice(end)) ? 'jsonl' : 'json';
}

async function readEncoded(bytes: Bytes, encoding: string, sink: Sink): Promise<Source> {
  const rest = decode(bytes, encoding, sink);
  const first = await rest.next();
  const start = first.done ? '' : first.value;
  async function* pieces(): AsyncGenerator<string> {
    yield start;
    yield* rest;
  }
  try {
    const format = sink.options.format ?? textFormat(start);
    if (format === 'csv')
      return { format, encoding, separator: await (await import('./read-csv.js')).readCsv(pieces(), sink) };
    const { readJson, readJsonLines } = await import('./read-json.js');
    await (format === 'json' ? readJson(pieces(), bytes.size, sink) : readJsonLines(pieces(), sink));
    return { format, encoding };
  } finally {
    await rest.return(undefined);
  }
}

async function readText(bytes: Bytes, sink: Sink): Promise<Source> {
  if (sink.options.format === 'xlsx') throw new HomegradError('invalidFile', 'the file is not an xlsx workbook');
  checkSize(bytes.size);
  let start: Uint8Array = new Uint8Array();
  for await (const chunk of bytes.chunks()) {
    start = chunk.subarray(0, 16);
    break;
  }
  const [, what] = Object.entries(FOREIGN).find(([magic]) => String.fromCharCode(...start).startsWith(magic)) ?? [];
  if (what) throw foreign(what);

  const encoding = sink.options.encoding ?? evidentEncoding(start);
  try {
    return await readEncoded(bytes, encoding ?? 'utf-8', sink);
  } catch (error) {
    if (encoding !== undefined || !(error instanceof WrongEncoding)) throw error;
    const source = await readEncoded(bytes, 'windows-1252', sink);
    const message =
      'the file is not UTF-8, so it is read as Windows-1252; if letters look wrong, set the option encoding';
    sink.warnings.push({ code: 'guessedEncoding', message });
    return source;
  }
}

async function readZip(file: Blob, sink: Sink): Promise<Source> {
  const entries = await (await import('../zip.js')).openZip(file, { maxBytes: MAX_BYTES });
  const names = entries.map(({ name }) => name.toLowerCase());
  if (names.includes('xl/workbook.xml')) {
    return { format: 'xlsx', ...(await (await import('./read-xlsx.js')).readXlsx(entries, sink)) };
  }
  if (names.includes('content.xml')) throw foreign('an OpenDocument file');
  if (names.includes('xl/workbook.bin')) throw foreign('a binary .xlsb workbook');
  const [table, ...others] = entries.filter(({ name }) => /\.(csv|tsv|json|jsonl|ndjson)$/i.test(name));
  if (table && others.length === 0) return readText(table, sink);
  const holds = table ? `${others.length + 1} tables, such as ${table.name}` : 'no CSV, TSV or JSON table';
  throw new HomegradError('invalidFile', `the zip holds ${holds}; unzip it, and give one table`);
}

async function readFile(source: FileSource, sink: Sink): Promise<Source> {
  // Before a Blob copies it.
  checkSize((source as Partial<ArrayBuffer> | null)?.byteLength ?? 0);
  const file = await toBlob(source, 'readTable');
  const [a, b, c = 0] = await startOf(file);
  if (a === 0x50 && b === 0x4b && c < 8) return readZip(file, sink);
  return readText(a === 0x1f && b === 0x8b ? await gzippedBytes(file) : plainBytes(file), sink);
}

export async function readSource(given: TableSource, options: ReadTableOptions): Promise<Table> {
  checkReadOptions(options);
  const sink = await Sink.create(options);
  await sink.pause('reading', 0, 1);
  if (!Array.isArray(given)) return readColumns(sink, await readFile(given as FileSource, sink));
  await (await import('./read-json.js')).readRows(given, sink);
  return readColumns(sink, { format: 'rows' });
}
