// Makes a table's columns what a model or a declaration expects, however they were read.

import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { asCoded, asNumbers, isCoded, quoted, rowsText } from '../columns/columns.js';
import { foldLabel, listNames } from '../columns/names.js';
import { readTable } from './read.js';
import type { CellOptions, CodedColumn, Column, NumericColumn, Table, TableSchema } from '../columns/types.js';

type Wanted = Omit<TableSchema['columns'][number], 'format'>;

/** A column as the model's schema would have it, even if the table was read without that. */
export function conformed(
  table: Pick<Table, 'rows' | 'columns'>,
  position: number | undefined,
  wanted: Wanted,
  matchCase = false,
): Column {
  if (position === undefined) {
    const names = listNames(table.columns.map(({ name }) => name));
    throw new HomegradError(
      'invalidData',
      `the model needs the column ${quoted(wanted.name)}, but the table has ${names}`,
    );
  }
  const column = table.columns[position];
  if (wanted.type !== 'number' && wanted.type !== 'date') {
    const coded = asCoded(column);
    const fold = matchCase ? (level: string): string => level : foldLabel;
    const spellings = new Map(wanted.levels?.map((level) => [fold(level), level]));
    return { ...coded, levels: coded.levels.map((level) => spellings.get(fold(level)) ?? level) };
  }
  const typed = asNumbers(column);
  if (typed.type === wanted.type) return typed;
  if (column.missing === table.rows) {
    const { name, missing, format } = column;
    return { name, missing, format, type: wanted.type, values: new Float64Array(table.rows).fill(Number.NaN) };
  }
  const message = `column ${quoted(column.name)} was read as ${column.type}, and the model expects ${wanted.type}; pass the file itself, or give the column that type`;
  throw new HomegradError('invalidData', message);
}

export function emptyColumn(name: string, rows: number): Column {
  return { name, type: 'number', missing: rows, format: {}, values: new Float64Array(rows).fill(Number.NaN) };
}

/** Reads words again as numbers or dates. Those that are neither become missing. */
async function reread(column: CodedColumn, type: NumericColumn['type'], cells: CellOptions): Promise<NumericColumn> {
  const { name, codes, levels } = column;
  const { decimal, dateOrder, firstYear, percent } = cells;
  // The second column keeps a row whose only cell is missing.
  const rows = levels.map((level) => ({ [name]: level, [`${name} again`]: 1 }));
  const options = { decimal, dateOrder, firstYear, percent, types: { [name]: type } };
  const read = rows.length > 0 ? ((await readTable(rows, options)).columns[0] as NumericColumn).values : [];
  const values = Float64Array.from(codes, (code) => (code < 0 ? Number.NaN : read[code]));
  return { name, type, format: {}, values, missing: values.filter(Number.isNaN).length };
}

/** Like `conformed`, but it converts what it can, and warns of the cells that are lost. */
export async function converted(
  column: Column,
  wanted: Wanted,
  cells: CellOptions,
  warnings: DataWarning[],
): Promise<Column> {
  const { name } = column;
  const rows = (isCoded(column) ? column.codes : column.values).length;
  const warn = (what: string): number =>
    warnings.push({ code: 'convertedColumn', subject: name, message: `column ${quoted(name)} ${what}` });
  let typed = column;
  if (wanted.type === 'number' || wanted.type === 'date') {
    if (isCoded(column)) typed = await reread(column, wanted.type, cells);
    else if (column.type !== wanted.type) typed = emptyColumn(name, rows);
    const lost = typed.missing - column.missing;
    if (lost > 0) warn(`must be a ${wanted.type}, and is read as missing in the ${rowsText(lost)} where it is not`);
  } else if (!isCoded(column) && (column.format.strays || column.type === 'date')) {
    warn(`must be a category, but was read as a ${column.type}, which lost its spellings; give it the type category`);
  }
  return conformed({ rows, columns: [typed] }, 0, wanted);
}
