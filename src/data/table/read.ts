// Reads a table. The readers themselves load on demand.

import { timed } from '../../base/stages.js';
import { tagOf } from '../../base/values.js';
import type { ReadTableOptions, Table, TableSchema, TableSource } from '../columns/types.js';
import { isTable } from '../dataset.js';

// Kept, since even a repeated import takes as long as reading a row.
let reader: typeof import('./read-source.js') | undefined;

/**
 * Reads CSV, TSV, xlsx, Parquet, ARFF, JSON or JSON Lines, or rows given as objects, and gives each column a type. Files
 * may be gzipped or zipped. Whatever was skipped or assumed is in the table's `warnings`.
 *
 * Rejects with `invalidFile` for a file that is damaged or ambiguous, with `invalidData` for one that does not fit the
 * `schema`, and with `tooLarge` past 1 GiB of text, 5 million rows, 20,000 columns or 100 million cells.
 *
 * @example
 * const table = await readTable(file, { types: { postcode: 'category' } });
 */
export async function readTable(source: TableSource, options: ReadTableOptions = {}): Promise<Table> {
  return timed('reading', async () => (reader ??= await import('./read-source.js')).readSource(source, options));
}

/** Later rows in the columns, types and units of a schema: a file, rows, one row, or a table that was read without it. */
export async function readAs(input: object, schema: TableSchema, options: ReadTableOptions = {}): Promise<Table> {
  if (isTable(input)) return (await import('./read-columns.js')).readAgain(input, { ...options, schema });
  return readTable((tagOf(input) === 'Object' ? [input] : input) as TableSource, { ...options, schema });
}
