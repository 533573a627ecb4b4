// Reads a table's declared columns again, in their declared types.

import { sharedCore } from '../../base/core/shared.js';
import { findColumn } from '../columns/names.js';
import type { Table } from '../columns/types.js';
import type { PrepareTableOptions } from './learn-types.js';
import { readAs } from './read.js';

/** How to read a file whose columns are declared. */
export async function declaredSchema({ target, task, ignore, group, columns }: Partial<PrepareTableOptions>) {
  return (await sharedCore('pipeline')).call('declaredSchema', { target, task, ignore, group, columns });
}

/** The other columns stay, since they may say which rows belong together. */
export async function asDeclared(table: Table, options: PrepareTableOptions): Promise<Table> {
  const wanted = (await declaredSchema(options)).columns.filter(({ optional }) => !optional);
  const found = wanted.map(({ name }) => findColumn(table, name, 'columns'));
  const typed = await readAs({ ...table, columns: found }, { version: 1, columns: wanted }, { signal: options.signal });
  const again = new Map(found.map((column, i) => [column, { ...typed.columns[i], name: column.name }]));
  const lost = typed.warnings.filter(({ code }) => code === 'strayCells');
  return {
    ...table,
    columns: table.columns.map((column) => again.get(column) ?? column),
    warnings: [...table.warnings, ...lost.map((warning) => ({ ...warning, code: 'convertedColumn' }))],
  };
}
