// The column to predict, and the task that follows from it.

import type { DataWarning } from '../problem.js';
import { quoted } from '../columns/columns.js';
import { settleLevels } from './read-levels.js';
import { findColumn } from '../columns/names.js';
import type { CodedColumn, Table } from '../columns/types.js';

/** To name an identifier that repeats as the target is to ask for it: it becomes a category, with a warning. */
export function withTarget(table: Table, target: string, warnings: DataWarning[]): Table {
  const column = findColumn(table, target, 'target');
  if (column.type !== 'id' || 2 * column.levels.length > table.rows - column.missing) return table;
  const category: CodedColumn = { ...column, type: 'category', missing: 0, codes: column.codes.slice() };
  settleLevels(category, { missing: [], known: [], matchCase: table.source.matchCase ?? false }, []);
  const message = `the target ${quoted(column.name)} identifies people or things, and the model keeps its values as the names of its classes; whoever has the model can read them`;
  warnings.push({ code: 'idTarget', subject: column.name, message });
  return { ...table, columns: table.columns.map((other) => (other === column ? category : other)) };
}
