// Small things to do with a table's columns.

import type { DataWarning } from '../problem.js';
import type { CodedColumn, Column, TableWarning } from './types.js';

export const isCoded = (column: Column): column is CodedColumn => 'codes' in column;

export const asDataWarning = ({ code, column, message }: TableWarning): DataWarning =>
  column === undefined ? { code, message } : { code, subject: column, message };

/** The entries at `rows`, in `into` or in a new array. */
export function take<T extends Int32Array | Float64Array>(values: T, rows: Int32Array, into?: T): T {
  const taken =
    into ?? ((values instanceof Int32Array ? new Int32Array(rows.length) : new Float64Array(rows.length)) as T);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** At most `most` of the rows, from all along the list. The golden ratio keeps them out of step with any cycle. */
export function evenSample(rows: Int32Array, most: number): Int32Array {
  if (rows.length <= most) return rows;
  const start = (i: number): number => Math.floor((i * rows.length) / most);
  return new Int32Array(most).map(
    (_, i) => rows[start(i) + Math.floor(((i * 0.6180339887) % 1) * (start(i + 1) - start(i)))],
  );
}

export function allRows(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}
