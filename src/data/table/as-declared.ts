// Reads some columns of a table again: declared ones in their declared types, and a target of dates as classes.

import { sharedCore } from '../../base/core/shared.js';
import { findColumn, nameFinder } from '../columns/names.js';
import type { Column, Table } from '../columns/types.js';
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

/** A target that has a few dates, such as the hours of meals, has them as its classes. */
export async function withDatesAsClasses(table: Table, target: string | undefined): Promise<Table> {
  const at = target === undefined ? undefined : nameFinder(table.columns.map(({ name }) => name))(target);
  const column = table.columns[at ?? -1] as Column | undefined;
  if (at === undefined || column?.type !== 'date' || !column.spellings) return table;
  const classes = { name: column.name, type: 'category' as const, format: {}, levels: column.spellings };
  const { columns } = await readAs({ ...table, columns: [column] }, { version: 1, columns: [classes] });
  return { ...table, columns: table.columns.with(at, columns[0]) };
}
