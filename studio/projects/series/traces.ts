// Turns rows and windows into what a chart draws. Dates are seconds since 1970, as the chart takes them.

import type { Column, SeriesTime, Table } from 'homegrad/data';
import { cellOf } from '../sheets/format.js';

const MOST_POINTS = 3000;
const DAY = 86_400;

export const columnOf = ({ columns }: Table, name: unknown): Column | undefined =>
  columns.find((column) => column.name === name);

/** The columns that a model or a set-up names as its `group`. */
export const columnsOf = (table: Table, names: unknown): Column[] =>
  [names].flat().flatMap((name) => columnOf(table, name) ?? []);

/** A time with no zone counts as UTC, as it does in a table, and a time of day as one of 1 January 1970. */
export function axisOf(time: SeriesTime): number {
  if (typeof time === 'number') return time;
  const dated = time[2] === ':' ? `1970-01-01T${time}` : time;
  return Date.parse(/T[\d:.]+$/.test(dated) ? `${dated}Z` : dated) / 1000;
}

/** The names of the recordings, in the order in which they first come. One with no name is ''. */
export const recordingsOf = (places: readonly { group?: string }[]): string[] => [
  ...new Set(places.map(({ group }) => group ?? '')),
];

export interface Recording {
  /** Positions in the table, in order of time. */
  rows: number[];
  x: number[];
}

/** A table's recordings by name. Rows with no time or no recording are left out, as in training. */
export function recordings(table: Table, time: Column | undefined, groups: Column[]): Map<string, Recording> {
  const stamps = new Float64Array(table.rows).map((_, row) => {
    if (!time) return row;
    return 'values' in time ? time.values[row] / (time.type === 'date' ? 1000 : 1) : Number(cellOf(time, row) ?? NaN);
  });
  const found = new Map<string, Recording>();
  stamps.forEach((stamp, row) => {
    const names = groups.map((group) => cellOf(group, row));
    if (names.includes(null) || Number.isNaN(stamp)) return;
    const recording = found.get(names.join(', ')) ?? { rows: [], x: [] };
    found.set(names.join(', '), recording);
    recording.rows.push(row);
  });
  for (const recording of found.values()) {
    recording.rows.sort((a, b) => stamps[a] - stamps[b]);
    recording.x = recording.rows.map((row, position) => (time ? stamps[row] : position + 1));
  }
  return found;
}

/** Positions among `count` values: all of them, or each stretch's least and greatest, so that no spike is lost. */
export function thinned(count: number, valueAt: (position: number) => number): number[] {
  if (count <= MOST_POINTS) return Array.from({ length: count }, (_, position) => position);
  const [kept, stretch] = [[] as number[], Math.ceil((2 * count) / MOST_POINTS)];
  for (let first = 0; first < count; first += stretch) {
    let [least, most] = [first, first];
    for (let i = first; i < Math.min(count, first + stretch); i++) {
      if (valueAt(i) < valueAt(least) || Number.isNaN(valueAt(least))) least = i;
      if (valueAt(i) > valueAt(most) || Number.isNaN(valueAt(most))) most = i;
    }
    kept.push(...new Set([Math.min(least, most), Math.max(least, most)]));
  }
  return kept;
}

/** The place on the axis that lies some steps after `x`. */
export function later(x: number, steps: number, { unit, step }: { unit: string; step: number }): number {
  if (unit === 'number') return x + steps * step;
  if (unit === 'millisecond') return x + (steps * step) / 1000;
  const date = new Date(x * 1000);
  if (unit === 'weekday') return x + DAY * (steps + 2 * Math.floor((date.getUTCDay() - 1 + steps) / 5));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + steps * step + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate())) / 1000;
}
