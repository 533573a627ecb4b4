// What is settled about a table before any split: its target, its usable columns and what a split must respect.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import type { SplitPlan } from '../score.js';
import { breather, type Work } from '../work.js';
import { asDataWarning, asNumbers, evenSample, isCoded, quoted, take } from '../columns/columns.js';
import { copiesIn } from './copies.js';
import { type Grouping, groupNumbers, groupsFor, identifiersOf, identifierWarning, repeats } from './groups.js';
import type { CrossValidateOptions, PrepareTableOptions } from './learn-types.js';
import { findColumn } from '../columns/names.js';
import { answeredRows, readTarget, type Target, withTarget } from './target.js';
import type { Column, Table } from '../columns/types.js';

/** The rows that the search for a leak looks at. */
const LEAK_SAMPLE = 2000;

export interface TableAnalysis {
  core: CoreModule<'tables'>;
  table: Table;
  target: Target;
  /** Those that may become inputs. */
  columns: Column[];
  /** Those with a target. */
  rows: Int32Array;
  /** For each row of the table. */
  groups: Int32Array | undefined;
  times: Float64Array | undefined;
  options: PrepareTableOptions;
  warnings: DataWarning[];
}

export const isTable = (value: unknown): value is Table =>
  Array.isArray((value as Partial<Table> | null)?.columns) && (value as Table).sourceRows instanceof Int32Array;

function timesOf(table: Table, column: Column, rows: Int32Array): Float64Array {
  const place = `the time column ${quoted(column.name)}`;
  if (isCoded(column)) {
    throw new HomegradError('invalidData', `${place} was read as ${column.type}; give it the type date or number`);
  }
  const row = rows.find((candidate) => Number.isNaN(column.values[candidate]));
  if (row === undefined) return column.values;
  throw new HomegradError(
    'invalidData',
    `${place} is empty in row ${table.sourceRows[row]}; fill it in or remove the row`,
  );
}

/** A split by time was asked for, and it cannot keep groups too. */
function byTime(table: Table, taken: Column[]): Grouping {
  const warnings = identifiersOf(table, taken).map((column) =>
    identifierWarning(column, repeats(column) ? 'time' : 'distinct'),
  );
  return { column: undefined, kept: [], warnings };
}

async function findLeaks({ core, target, columns, rows }: TableAnalysis, work: Work): Promise<DataWarning[]> {
  const breathe = breather(work);
  const sample = evenSample(rows, LEAK_SAMPLE);
  const answers = new Float64Array(take(target.answers, sample));
  const warnings: DataWarning[] = [];
  for (const column of columns) {
    await breathe();
    const values = new Float64Array(take(isCoded(column) ? column.codes : column.values, sample));
    const request = { isCategory: isCoded(column), isClasses: target.labels !== undefined };
    if (!core.call('givesAway', { ...request, column: values, target: answers })) continue;
    const message = `column ${quoted(column.name)} alone all but gives ${quoted(target.name)} away; if it is not known before the answer is, ignore it, or the score will flatter the model`;
    warnings.push({ code: 'leakingColumn', subject: column.name, message });
  }
  return warnings;
}

export async function analyzeTable(given: Table, options: PrepareTableOptions, caller: string): Promise<TableAnalysis> {
  if (!isTable(given)) throw new HomegradError('invalidOption', `${caller}: expected what readTable resolves with`);
  const core = await loadCore('tables');

  const warnings: DataWarning[] = [];
  const table = withTarget(given, options.target, warnings);
  const targetColumn = findColumn(table, options.target, 'target');
  const [group, time] = (['group', 'time'] as const).map((option) =>
    typeof options[option] === 'string' ? findColumn(table, options[option], option) : undefined,
  );
  const ignored = (options.ignore ?? []).map((name) => findColumn(table, name, 'ignore'));
  const unused = new Set([group, ...ignored].filter((column) => column !== targetColumn).map((column) => column?.name));
  const read = table.warnings.filter(({ code, column }) => code !== 'idColumn' && (!column || !unused.has(column)));
  warnings.push(...read.map(asDataWarning));

  const rows = answeredRows(table, targetColumn, warnings);
  const target = readTarget(core, targetColumn, { task: options.task, rows: rows.length }, warnings);
  const others = table.columns.filter((column) => column !== targetColumn && !unused.has(column.name));
  for (const { name } of others.filter(({ type }) => type === 'text')) {
    const message = `column ${quoted(name)} is free text, which the model does not use; if it holds labels, give it the type category`;
    warnings.push({ code: 'unusedColumn', subject: name, message });
  }
  const columns = others.filter(({ type }) => type !== 'text' && type !== 'id');
  const least = caller === 'crossValidate' ? ((options as CrossValidateOptions).folds ?? 5) : undefined;
  const grouping =
    time && !group
      ? byTime(table, [targetColumn, time])
      : await groupsFor(table, { group, targetColumn, least, copies: await copiesIn(columns, table.rows, options) });
  warnings.push(...grouping.warnings);
  const [groups, times] = [
    grouping.column && groupNumbers(grouping.column),
    time && timesOf(table, asNumbers(time), rows),
  ];
  const analysis = { core, table, target, columns, rows, groups, times, options, warnings };
  warnings.push(...(await findLeaks(analysis, options)));
  return analysis;
}

/** For splitting some of the table's rows. The split gives positions among them. */
export function planFor({ target, groups, times, options }: TableAnalysis, rows: Int32Array): SplitPlan {
  return {
    rows: rows.length,
    seed: options.seed,
    classes: target.labels && take(target.answers, rows),
    groups: groups && take(groups, rows),
    times: times && take(times, rows),
  };
}
