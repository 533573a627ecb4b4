// A table as it was read when the first budgets were registered, which is how they know it. That reader took fewer
// cells for numbers and dates, and only UTF and Windows-1252. These rules describe stored hashes, so they never change.

import type { CodedColumn, Column, Table } from '../../data/columns/types.js';
import { isTable } from '../../data/dataset.js';
import { readAs } from '../../data/table/read.js';
import { onlyTableIn, readSiteTable } from '../sites/survey/read.js';
import type { SiteData, SiteOptions } from '../sites/types.js';

const CURRENCY =
  /(?:us|r|a|c|ca|au|nz|hk)\$|[\p{Sc}元円]|zł|kč|(?:kr|rs|fr)\.?|usd|eur|gbp|jpy|cny|chf|cad|aud|nzd|inr|brl|mxn|sek|nok|dkk|pln|czk|huf|zar|krw/u;
const NUMBER = /^[-+−–(\s]*[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?[-−%)\s]*$/;
const CLOCK = /^([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d+))?$/;
const DATE_WORDS =
  /\(.*\)|(?:jan|febr)uary|march|april|june|july|august|(?:septem|octo|novem|decem)ber|sept|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?<=\d)(?:st|nd|rd|th|t|z)|[ap]m|utc|gmt/g;
/** Such as 1,234, which may have decimals or thousands. */
const EITHER_MARK = /^\D*[1-9]\d{0,2},\d{3}\D*$/;

function wasNumber(cell: string): boolean {
  return NUMBER.test(cell.normalize('NFKC').replace(CURRENCY, '')) && !/\p{Sc}\+/u.test(cell);
}

/** A day, a month with its full year or a clock, in figures and English. */
function wasDate(cell: string): boolean {
  return !/\p{L}/u.test(cell.replace(DATE_WORDS, '')) && /\d{4}|\d:\d|\d\D+\d/.test(cell);
}

function clockOf(cell: string): number {
  const [, hours, minutes, seconds = '0', fraction = '0'] = CLOCK.exec(cell) ?? [];
  return Math.round(1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(`${seconds}.${fraction}`)));
}

/** A column had values if all its cells had one, but for a slip or a tenth. Otherwise it had its words. */
function asFirstRead(column: Column, written: CodedColumn): Column {
  if (!('values' in column)) return written;
  const { type, values, format } = column;
  const cells = written.levels.map((level) => level.toLowerCase());
  const hasClocks = cells.some((cell) => CLOCK.test(cell));
  // Digits that are now dates or seconds were plain numbers, which hash as their words do.
  if (!hasClocks && (format.notation ?? (format.timeOfDay && !cells.some((cell) => cell.includes(':')))))
    return written;
  const isClock = hasClocks && type === 'number' && format.notation !== undefined;
  const clocks = isClock ? cells.map(clockOf) : undefined;
  const wasRead = clocks?.map((time) => time >= 0) ?? cells.map(type === 'date' ? wasDate : wasNumber);
  const first = values.map((value, row) =>
    wasRead[written.codes[row]] ? (clocks?.[written.codes[row]] ?? value) : NaN,
  );
  const countOf = (all: Float64Array): number => all.reduce((count, value) => count + Number(!Number.isNaN(value)), 0);
  const present = countOf(values);
  return present - countOf(first) <= Math.max(1, present / 10) ? { ...column, values: first } : written;
}

/** The ways in which the table may have been read. `undefined` stands for a refusal. */
export async function firstReadingsOf(data: SiteData, options: SiteOptions): Promise<(Table | undefined)[]> {
  let table = await readSiteTable(data, options);
  const isGuessed = !isTable(data) && table.warnings.some(({ code }) => code === 'guessedEncoding');
  const reading = isGuessed ? { ...options, encoding: 'windows-1252' } : options;
  if (isGuessed) table = await readSiteTable(data, reading);
  const words = table.columns.map(({ name }) => ({ name, type: 'text' as const, format: {} }));
  const written = await readAs(onlyTableIn(data), { version: 1, columns: words, matchCase: true }, reading);
  const cells = written.columns as CodedColumn[];
  const columns = table.columns.map((column, i) => asFirstRead(column, cells[i]));
  const readings: (Table | undefined)[] = [{ ...table, columns }];

  // A workbook that spelled its booleans out had only FALSE.
  const falsified = (column: Column): Column =>
    'levels' in column && column.levels.includes('TRUE')
      ? { ...column, levels: column.levels.map(() => 'FALSE') }
      : column;
  if (table.source.format === 'xlsx') readings.push({ ...table, columns: columns.map(falsified) });
  // Semicolons did not settle a decimal mark.
  const commas = cells.filter((_, i) => table.columns[i].format.decimal === ',');
  const marked = commas.flatMap(({ levels }) => levels.filter((level) => level.includes(',')));
  if (marked.length > 0 && marked.every((cell) => EITHER_MARK.test(cell))) readings.push(undefined);
  return readings;
}
