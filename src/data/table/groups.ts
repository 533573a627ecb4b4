// Which rows of a table belong to one person or thing, and so stay on one side of every split.

import { loadCore } from '../../base/core/load.js';
import type { DataWarning } from '../problem.js';
import { asCoded, quoted } from '../columns/columns.js';
import { foldName } from '../columns/names.js';
import type { CodedColumn, Column, Table } from '../columns/types.js';

export interface GroupOptions {
  /** The column that the user named. */
  group?: Column | undefined;
  /** The target. It makes no groups, and its classes must be left on both sides. */
  targetColumn?: Column | undefined;
  /** Columns that the user asked to learn from. */
  inputs?: readonly Column[];
  /** What `copiesIn` gives. Copies of a row stay together too. */
  copies?: CodedColumn | undefined;
  /** The fewest groups that joining a second column may leave. Default: 3. */
  least?: number;
  /** Only one column makes groups. Privacy's accounting needs that, or one row could move others. */
  single?: boolean;
}

export interface Grouping {
  /** Each row's group, or -1 for a row with no identifier. It is absent if no identifier repeats. */
  column: CodedColumn | undefined;
  /** The names of the columns whose rows the groups keep together. */
  kept: string[];
  /** A sentence for each identifier column. None holds a value. */
  warnings: DataWarning[];
}

/** What becomes of an identifier's rows in a split. */
const FATES = {
  distinct: '',
  kept: ', and the rows of each stay on one side of every split',
  mixed: '; too little would be left to split if the rows of each stayed on one side, so the score may be too good',
  single: '; with declared columns only one column makes groups, so the rows of each may be on both sides of the split',
  time: '; the split goes by time, so the score is for later rows of the same ones, and not for new ones',
};

export function identifierWarning({ name }: Column, fate: keyof typeof FATES): DataWarning {
  const what = `identifies people or things, so the model neither learns from it nor keeps its values${FATES[fate]}`;
  const cure = 'to learn from it, make it a category or a number with the option types';
  return { code: 'idColumn', subject: name, message: `column ${quoted(name)} ${what}; ${cure}` };
}

/** The id columns that play no other part. */
export function identifiersOf(table: Table, taken: readonly (Column | undefined)[]): CodedColumn[] {
  return table.columns.filter((column): column is CodedColumn => column.type === 'id' && !taken.includes(column));
}

export const repeats = ({ levels, missing, codes }: CodedColumn): boolean => levels.length + missing < codes.length;

/** An id keeps its spellings, but Ann@example.org is ann@example.org, and (555) 0100 is 555-0100. */
function folded(column: CodedColumn): CodedColumn {
  const known = new Map<string, number>();
  const recode = column.levels.map((level) => {
    const key = foldName(level.normalize('NFKC')).replace(/[.()+]/g, '');
    return known.get(key) ?? known.set(key, known.size).size - 1;
  });
  return { ...column, levels: [...known.keys()], codes: column.codes.map((code) => (code < 0 ? -1 : recode[code])) };
}

/** Names each group by its least value in the first column that has one, which no sorting of the file changes. */
function groupColumn(firsts: Int32Array, columns: CodedColumn[]): CodedColumn {
  const names = new Map<number, string>();
  for (const { codes, levels } of columns) {
    const own = new Map<number, string>();
    firsts.forEach((first, row) => {
      if (codes[row] < 0 || names.has(first)) return;
      const [level, least = level] = [levels[codes[row]], own.get(first)];
      own.set(first, level < least ? level : least);
    });
    for (const [first, level] of own) names.set(first, level);
  }
  const positions = new Map([...names.keys()].map((first, code) => [first, code]));
  const codes = firsts.map((first) => positions.get(first) ?? -1);
  const missing = codes.filter((code) => code < 0).length;
  return { name: columns[0].name, type: 'id', format: {}, missing, codes, levels: [...names.values()] };
}

/** A number from 0 for each row. A row with no group is a group of its own. */
export function groupNumbers({ codes, levels }: CodedColumn): Int32Array {
  let next = levels.length;
  return codes.map((code) => (code < 0 ? next++ : code));
}

/** Joins the named group and the identifiers whose values repeat: rows that share a value in any are one group. */
export async function groupsFor(table: Table, options: GroupOptions = {}): Promise<Grouping> {
  const { group, targetColumn, copies, inputs = [], least = 3, single = false } = options;
  const identifiers = identifiersOf(table, [group, targetColumn, ...inputs]).map(folded);
  const repeatsOf = ({ levels, missing }: CodedColumn): number => table.rows - missing - levels.length;
  // The finest comes first, so that patients are kept apart even where their doctors cannot be.
  const repeated = identifiers
    .filter(repeats)
    .sort((a, b) => (single ? repeatsOf(b) - repeatsOf(a) : b.levels.length - a.levels.length));
  const given = group && asCoded(group);
  const columns = [given, ...repeated, copies].filter((one) => one !== undefined);
  let kept = columns;
  let column = given;
  if (repeated.length > 0 || copies) {
    const classes = targetColumn?.type === 'category' ? targetColumn.codes : new Int32Array();
    const request = { isFirstGiven: given !== undefined, least, isSingle: single };
    const codes = columns.map((one) => one.codes);
    const { firsts, areKept } = (await loadCore('data')).call('joinGroups', { ...request, classes, columns: codes });
    kept = columns.filter((_, i) => areKept[i]);
    column = single ? kept.at(0) : kept.at(0) && groupColumn(firsts, kept);
  }
  const failure = single && column ? 'single' : 'mixed';
  const warnings = identifiers.map((one) =>
    identifierWarning(one, repeated.includes(one) ? (kept.includes(one) ? 'kept' : failure) : 'distinct'),
  );
  return { column, kept: kept.map(({ name }) => name), warnings };
}
