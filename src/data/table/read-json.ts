// Reads rows that are objects or arrays: given as they are, as JSON, or as JSON Lines.

import { HomegradError } from '../../base/errors.js';
import { tagOf } from '../../base/values.js';
import { type Sink, STORED_NUMBER, unmarked } from './read-sink.js';

/** One JSON value is parsed whole, which takes several times its size. */
const MAX_JSON_CHARACTERS = 128 * 2 ** 20;
const MAX_DEPTH = 8;
const CELLS_PER_PAUSE = 10_000;

type Members = Record<string, unknown>;

const isPlainObject = (value: unknown): value is Members => tagOf(value) === 'Object';
const isRow = (value: unknown): boolean => isPlainObject(value) || Array.isArray(value);

function cellOf(value: unknown): string {
  if (typeof value === 'string') return unmarked(value);
  if (typeof value === 'number' || typeof value === 'bigint')
    return Number.isNaN(value) ? '' : STORED_NUMBER + String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : value.toISOString();
  return typeof value === 'boolean' || (typeof value === 'object' && value !== null) ? JSON.stringify(value) : '';
}

/** Sends rows to the sink. Objects name their columns, with dots for nested ones; arrays are a sheet's rows. */
class RowSender {
  private readonly positions = new Map<string, number>();
  private areArrays: boolean | undefined;

  constructor(private readonly sink: Sink) {}

  /** Gives the number of cells. */
  send(row: unknown, place: string): number {
    if (this.areArrays === undefined) {
      this.areArrays = Array.isArray(row);
      this.sink.open(this.areArrays ? 'sheet' : 'records');
    }
    if (!isRow(row) || Array.isArray(row) !== this.areArrays) {
      const expected = this.areArrays
        ? 'an array of cells, as the first is'
        : 'an object with a member for each column';
      throw new HomegradError('invalidFile', `${place} ${this.sink.rows + 1} must be ${expected}`);
    }
    const cells = Array.isArray(row) ? row.map(cellOf) : this.fill([], row as Members, '', 0);
    this.sink.addRow(cells);
    return cells.length + 1;
  }

  private fill(cells: string[], members: Members, prefix: string, depth: number): string[] {
    for (const key of Object.keys(members)) {
      const [name, value] = [prefix + key.trim(), members[key]];
      if (isPlainObject(value) && depth < MAX_DEPTH) {
        this.fill(cells, value, `${name}.`, depth + 1);
        continue;
      }
      let position = this.positions.get(name);
      if (position === undefined) {
        this.positions.set(name, (position = this.positions.size));
        this.sink.addColumn(unmarked(name).replace(/\p{Surrogate}/gu, '\ufffd'));
      }
      cells[position] = cellOf(value);
    }
    return cells;
  }
}

export async function readRows(rows: readonly unknown[], sink: Sink): Promise<void> {
  if (rows.length === 0) throw new HomegradError('invalidFile', 'the table is empty');
  const sender = new RowSender(sink);
  let cells = 0;
  for (const [i, row] of rows.entries()) {
    cells += sender.send(row, 'row');
    if (cells < CELLS_PER_PAUSE) continue;
    cells = 0;
    await sink.pause('reading', i, rows.length);
  }
}

function parse(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    try {
      // Python writes these, though JSON has no such values.
      return JSON.parse(
        text.replace(/"(?:[^"\\]|\\.)*"|NaN|-?Infinity/g, (word) => (word.startsWith('"') ? word : `"${word}"`)),
      );
    } catch {
      throw new HomegradError('invalidFile', `${place} is not valid JSON: ${(cause as Error).message}`, { cause });
    }
  }
}

/** The rows in a document: a list, a list in an envelope, or one of the layouts that pandas writes. */
function rowsOf(value: unknown): readonly unknown[] {
  if (!isPlainObject(value)) return Array.isArray(value) ? value : [value];
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return [columns, ...(data as unknown[])];
  const entries = Object.entries(value);
  const lists = entries.filter(([, member]) => Array.isArray(member) && member.length > 0 && member.every(isRow));
  if (lists.length > 1) {
    const names = lists.map(([name]) => `"${name}"`).join(' and ');
    throw new HomegradError('invalidFile', `the JSON has several tables, ${names}; save one of them alone`);
  }
  if (lists[0]) return lists[0][1] as unknown[];
  if (entries.length === 0 || !entries.every(([, member]) => isRow(member))) return [value];

  const members = entries as [string, Members][];
  const keys = [...new Set(members.flatMap(([, member]) => Object.keys(member)))];
  if (!keys.every((key) => /^\d+$/.test(key)))
    return entries.length === 1 ? rowsOf(entries[0]?.[1]) : Object.values(value);
  return keys.map((key) => Object.fromEntries(members.map(([name, column]) => [name, column[key]])));
}

export async function readJson(pieces: AsyncIterable<string>, size: number, sink: Sink): Promise<void> {
  const check = (length: number): void => {
    if (length <= MAX_JSON_CHARACTERS) return;
    throw new HomegradError('tooLarge', 'the JSON is larger than 128 MiB; save it as JSON Lines or CSV, which stream');
  };
  check(size);
  let text = '';
  for await (const piece of pieces) check((text += piece).length);
  await readRows(rowsOf(parse(text, 'the file')), sink);
}

export async function readJsonLines(pieces: AsyncIterable<string>, sink: Sink): Promise<void> {
  const sender = new RowSender(sink);
  sink.open('records');
  let [rest, number] = ['', 0];
  const send = (line: string): void => {
    number++;
    if (line.trim()) sender.send(parse(line.trim(), `line ${number}`), 'row');
  };
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = rest + (lines[0] ?? '');
    rest = lines.pop() ?? '';
    if (rest.length > MAX_JSON_CHARACTERS)
      throw new HomegradError('tooLarge', `line ${number + 1} is longer than 128 MiB`);
    lines.forEach(send);
  }
  send(rest);
}
