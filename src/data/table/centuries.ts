// A table that was read without a model's schema chose its own centuries. This gives it the model's.

import { nameFinder } from '../columns/names.js';
import { readTable } from './read.js';
import type { NumericColumn, Table, TableSchema } from '../columns/types.js';

/** The year that each of 00 to 99 stands for in a schema's column. */
async function yearsUnder(wanted: TableSchema['columns'][number]): Promise<number[]> {
  const rows = Array.from({ length: 100 }, (_, year) => ({ [wanted.name]: `1 Jan ${String(year).padStart(2, '0')}` }));
  const { columns } = await readTable(rows, { schema: { version: 1, columns: [wanted] } });
  return Array.from((columns[0] as NumericColumn).values, (time) => new Date(time).getUTCFullYear());
}

export async function withCenturiesOf(schema: TableSchema, table: Table): Promise<Table> {
  const find = nameFinder(table.columns.map(({ name }) => name));
  const columns = [...table.columns];
  for (const wanted of schema.columns) {
    const position = find(wanted.name);
    if (position === undefined || wanted.type !== 'date' || wanted.format.years === null) continue;
    const column = columns[position];
    if (column.type !== 'date' || !column.format.shortYears) continue;
    const years = await yearsUnder(wanted);
    const values = column.values.map((time) => {
      const date = new Date(time);
      return date.setUTCFullYear(years[date.getUTCFullYear() % 100]);
    });
    columns[position] = { ...column, values };
  }
  return { ...table, columns };
}
