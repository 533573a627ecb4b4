// Hands a COCO file or a table of points to core/data/keypoints/annotations.h.

import type { CoreModule, ReplyOf } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { bytesOf, startOf } from '../../base/source.js';
import type { Column } from '../columns/types.js';
import type { ReadKeypointsOptions } from './types.js';

const MAX_FILE_BYTES = 2 ** 25;
/** What a table of points always looks like, so no cause for a warning. */
const USUAL = /^(constant|empty|id)Column$/;

type Parsed = ReplyOf<'data', 'readCoco'>;

/** A picture's `width` and `height` are 0 unless the file states them. `points` is x and y for each joint, NaN if masked. */
export interface Annotations extends Omit<Parsed, 'crowded'> {
  warnings: DataWarning[];
}

/** A warning about several files, which names the first few. */
export function warnOf(code: string, names: readonly string[], what: string): DataWarning[] {
  if (names.length === 0) return [];
  const more = names.length > 5 ? ` and ${names.length - 5} more` : '';
  return [{ code, subject: names[0], message: `${what}: ${names.slice(0, 5).join(', ')}${more}` }];
}

function withWarnings({ crowded, ...annotations }: Parsed): Annotations {
  const what = 'of several subjects, only the one with the most visible joints is used in';
  return { ...annotations, warnings: warnOf('severalSubjects', crowded, what) };
}

function cellOf(column: Column, row: number): string | number | undefined {
  if (!('values' in column)) return column.levels[column.codes[row]];
  return Number.isFinite(column.values[row]) ? column.values[row] : undefined;
}

async function readPointTable(
  core: CoreModule<'data'>,
  file: Blob,
  options: ReadKeypointsOptions,
): Promise<Annotations> {
  const { readTable } = await import('../table/read.js');
  const { columns, rows, sourceRows, warnings } = await readTable(file, {
    decimal: options.decimal,
    signal: options.signal,
  });
  const parsed = core.call('readPointTable', {
    header: columns.map(({ name }) => name),
    rows: Array.from({ length: rows }, (_, row) => columns.map((column) => cellOf(column, row))),
    lines: [...sourceRows],
  });
  const doubts = warnings.filter(({ code }) => !USUAL.test(code));
  return {
    ...withWarnings(parsed),
    warnings: doubts.map(({ code, column, message }) => ({ code, subject: column, message })),
  };
}

export async function readAnnotations(
  core: CoreModule<'data'>,
  file: Blob,
  options: ReadKeypointsOptions,
): Promise<Annotations> {
  if (file.size > MAX_FILE_BYTES)
    throw new HomegradError('tooLarge', 'it is past the limit of 32 MiB; use a part of it');
  const start = await startOf(file);
  const decoder = new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[start[0]] ?? 'utf-8');
  if (!decoder.decode(start).trimStart().startsWith('{')) return readPointTable(core, file, options);
  const text = new TextEncoder().encode(decoder.decode(await bytesOf(file)));
  return withWarnings(core.call('readCoco', { text, category: options.category }));
}
