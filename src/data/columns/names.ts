// Names of columns, which match whatever their case and spacing, and the schema that a model keeps.

import { HomegradError } from '../../base/errors.js';
import type { Column, Table, TableSchema } from './types.js';

const LISTED_NAMES = 20;

/** As the core's `foldName`, for the calls that cannot wait for the core to load. */
function foldName(name: string): string {
  const tidy = name
    .normalize()
    .trim()
    .replace(/^(-?\d+)[.,]0{1,2}$/, '$1');
  return tidy.toLowerCase().replace(/[\s_-]/g, '');
}

/** Makes a search among names: the exact one, or else the only one that differs in case, spaces or underscores. */
export function nameFinder(names: readonly string[]): (name: string) => number | undefined {
  const exact = new Map(names.map((name, i) => [name, i]));
  const near = new Map<string, number | undefined>();
  for (const [i, key] of names.map(foldName).entries()) near.set(key, near.has(key) ? undefined : i);
  return (name) => exact.get(name) ?? near.get(foldName(name));
}

export function listNames(names: readonly string[]): string {
  const listed = names.slice(0, LISTED_NAMES).map((name) => JSON.stringify(name));
  return listed.join(', ') + (names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : '');
}

export function unknownColumn(name: string, names: readonly string[], option: string): HomegradError {
  const problem = `the option ${option} names the column ${JSON.stringify(name)}`;
  return new HomegradError('invalidOption', `${problem}, but the table has ${listNames(names)}`);
}

/** The column that an option names. */
export function findColumn({ columns }: Pick<Table, 'columns'>, name: string, option: string): Column {
  const names = columns.map((column) => column.name);
  const column = typeof name === 'string' ? columns[nameFinder(names)(name) ?? -1] : undefined;
  if (!column) throw unknownColumn(name, names, option);
  return column;
}

/**
 * What `readTable` needs, as its option `schema`, to read later rows as it read these. It is plain JSON.
 * @param names The columns that later rows must have; by default, all.
 * @param optionalNames Those that they may have, such as a target.
 */
export function tableSchema(
  table: Table,
  names?: readonly string[],
  optionalNames: readonly string[] = [],
): TableSchema {
  const find = nameFinder(table.columns.map(({ name }) => name));
  const describe = (wanted: string): TableSchema['columns'][number] => {
    const column = table.columns[find(wanted) ?? -1] ?? findColumn(table, wanted, 'names');
    const { name, type } = column;
    const format = { ...column.format };
    // These are times of the table's own rows.
    delete format.offsets;
    return { name, type, format, ...(column.type === 'category' && { levels: column.levels }) };
  };
  const { missing, notMissing, matchCase } = table.source;
  const required = names ?? table.columns.map(({ name }) => name).filter((name) => !optionalNames.includes(name));
  return {
    version: 1,
    columns: [...required.map(describe), ...optionalNames.map((name) => ({ ...describe(name), optional: true }))],
    ...(missing && { missing }),
    ...(notMissing && { notMissing }),
    ...(matchCase && { matchCase }),
  };
}
