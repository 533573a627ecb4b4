// Lays out JSON records that hold recordings, as gesture and sensor apps save them, with a row for each step.

import { isPlainObject } from './read-records.js';
import type { Sink } from './read-sink.js';

type Member<T> = [name: string, value: T];
interface Recording {
  facts: Member<unknown>[];
  channels: Member<unknown[]>[];
}

const [LEAST_STEPS, MAX_DEPTH] = [8, 8];
/** With more members than this beside it, a lone list of numbers is one cell of a table, such as an embedding. */
const MOST_FACTS = 3;

const isNumber = (value: unknown): boolean => typeof value === 'number' || value === null;
const isList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;

/** The channels in a list of values, of rows of numbers, or of flat objects that are mostly numbers. */
function channelsIn(name: string, list: unknown[]): Member<unknown[]>[] {
  const [first] = list;
  if (list.length < LEAST_STEPS) return [];
  if (!list.some((item) => item instanceof Object)) return [[name, list]];
  const cells = typeof first === 'object' && first ? Object.values(first) : [];
  if (cells.some((cell) => cell instanceof Object) || 2 * cells.filter(isNumber).length <= cells.length) return [];
  return Object.keys(first as object).map((key) => [
    Array.isArray(first) ? `${name}${Number(key) + 1}` : key,
    list.map((step) => (step as Record<string, unknown> | null)?.[key]),
  ]);
}

/** A record's own recording, or those of the records in its one list. The innermost of a name counts. */
function recordingsIn(record: unknown, outer: Member<unknown>[], depth: number): Recording[] {
  if (!isPlainObject(record) || depth > MAX_DEPTH) return [];
  const members = Object.entries(record).flatMap((each) => (isPlainObject(each[1]) ? Object.entries(each[1]) : [each]));
  const facts = [...outer, ...members.filter(([, value]) => !(value instanceof Object))];
  const lists = members.filter((member): member is Member<unknown[]> => isList(member[1]));
  const channels = lists.flatMap(([name, list]) => channelsIn(name, list));
  if (channels.some(([, list]) => list.every(isNumber))) return [{ facts, channels }];
  return lists.length === 1 ? lists[0][1].flatMap((item) => recordingsIn(item, facts, depth + 1)) : [];
}

/** The steps of all recordings as rows, or nothing if these are ordinary records. */
export function stepsOf(records: readonly unknown[], sink: Sink): object[] | undefined {
  const [first] = records.slice(0, 20).flatMap((record) => recordingsIn(record, [], 0)) as Partial<Recording[]>;
  if (!first || (first.channels.length < 2 && first.facts.length > MOST_FACTS)) return undefined;
  const names = first.channels.map(([name]) => name);
  const known = sink.options.schema?.columns;
  if (known && !known.some(({ name, type }) => type === 'number' && names.includes(name))) return undefined;
  const found = records.map((record) => recordingsIn(record, [], 0));
  const recordings = found.flat();
  const isEven = ({ channels }: Recording): boolean =>
    channels.every(([, list]) => list.length === channels[0][1].length);
  if (2 * found.filter(isList).length < records.length || !recordings.every(isEven)) return undefined;

  const lacking = found.flatMap((own, i) => (own.length > 0 ? [] : [i + 1]));
  const message =
    `the JSON holds ${recordings.length > 1 ? `${recordings.length} recordings` : 'a recording'} of ${names.join(', ')}, so each step is a row. As a ` +
    `series, its group is "recording" and its time is "step"` +
    (lacking.length > 0
      ? `. Skipped for having no recording: ${lacking.length} records, from record ${lacking[0]}`
      : '');
  sink.warnings.push({ code: 'recordings', message });
  return recordings.flatMap(({ facts, channels }, i) =>
    channels[0][1].map((_, step) => {
      const values = channels.map(([name, list]): Member<unknown> => [name, list[step]]);
      return { ...Object.fromEntries([...facts, ...values]), recording: `recording ${i + 1}`, step };
    }),
  );
}
