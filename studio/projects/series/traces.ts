// Turns rows and windows into what a chart draws. Dates are seconds on the file's own clock, as the chart takes them.

import type { Column, SeriesPlace, SeriesTime, SeriesTrace, SeriesTraces, Table } from 'homegrad/data';

const MOST_POINTS = 3000;
const DAY = 86_400;

export const columnOf = ({ columns }: Table, name: unknown): Column | undefined =>
  columns.find((column) => column.name === name);

/** What the file's clock shows, whatever its zone. A time of day counts as one of 1 January 1970. */
export function axisOf(time: SeriesTime): number {
  if (typeof time === 'number') return time;
  const dated = time[2] === ':' ? `1970-01-01T${time}` : time;
  return Date.parse(dated.replace(/(T[\d:.]+).*/, '$1Z')) / 1000;
}

type Axis = SeriesTraces['axis'];

/** A chart's `time`. */
export const timeOf = (axis: Axis): boolean | 'clock' => (axis === 'timeOfDay' ? 'clock' : axis === 'date');

/** The library's times as places on a chart, which must not run back when the clocks do. */
export function along(times: Iterable<number>, axis: Axis): number[] {
  let latest = -Infinity;
  return Array.from(times, (time) => (latest = Math.max(latest, axis === 'number' ? time : time / 1000)));
}

/** A point for each of a recording's steps, with its last row. Rows that share a step give their mean. */
export function pointsOf(
  { rows, times }: SeriesTrace,
  values: Float64Array,
): { time: number; row: number; y: number }[] {
  const points = [];
  for (let i = 0, sum = 0, count = 0; i < rows.length; i++) {
    if (!Number.isNaN(values[rows[i]])) [sum, count] = [sum + values[rows[i]], count + 1];
    if (times[i + 1] === times[i]) continue;
    points.push({ time: times[i], row: rows[i], y: sum / count });
    sum = count = 0;
  }
  return points;
}

/** A time of day on the first day that puts it after `x`. */
export const nextAfter = (x: number, timeOfDay: number): number =>
  timeOfDay + DAY * (Math.floor((x - timeOfDay) / DAY) + 1);

type Named = Pick<SeriesPlace, 'group' | 'recording'>;

/** A recording's name: its group, and its number if the time starts again. The only one has ''. */
export const nameOf = ({ group, recording }: Named): string =>
  [group ?? [], recording ? `#${recording}` : []].flat().join(' ');

/** The names of the recordings, in the order in which they first come. */
export const recordingsOf = (places: readonly Named[]): string[] => [...new Set(places.map(nameOf))];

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

/** The place that lies some steps after `x`, for a report of the first release, which lacks the times that it forecasts. */
export function later(x: number, steps: number, { unit, step }: { unit: string; step: number }): number {
  if (unit === 'number') return x + steps * step;
  if (unit === 'millisecond') return x + (steps * step) / 1000;
  const date = new Date(x * 1000);
  if (unit === 'weekday') return x + DAY * (steps + 2 * Math.floor((date.getUTCDay() - 1 + steps) / 5));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + steps * step + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate())) / 1000;
}
