// Reads Parquet with hyparquet, a group of rows at a time.

import { type FileMetaData, parquetMetadataAsync, parquetRead, parquetSchema, type SchemaElement } from 'hyparquet';
import { compressors as usual, decompressLz4Raw } from 'hyparquet-compressors';

import { HomegradError } from '../../base/errors.js';
import type { Table } from '../columns/types.js';
import { RecordSender } from './read-records.js';
import type { Sink } from './read-sink.js';

/** The library's LZ4 fails on the empty page that a column of nulls has. */
const compressors = {
  ...usual,
  LZ4_RAW: (page: Uint8Array, size: number) => (size > 0 ? decompressLz4Raw(page, size) : new Uint8Array()),
};
const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };
const PER_SECOND = new Map(['s', 'ms', 'us', 'ns'].map((unit, i) => [`timedelta64[${unit}]`, 1000 ** i]));

/** Parquet has no type for a duration, so pandas notes each column's own. */
function pandasTypesOf({ key_value_metadata: notes = [] }: FileMetaData): Map<string, string> {
  const note = notes.find(({ key }) => key === 'pandas')?.value ?? '{}';
  const { columns = [] } = JSON.parse(note) as { columns?: { field_name: string; numpy_type: string }[] };
  return new Map(columns.map((column) => [column.field_name, column.numpy_type]));
}

/** Dates and times become text that names a zone only where the file does. */
function converterOf(
  { type, converted_type: older, logical_type: logical }: SchemaElement,
  pandasType = '',
): (value: unknown) => unknown {
  const perSecond = PER_SECOND.get(pandasType);
  if (perSecond)
    return (ticks) => `${Number(ticks) < 0 ? '-' : ''}PT${Math.abs(Number(ticks) / perSecond).toFixed(9)}S`;
  if (logical?.type === 'TIME')
    return (time) => new Date(Number(time) / PER_MILLISECOND[logical.unit]).toJSON().slice(11, -1);
  if (older === 'DATE') return (date) => (date as Date).toJSON().split('T')[0];
  const isLocal = type === 'INT96' || (logical?.type === 'TIMESTAMP' && !logical.isAdjustedToUTC);
  if (isLocal) return (date) => (date as Date).toJSON().slice(0, -1);
  // A float of 32 bits stands for the shortest number that rounds to it.
  const shortest = (value: number): number =>
    [7, 8].map((n) => +value.toPrecision(n)).find((near) => Math.fround(near) === value) ?? value;
  return type === 'FLOAT' ? (value) => shortest(value as number) : (value) => value;
}

async function sendGroups(blob: Blob, sink: Sink): Promise<void> {
  const file = { byteLength: blob.size, slice: (start: number, end?: number) => blob.slice(start, end).arrayBuffer() };
  const metadata = await parquetMetadataAsync(file);
  // What is left of row numbers in pandas says nothing of the rows.
  const isRowNumber = ({ name, type, logical_type: logical }: SchemaElement): boolean =>
    name === '__index_level_0__' && type === 'INT64' && !logical;
  const columns = parquetSchema(metadata).children.flatMap(({ element }) => (isRowNumber(element) ? [] : [element]));
  const pandasTypes = pandasTypesOf(metadata);
  const [names, converters, total] = [
    columns.map(({ name }) => name),
    columns.map((column) => converterOf(column, pandasTypes.get(column.name))),
    Number(metadata.num_rows),
  ];
  sink.core.call('openRecords', { rows: total, columns: names.length });
  // A struct has a column for each field, and none of its own.
  const nulls = columns.map((column) => (column.num_children && !column.converted_type ? {} : null));
  const sender = new RecordSender(sink);
  let done = 0;
  for (const group of metadata.row_groups) {
    let rows: unknown[][] = [];
    const span = { rowStart: done, rowEnd: done + Number(group.num_rows) };
    await parquetRead({ file, metadata, compressors, columns: names, ...span, onComplete: (all) => (rows = all) });
    for (const row of rows) {
      const values = row.map((value, i) => (value === null || value === undefined ? nulls[i] : converters[i](value)));
      done++;
      if (sender.sendRecord(names, values)) await sink.pause('reading', done, total);
    }
  }
  sender.flush();
}

export async function readParquet(file: Blob, sink: Sink): Promise<Table['source']> {
  await sendGroups(file, sink).catch((cause: unknown) => {
    if (cause instanceof HomegradError) throw cause;
    const message = `the Parquet file cannot be read (${(cause as Error).message}); copy it again, or export it as CSV`;
    throw new HomegradError('invalidFile', message, { cause });
  });
  return { format: 'parquet' };
}
