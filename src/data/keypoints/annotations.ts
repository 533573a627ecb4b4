// Hands a COCO file or a table of points to core/data/keypoints/annotations.h.

import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { bytesOf, startOf } from '../../base/source.js';
import type { Column } from '../columns/types.js';
import type { ReadKeypointsOptions } from './types.js';

const MAX_FILE_BYTES = 2 ** 25;
/** What a table of points always looks like, so no cause for a warning. */
const USUAL = /^(constant|empty|id)Column$/;

export interface Annotations {
  joints: string[];
  skeleton: [number, number][];
  /** `width` and `height` are 0 unless the file states them. `points` is x and y for each joint, NaN if masked. */
  pictures: { file: string; width: number; height: number; points: Float32Array }[];
  warnings: DataWarning[];
}

/** A warning about several files, which names the first few. */
export function warnOf(code: string, names: readonly string[], what: string): DataWarning[] {
  if (names.length === 0) return [];
  const more = names.length > 5 ? ` and ${names.length - 5} more` : '';
  return [{ code, subject: names[0], message: `${what}: ${names.slice(0, 5).join(', ')}${more}` }];
}

function parse(core: CoreModule, command: string, request: object, bytes: Uint8Array[] = []): Annotations {
  const { value, blobs } = core.call<Annotations & { crowded: string[] }>(command, request, bytes);
  return {
    joints: value.joints,
    skeleton: value.skeleton,
    pictures: value.pictures.map((picture, i) => ({ ...picture, points: new Float32Array(blobs[i].buffer) })),
    warnings: warnOf(
      'severalSubjects',
      value.crowded,
      'of several subjects, only the one with the most visible joints is used in',
    ),
  };
}

function cellOf(column: Column, row: number): string | number | undefined {
  return 'values' in column ? column.values[row] : column.levels[column.codes[row]];
}

async function readPointTable(core: CoreModule, file: Blob, options: ReadKeypointsOptions): Promise<Annotations> {
  const { readTable } = await import('../table/read.js');
  const { columns, rows, sourceRows, warnings } = await readTable(file, {
    decimal: options.decimal,
    signal: options.signal,
  });
  const annotations = parse(core, 'readTable', {
    header: columns.map(({ name }) => name),
    rows: Array.from({ length: rows }, (_, row) => columns.map((column) => cellOf(column, row))),
    lines: [...sourceRows],
  });
  const doubts = warnings.filter(({ code }) => !USUAL.test(code));
  return { ...annotations, warnings: doubts.map(({ code, column, message }) => ({ code, subject: column, message })) };
}

export async function readAnnotations(
  core: CoreModule,
  file: Blob,
  options: ReadKeypointsOptions,
): Promise<Annotations> {
  if (file.size > MAX_FILE_BYTES)
    throw new HomegradError('tooLarge', 'it is past the limit of 32 MiB; use a part of it');
  const start = await startOf(file);
  const decoder = new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[start[0]] ?? 'utf-8');
  if (!decoder.decode(start).trimStart().startsWith('{')) return readPointTable(core, file, options);
  const text = new TextEncoder().encode(decoder.decode(await bytesOf(file)));
  return parse(core, 'readCoco', { category: options.category }, [text]);
}
