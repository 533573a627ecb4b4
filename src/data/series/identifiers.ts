// The part that identifier columns play in a series: they tell recordings apart, and say which belong together.

import type { DataWarning } from '../problem.js';
import { groupNumbers, groupsFor, identifiersOf, identifierWarning, repeats } from '../table/groups.js';
import type { CodedColumn, Column, Table } from '../columns/types.js';
import { asCodes, timeColumn } from './fields.js';
import type { Series } from './series.js';
import type { SeriesPlan, TimelineOptions } from './types.js';

/** The mean rows of a recording: where recordings share their times, and where they follow one another. */
const LEAST_ROWS = { together: 5, inTurn: 50 };

const runsIn = ({ codes }: CodedColumn): number => codes.filter((code, row) => code !== codes[row - 1]).length;

/** The options, with the finest identifier that marks recordings as the `group` if none is named. */
export function withGroup<T extends TimelineOptions>(table: Table, options: T, target?: Column): T {
  if (options.group !== undefined) return options;
  const time = timeColumn(table, options.time);
  const candidates = identifiersOf(table, [target])
    .filter(({ name, missing, levels }) => name !== time?.name && missing === 0 && levels.length > 1)
    .sort((a, b) => b.levels.length - a.levels.length);
  const marksRecordings = (column: CodedColumn): boolean => {
    const rows = table.rows / column.levels.length;
    if (rows >= LEAST_ROWS.inTurn && runsIn(column) === column.levels.length) return true;
    // A step averages a log of events into one series, whoever caused them.
    if (rows < LEAST_ROWS.together || !time || options.step !== undefined) return false;
    const own = new Set(Array.from(time.values, (value, row) => `${value} ${column.codes[row]}`));
    return new Set(time.values).size < 0.75 * table.rows && own.size > 0.9 * table.rows;
  };
  return { ...options, group: candidates.find(marksRecordings)?.name };
}

export interface Subjects {
  /** For each step, a number that it shares with all steps of the same person or thing. */
  groups: Int32Array;
  /** Whether identifiers made them. */
  areIdentified: boolean;
  /** A sentence for each identifier, once the split is known. */
  describe(split: SeriesPlan['split']): DataWarning[];
}

/** Recordings that share an identifier, such as one person's sessions, are one group. */
export async function subjectsOf(table: Table, series: Series, target: Column): Promise<Subjects> {
  const [time, group] = [series.time, series.group].map((name) => table.columns.find((column) => column.name === name));
  const identifiers = identifiersOf(table, [target, time]);
  const inputs = time ? [time] : [];
  const joined = group && (await groupsFor(table, { group, targetColumn: target, inputs, least: 2 }));
  let { groups } = series;
  if (group && joined?.column) {
    const [numbers, ofRecording] = [groupNumbers(joined.column), new Int32Array(series.groupNames?.length ?? 0)];
    asCodes(group).codes.forEach((code, row) => code >= 0 && (ofRecording[code] = numbers[row]));
    groups = groups.map((code) => ofRecording[code]);
  }
  return {
    groups,
    areIdentified: identifiers.some((column) => joined?.kept.includes(column.name)),
    describe: (split) =>
      identifiers.map((column) => {
        if (!repeats(column)) return identifierWarning(column, 'distinct');
        if (split !== 'group') return identifierWarning(column, 'time');
        return identifierWarning(column, joined?.kept.includes(column.name) ? 'kept' : 'mixed');
      }),
  };
}
