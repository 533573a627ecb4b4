// Cells and names as they are shown.

import { language } from '../../base/i18n.js';
import type { Column } from 'homegrad/data';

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

/** A cell as plain data. A missing one is null, and a date is ISO 8601 text. */
export function cellOf(column: Column, row: number): string | number | null {
  if ('codes' in column) return column.levels[column.codes[row]] ?? null;
  const value = column.values[row];
  if (Number.isNaN(value)) return null;
  return column.type === 'date' ? new Date(value).toISOString().replace('T00:00:00.000Z', '') : value;
}

/** `prices.csv.gz` gives `prices-predictions.csv`. */
export const answersName = (file: File): string => `${file.name.replace(/(\.\w{1,6}){1,2}$/, '')}-predictions.csv`;

export const optionsOf = (names: string[]): { value: string; label: string }[] =>
  names.map((name) => ({ value: name, label: name }));
