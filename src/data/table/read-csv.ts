// Reads text with separators. The core splits plain lines, and Papa Parse takes quotes in quotes and quoted line breaks.

import Papa from 'papaparse';

import { HomegradError } from '../../base/errors.js';
import { type Sink, unmarked } from './read-sink.js';

/** On a tie the earlier wins, since commas also stand inside numbers. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;
const LONGEST_ROW = 1 << 24;

function tokenize(text: string, delimiter: string, more: Papa.ParseConfig = {}): Papa.ParseResult<string[]> {
  return new Papa.Parser({ delimiter, newline: '\n', ...more }).parse(text, 0, true) as Papa.ParseResult<string[]>;
}

/** People type spaces before a quoted cell, and line columns up with runs of them. */
function tidy(text: string, separator: string): string {
  if (separator === ' ') {
    return text.replace(/"[^"]*"|[ \t]+/g, (run) => (run.startsWith('"') ? run : '\t')).replace(/^\t|\t$/gm, '');
  }
  if (!text.includes(' "')) return text;
  const escaped = separator.replace(/[^\w]/g, '\\$&');
  return text.replace(new RegExp(`(^|${escaped}) +"(?!")`, 'gm'), '$1"');
}

const delimiterOf = (separator: string): string => (separator === ' ' ? '\t' : separator);

/** The share of rows that have the most common number of cells, if that is more than one. */
function regularity(sample: string, separator: string): number {
  const { data, errors } = tokenize(tidy(sample, separator), delimiterOf(separator), { preview: SAMPLE_ROWS });
  const rows = data.filter((row) => row.length > 1 || row[0]?.trim());
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const faulty = new Set(errors.flatMap(({ row = 0 }) => (row < data.length ? [row] : []))).size;
  return (Math.max(0, ...counts.values()) - faulty / 2) / Math.max(1, rows.length);
}

function findSeparator(sample: string): string {
  const [first = '', ...rest] = sample.split('\n', SAMPLE_ROWS).filter((line) => line.trim());
  // One column of numbers with decimal commas.
  const isOneColumn = !/[,;\t|]/.test(first) && rest.every((line) => /^-?[\d.]+(,\d+)?$/.test(line));
  if (isOneColumn && rest.some((line) => line.includes(','))) return ';';
  const scores = SEPARATORS.map((separator) => regularity(sample, separator));
  const best = Math.max(...scores);
  if (best < 0.5 && /(^| )-?[\d.]+( |$)/.test(rest.at(-1) ?? '') && regularity(sample, ' ') > 0.9) return ' ';
  return best > 0 ? (SEPARATORS[scores.indexOf(best)] ?? ',') : ',';
}

function unclosedQuote(row: number): HomegradError {
  const cure = 'close it, and write a quote inside a quoted cell twice';
  return new HomegradError('invalidFile', `row ${row} has a quote that does not close at the end of its cell; ${cure}`);
}

/** Sends the whole rows at the start of `text`, and gives the rest. */
function sendRows(text: string, separator: string, sink: Sink): string {
  const end = text.lastIndexOf('\n') + 1;
  const tidied = tidy(unmarked(text.slice(0, end)), separator);
  const delimiter = delimiterOf(separator);
  const lines = /^[\t -~]$/.test(delimiter) ? sink.addLines(tidied, delimiter) : tidied;
  const { data, errors, meta } = tokenize(lines, delimiter);
  for (const { row = 0 } of errors) {
    const [cells, number] = [data[row], sink.rows + row + 1];
    // A stray quote that ran on has swallowed other rows.
    if (cells?.some((cell) => cell.includes('\n'))) throw unclosedQuote(number);
    if (!cells || sink.warnings.some(({ code }) => code === 'strayQuote')) continue;
    sink.warnings.push({
      code: 'strayQuote',
      row: number,
      message: `row ${number}: a lone quote in a quoted cell is kept`,
    });
  }
  for (const cells of data) sink.addRow(cells);
  return lines.slice(meta.cursor) + text.slice(end);
}

/** Gives the separator. */
export async function readCsv(pieces: AsyncIterable<string>, sink: Sink): Promise<string | undefined> {
  sink.open('text');
  let { separator } = sink.options;
  let rest: string | undefined;
  for await (let text of pieces) {
    if (rest === undefined) {
      const start = text.slice(0, 1024);
      // Fixed-width exports pad with zeros, but have no other control characters.
      if (start.includes('\0') && /[^\P{Cc}\0\t\n]/u.test(start)) {
        throw new HomegradError('invalidFile', 'the file is not text; give CSV, TSV, xlsx, JSON or JSON Lines');
      }
      // Excel's hint stays as a row, so that the rows below keep their numbers.
      separator ??= /^"?sep=([^"\n])"?\n/i.exec(text)?.[1];
      text = text.replace(/^"?sep=[^"\n]"?\n/i, '\n');
    }
    separator ??= findSeparator(`${text.slice(0, 1 << 17)}\n`);
    rest = sendRows((rest ?? '') + text, separator, sink);
    if (rest.length <= LONGEST_ROW) continue;
    if (rest.includes('\n')) throw unclosedQuote(sink.rows + 1);
    throw new HomegradError('tooLarge', `row ${sink.rows + 1} is longer than 16 MiB; check that the file is a table`);
  }
  // Old DOS programs end a file with Ctrl-Z.
  const last = rest?.replace('\x1a', '');
  if (last && separator && sendRows(`${last}\n`, separator, sink)) throw unclosedQuote(sink.rows + 1);
  return separator;
}
