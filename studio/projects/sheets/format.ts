// Cells and names as they are shown.

import type { Model } from 'homegrad';
import { formatDuration, formatNumber, language } from '../../base/i18n.js';
import type { ColumnFormat, TableSchema } from 'homegrad/data';

const formats = new Map<string, Intl.NumberFormat>();

/** About four significant digits, and every digit before the point. */
export function figure(value: number | null): string {
  if (value === null || Number.isNaN(value)) return '–';
  const isLarge = Math.abs(value) >= 1000;
  const key = `${language.value} ${isLarge}`;
  const options = isLarge ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  const format = formats.get(key) ?? new Intl.NumberFormat(language.value, options);
  formats.set(key, format);
  return format.format(value);
}

/** 2968 seconds are `49:28`, and 4000 are `1:06:40`. Under ten minutes, tenths are kept. */
export function clockText(seconds: number, withHours = Math.abs(seconds) >= 3599.5): string {
  const tenths = Math.abs(seconds) < 600 ? Math.round(10 * Math.abs(seconds)) : 10 * Math.round(Math.abs(seconds));
  const [hours, minutes, rest] = [Math.floor(tenths / 36_000), Math.floor(tenths / 600), (tenths % 600) / 10];
  const padded = (part: number): string => (part < 10 ? `0${part}` : String(part));
  const parts = withHours ? [hours, padded(minutes % 60), padded(rest)] : [minutes, padded(rest)];
  return (seconds < 0 ? '-' : '') + parts.join(':');
}

/** Whether the file wrote the column's numbers as a clock does. They are held as seconds. */
export const isDuration = (format?: ColumnFormat): boolean =>
  /^s(\/|$)/.test(format?.unit ?? '') && Boolean(format?.notation?.includes(':'));

/** A number as its column has it: a duration, a percentage, money, or with a unit. */
export function quantity(value: number, format: ColumnFormat = {}, digits = figure): string {
  const { unit, percent, notation } = format;
  if (!Number.isFinite(value)) return digits(value);
  if (unit && isDuration(format)) return clockText(value, notation === 'm:ss' ? undefined : true) + unit.slice(1);
  if (percent) return `${digits(percent === 'divide' ? 100 * value : value)}%`;
  if (!unit) return digits(value);
  return /\p{Sc}$/u.test(unit)
    ? `${value < 0 ? '-' : ''}${unit}${digits(Math.abs(value))}`
    : `${digits(value)} ${unit}`;
}

/** An error, in the units of the column that is predicted. */
export const errorIn =
  (format: ColumnFormat | undefined) =>
  (value: number): string =>
    isDuration(format) ? formatDuration(value) + (format?.unit?.slice(1) ?? '') : quantity(value, format, formatNumber);

/** What the file's own clock showed at an instant, in ISO 8601 with no zone. */
export function localTime(instant: number, { offset = 0, offsets }: ColumnFormat = {}): string {
  const minutes = offsets?.findLast(([from]) => from <= instant)?.[1] ?? offset;
  return new Date(instant + 60_000 * minutes).toISOString().slice(0, -1);
}

/** How a column of the model's own file was written. */
export const formatOf = ({ preprocessing }: Model, column: string): ColumnFormat | undefined =>
  (preprocessing?.['schema'] as TableSchema).columns.find(({ name }) => name === column)?.format;

/** `prices.csv.gz` gives `prices-predictions.csv`. */
export const answersName = (file: File): string => `${file.name.replace(/(\.\w{1,6}){1,2}$/, '')}-predictions.csv`;

export const optionsOf = (names: string[]): { value: string; label: string }[] =>
  names.map((name) => ({ value: name, label: name }));
