// Describes a table for a person: what `homegrad inspect` prints.

import type {
  CodedColumn,
  Column,
  ColumnFormat,
  ColumnType,
  NumericColumn,
  Table,
  TableWarning,
} from '../columns/types.js';

const PREVIEW_ROWS = 10;
const TOP_LEVELS = 10;
const BINS = 16;
const DAY_MS = 86_400_000;

export interface ColumnSummary {
  name: string;
  type: ColumnType;
  missing: number;
  /** Null unless the column has numbers. */
  mean: number | null;
  /** The sample's standard deviation. */
  deviation?: number;
  /** What the numbers are in, if their cells said: `mm`, `$`, or `s` for a duration. */
  unit?: string;
  /** The numbers that were taken as missing. */
  sentinels?: { value: number; count: number }[];
  /** For dates and times of day, ISO 8601 text. */
  min?: number | string;
  max?: number | string;
  /** Counts in equal bins from `min` to `max`. */
  histogram?: number[];
  distinct?: number;
  /** The commonest categories. */
  top?: { value: string; count: number }[];
}

export interface TableSummary {
  rows: number;
  columns: ColumnSummary[];
  /** The first rows, as they were understood. */
  preview: (string | number | null)[][];
  warnings: TableWarning[];
  source: Table['source'];
}

function dateText(time: number, { timeOfDay }: ColumnFormat): string {
  const text = new Date(time).toISOString();
  if (!timeOfDay) return text.replace('T00:00:00.000Z', '');
  return time === DAY_MS ? '24:00' : text.slice(11, -1).replace(/(:00)?\.000$/, '');
}

/** A cell as plain data: a number, a label, a date as ISO 8601 text, or null if it is missing. */
export function cellAt(column: Column, row: number): string | number | null {
  if ('codes' in column) return column.codes[row] < 0 ? null : column.levels[column.codes[row]];
  const value = column.values[row];
  if (Number.isNaN(value)) return null;
  return column.type === 'date' ? dateText(value, column.format) : value;
}

function describeValues({ type, values, missing, format, sentinels }: NumericColumn): Partial<ColumnSummary> {
  const count = values.length - missing;
  if (count === 0) return {};
  let [sum, min, max, squares] = [0, Infinity, -Infinity, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += value;
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  const mean = sum / count;
  const histogram = new Array<number>(BINS).fill(0);
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    squares += (value - mean) ** 2;
    histogram[Math.min(BINS - 1, Math.floor((BINS * (value - min)) / (max - min)) || 0)]++;
  }
  if (type === 'date') return { min: dateText(min, format), max: dateText(max, format), histogram };
  const deviation = Math.sqrt(squares / Math.max(1, count - 1));
  const codes = sentinels && { sentinels: sentinels.map(({ value, rows }) => ({ value, count: rows.length })) };
  return { mean, deviation, min, max, histogram, ...(format.unit && { unit: format.unit }), ...codes };
}

function describeLevels({ type, codes, levels }: CodedColumn): Partial<ColumnSummary> {
  if (type !== 'category') return { distinct: levels.length };
  const counts = levels.map((value) => ({ value, count: 0 }));
  for (const code of codes) if (code >= 0) counts[code].count++;
  const present = counts.filter(({ count }) => count > 0);
  return { distinct: present.length, top: present.sort((a, b) => b.count - a.count).slice(0, TOP_LEVELS) };
}

/** Each column's type and summary, the first rows, and the warnings. The result is plain JSON. */
export function inspectTable({ rows, columns, warnings, source }: Table): TableSummary {
  return {
    rows,
    columns: columns.map((column) => ({
      name: column.name,
      type: column.type,
      missing: column.missing,
      mean: null,
      ...('values' in column ? describeValues(column) : describeLevels(column)),
    })),
    preview: Array.from({ length: Math.min(rows, PREVIEW_ROWS) }, (_, row) =>
      columns.map((column) => cellAt(column, row)),
    ),
    warnings,
    source,
  };
}
