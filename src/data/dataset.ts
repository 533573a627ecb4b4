// Puts a table into an instance of the core, where commands find it as their `data::Dataset`.

import { loadCore } from '../base/core/load.js';
import type { CoreModule, RequestOf } from '../base/core/module.js';
import { HomegradError } from '../index.js';
import { asDataWarning } from './columns/columns.js';
import type { Table } from './columns/types.js';
import { pause, type Work } from './work.js';

export type Pipeline = CoreModule<'pipeline'>;
/** The modules that can hold a Dataset. */
type Holder = 'pipeline' | 'series';
type Columns = Pick<Table, 'columns' | 'sourceRows'> & Partial<Table>;

/** A memory never shrinks, so an instance that has held more cells than this is not kept. */
const SMALL_TABLE = 2 ** 18;

const encoder = new TextEncoder();
const idle: { [Name in Holder]?: CoreModule<Name> } = {};

export const isTable = (value: unknown): value is Table =>
  Array.isArray((value as Partial<Table> | null)?.columns) && (value as Table).sourceRows instanceof Int32Array;

export function checkTable(caller: string, table: Table): void {
  if (isTable(table)) return;
  throw new HomegradError('invalidOption', `${caller}: expected a table; read the file or the rows with readTable`);
}

/** The reader's own options, and what it had to say. */
export function readingOf({ source, warnings }: Table): RequestOf<'pipeline', 'startPreparation'>['reading'] {
  const { missing, notMissing, matchCase } = source;
  return { missing, notMissing, matchCase, warnings: warnings.map(asDataWarning) };
}

function packed(texts: readonly string[]): { levels: Uint8Array; ends: Int32Array } {
  // A UTF-16 unit takes at most three bytes.
  const bytes = new Uint8Array(3 * texts.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  const ends = Int32Array.from(texts, (text) => (end += encoder.encodeInto(text, bytes.subarray(end)).written));
  return { levels: bytes.subarray(0, end), ends };
}

/** Replaces an instance's Dataset with the table. */
export async function putTable(core: CoreModule<Holder>, table: Columns, work: Work = {}): Promise<void> {
  core.call('startDataset', {
    sourceRows: table.sourceRows,
    columns: table.columns.length,
    files: table.source?.files,
  });
  for (const column of table.columns) {
    await pause(work.signal);
    const { name, type, format } = column;
    const cells = 'codes' in column ? { codes: column.codes, ...packed(column.levels) } : { values: column.values };
    core.call('addColumn', { name, type, format, ...cells });
  }
}

/**
 * Lends `use` an instance that holds the table, and that nothing else touches until `use` has settled. Small tables
 * take turns in one instance, so a single row costs no new memory. Its other states may be an earlier borrower's.
 */
export async function withDataset<Name extends Holder, T>(
  name: Name,
  table: Columns,
  work: Work,
  use: (core: CoreModule<Name>) => T | Promise<T>,
): Promise<T> {
  const spares: { [Key in Name]?: CoreModule<Key> } = idle;
  const isSmall = table.sourceRows.length * table.columns.length <= SMALL_TABLE;
  const spare = isSmall ? spares[name] : undefined;
  if (spare) spares[name] = undefined;
  const core = spare ?? (await loadCore(name));
  await putTable(core, table, work);
  const result = await use(core);
  if (isSmall) spares[name] = core;
  return result;
}
