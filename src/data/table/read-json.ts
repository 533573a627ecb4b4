// Reads rows that are objects or arrays: given as they are, as JSON, or as JSON Lines.

import { HomegradError } from '../../base/errors.js';
import type { Table } from '../columns/types.js';
import { stepsOf } from './read-recordings.js';
import { isPlainObject, type Members, RecordSender } from './read-records.js';
import type { Sink } from './read-sink.js';

/** One JSON value is parsed whole, which takes several times its size. */
const MAX_JSON_CHARACTERS = 128 * 2 ** 20;

export interface JsonReader {
  add(text: string): void;
  finish(): Promise<void> | void;
}

const isRow = (value: unknown): boolean => isPlainObject(value) || Array.isArray(value);

/** Takes rows that are all objects or all arrays. `send` gives whether it is a time to pause. */
function rowSender(sink: Sink): { send: (row: unknown) => boolean; flush: () => void } {
  const sender = new RecordSender(sink);
  let [count, areArrays] = [0, false];
  sink.core.call('openRecords', {});
  const send = (row: unknown): boolean => {
    if (count++ === 0 && (areArrays = Array.isArray(row))) sink.core.call('openRecords', { areArrays });
    if (areArrays && Array.isArray(row)) return sender.sendArray(row);
    if (!areArrays && isPlainObject(row)) return sender.sendRecord(Object.keys(row), Object.values(row));
    const expected = areArrays ? 'an array of cells, as the first is' : 'an object with a member for each column';
    throw new HomegradError('invalidFile', `row ${count} must be ${expected}`);
  };
  return { send, flush: () => sender.flush() };
}

export async function readRows(rows: readonly unknown[], sink: Sink): Promise<Table['source']> {
  const { send, flush } = rowSender(sink);
  for (const [i, row] of rows.entries()) if (send(row)) await sink.pause('reading', i, rows.length);
  flush();
  return { format: 'rows' };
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
  // An envelope may be a pair too: a page's details, and then its rows.
  const [details, page] = Array.isArray(value) && value.length === 2 ? (value as unknown[]) : [];
  if (isPlainObject(details) && Array.isArray(page)) return page;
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

function checkLength(length: number, what: string): void {
  if (length <= MAX_JSON_CHARACTERS) return;
  throw new HomegradError('tooLarge', `${what} is larger than 128 MiB; save it as JSON Lines or CSV, which stream`);
}

export function jsonReader(size: number, sink: Sink): JsonReader {
  checkLength(size, 'the JSON');
  let text = '';
  return {
    add: (piece) => checkLength((text += piece).length, 'the JSON'),
    async finish() {
      const rows = rowsOf(parse(text, 'the file'));
      await readRows(stepsOf(rows, sink) ?? rows, sink);
    },
  };
}

export function jsonLinesReader(sink: Sink): JsonReader {
  const { send, flush } = rowSender(sink);
  let [rest, number] = ['', 0];
  const add = (piece: string): void => {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) if (++number && line.trim()) send(parse(line.trim(), `line ${number}`));
    checkLength(rest.length, `line ${number + 1}`);
  };
  const finish = (): void => {
    add('\n');
    flush();
  };
  return { add, finish };
}
