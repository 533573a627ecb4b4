// Tables on the command line: the flags that say how to read one, and the text that describes it.

import { openAsBlob } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';

import {
  type ColumnSummary,
  type ColumnType,
  readTable,
  type ReadTableOptions,
  type Table,
  type TableSummary,
} from '../data/index.js';
import { readTableOptions } from '../data/option-rules.js';
import { HomegradError } from '../index.js';
import type { Flag } from './command.js';
import { optionFlag } from './flags.js';
import { count, printable } from './terminal.js';

const TYPES = readTableOptions.fields.types.item.choices;

function flag<T>(
  placeholder: string,
  help: string,
  read: (text: string) => T | undefined,
  expected = placeholder,
): Flag<T | undefined> {
  return { help, fallback: undefined, value: { placeholder, expected, read } };
}

/** A column's name may hold commas, so a pair ends at its type. */
function readTypes(text: string): Record<string, ColumnType> | undefined {
  const pairs = [...text.matchAll(new RegExp(`(.+?)=(${TYPES.join('|')})(?:,|$)`, 'gy'))];
  if (pairs.map(([pair]) => pair).join('') !== text) return undefined;
  return Object.fromEntries(pairs.map(([, name, type]) => [name.trim(), type as ColumnType]));
}

/** Each is the option of `readTable` with the same name. */
export const tableFlags: Record<string, Flag<unknown>> = {
  types: flag(
    'NAME=TYPE,...',
    `overrule the types of columns: ${TYPES.join(', ')}`,
    readTypes,
    `NAME=TYPE pairs with the types ${TYPES.join(', ')}`,
  ),
  header: optionFlag('ReadTableOptions.header', 'the row that names the columns, or "none"', 'ROW'),
  sheet: optionFlag('ReadTableOptions.sheet', "a workbook's sheet, by name or number", 'NAME'),
  separator: flag('TEXT', 'what stands between cells; "tab" for a tab', (text) =>
    text === 'tab' || text === '\\t' ? '\t' : text,
  ),
  encoding: optionFlag('ReadTableOptions.encoding', "the text's encoding, such as windows-1250", 'NAME'),
  decimal: optionFlag('ReadTableOptions.decimal', 'the decimal mark'),
  'date-order': optionFlag('ReadTableOptions.dateOrder', 'whether 01/02/2024 has the day or the month first'),
  'first-year': optionFlag('ReadTableOptions.firstYear', 'the earliest year that two digits can mean', 'YEAR'),
  percent: optionFlag('ReadTableOptions.percent', 'whether 12% is 0.12 or 12'),
  missing: optionFlag('ReadTableOptions.missing', 'more spellings of a missing value'),
  'not-missing': optionFlag('ReadTableOptions.notMissing', 'spellings such as NA that are real values'),
  'long-rows': optionFlag('ReadTableOptions.longRows', 'what to do with a row that has too many cells'),
  'match-case': optionFlag('ReadTableOptions.matchCase', 'keep categories apart that differ only in letter case'),
  'keep-footer': optionFlag('ReadTableOptions.keepFooter', 'keep last rows that look like totals or notes'),
};

export function isTablePath(path: string): boolean {
  return /\.(csv|tsv|tab|txt|dat|data|json|jsonl|ndjson|xlsx|xlsm|xls|xlsb|ods|parquet)(\.gz|\.zip)?$/i.test(path);
}

/** The options of `readTable` that the flags give. */
export function tableOptions(flags: Readonly<Record<string, unknown>>): ReadTableOptions {
  const given = Object.keys(tableFlags).filter(
    (name) => flags[name] !== tableFlags[name].fallback && flags[name] !== undefined,
  );
  return Object.fromEntries(
    given.map((name) => [name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()), flags[name]]),
  );
}

/** Words a message of the library for the command line: "the option dateOrder" is --date-order. */
export function withFlagNames(message: string): string {
  return message.replace(/the option (\w+)/g, (_, name: string) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`);
}

/** A file is read a piece at a time, and a pipe whole. */
export async function openTableFile(path: string): Promise<Blob | Uint8Array> {
  const stats = await stat(path);
  return stats.isFile() ? openAsBlob(path) : readFile(path);
}

export async function readTableFile(
  path: string,
  flags: Readonly<Record<string, unknown>>,
  extra: ReadTableOptions = {},
): Promise<Table> {
  try {
    const table = await readTable(await openTableFile(path), { ...tableOptions(flags), ...extra });
    for (const warning of table.warnings) warning.message = withFlagNames(warning.message);
    return table;
  } catch (cause) {
    throw cause instanceof HomegradError
      ? new HomegradError(cause.code, withFlagNames(cause.message), { cause })
      : cause;
  }
}

function summaryOf({ mean, deviation, min, max, distinct, top }: ColumnSummary): string {
  const show = (value: number | string = 0): string =>
    typeof value === 'string' ? value : String(Number(value.toPrecision(6)));
  if (top) {
    const listed = top.slice(0, 4).map(({ value, count: times }) => `${value.slice(0, 24)} (${times})`);
    return listed.join(', ') + ((distinct ?? 0) > listed.length ? ` and ${(distinct ?? 0) - listed.length} more` : '');
  }
  if (distinct !== undefined) return count(distinct, 'distinct value');
  if (min === undefined) return '';
  return `${show(min)} to ${show(max)}${mean === null ? '' : `, mean ${show(mean)}, deviation ${show(deviation)}`}`;
}

/** The columns, one to a line. The warnings are the caller's to show. */
export function formatTableReport({ rows, columns, source }: TableSummary): string {
  const lines = [
    ['column', 'type', 'missing', 'values'],
    ...columns.map((column) => [column.name, column.type, String(column.missing), summaryOf(column)].map(printable)),
  ];
  const [name, type, missing] = [0, 1, 2].map((i) => Math.max(...lines.map((line) => line[i].length)));
  const sheet = source.sheet === undefined ? '' : `, in the sheet "${printable(source.sheet)}"`;
  return [
    `${count(rows, 'row')} and ${count(columns.length, 'column')}${sheet}`,
    '',
    ...lines.map(([a, b, c, d]) => `${a.padEnd(name)}  ${b.padEnd(type)}  ${c.padStart(missing)}  ${d}`.trimEnd()),
  ].join('\n');
}
