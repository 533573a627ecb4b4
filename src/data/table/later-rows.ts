// Reads the rows that are given to a saved model.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import { asDataWarning } from '../columns/columns.js';
import { unknownColumn } from '../columns/names.js';
import type { CodedColumn, Table, TableSchema } from '../columns/types.js';
import { isTable } from '../dataset.js';
import * as rules from '../option-rules.js';
import type { DataWarning } from '../problem.js';
import type { TablePredictions, TableRows, TableUseOptions } from './learn-types.js';
import { readAs } from './read.js';

type Kept = TablePredictions['kept'];
export type Call = 'predict' | 'evaluate' | 'learn';

/**
 * The rows in the schema's columns and units. To `predict`, each row keeps its place, even an empty one. To the other
 * calls, the schema's last column is the target.
 */
export async function readRows(
  input: TableRows,
  schema: TableSchema,
  given: TableUseOptions,
  call: Call,
): Promise<{ table: Table; warnings: DataWarning[] }> {
  checkOptions(call, given, rules.tableUseOptions);
  const needsTarget = call !== 'predict';
  const columns = schema.columns.map((own) => ({ ...own, optional: true }));
  const options = { everyRow: !needsTarget, ...given, keep: undefined };
  const table = await readAs(input, { ...schema, columns }, options);
  if (table.rows === 0 && needsTarget) throw new HomegradError('invalidData', `${call}: there are no rows`);
  const told = isTable(input) ? input.warnings : [];
  const warnings = table.warnings.filter((warning) => !told.includes(warning)).map(asDataWarning);
  if (table.rows > 0) {
    const [wanted, { format, unread = [] }] = [columns.map(({ name }) => name), table.source];
    const gaps = new Map(table.columns.map(({ name, missing }) => [name, missing]));
    const presence = { wanted, needsTarget, missing: wanted.map((name) => gaps.get(name) ?? -1), unread };
    const hasKeys = ['rows', 'json', 'jsonl'].includes(format);
    warnings.push(...(await sharedCore('pipeline')).call('checkPresence', { ...presence, rows: table.rows, hasKeys }));
  }
  return { table, warnings };
}

/** The cells of some columns as they were written, which a second reading gives: for all `rows`, or by row number. */
export async function keptOf(
  input: TableRows,
  rows: number | Int32Array,
  { keep = [], ...options }: TableUseOptions,
): Promise<Kept> {
  const columns = keep.map((name) => ({ name, type: 'text' as const, format: { verbatim: true }, optional: true }));
  const table = await readAs(input, { version: 1, columns }, { everyRow: true, ...options });
  const positions = new Map(typeof rows === 'number' ? [] : Array.from(table.sourceRows, (row, i) => [row, i]));
  const isWhole = table.rows === (typeof rows === 'number' ? rows : positions.size);
  const cellsOf = (name: string): (string | null)[] => {
    const column = table.columns.find((own) => own.name === name) as CodedColumn | undefined;
    const codes =
      typeof rows === 'number' ? column?.codes : rows.map((row) => column?.codes[positions.get(row) ?? -1] ?? -1);
    if (column && isWhole) return Array.from(codes ?? [], (code) => column.levels[code] ?? null);
    if (rows === 0 || table.rows === 0) return [];
    if (!column) throw unknownColumn(name, table.source.unread ?? [], 'keep');
    const problem = `the option keep names ${JSON.stringify(name)}, which is in another part of the file than the model's columns`;
    throw new HomegradError('invalidData', `${problem}; choose one with the option sheet or the option header`);
  };
  return Object.fromEntries(keep.map((name) => [name, cellsOf(name)]));
}
