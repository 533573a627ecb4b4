// The column to predict, and the task that follows from it.

import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { allRows, isCoded, quoted, rowsText } from '../columns/columns.js';
import type { PrepareTableOptions } from './learn-types.js';
import { settleLevels } from './read-levels.js';
import { findColumn } from '../columns/names.js';
import type { CodedColumn, Column, Table } from '../columns/types.js';

const MAX_CLASSES = 1024;
/** A class is rare below this many rows, or below this part of an even share. */
const RARE = { rows: 10, share: 0.05, mostNamed: 10 };

/** `answers` has an entry for each row of the table: a position in `labels`, or a value. */
export type Target = { name: string } & (
  { labels: string[]; answers: Int32Array } | { labels: undefined; answers: Float64Array }
);

/** To name an identifier that repeats as the target is to ask for it: it becomes a category, with a warning. */
export function withTarget(table: Table, target: string, warnings: DataWarning[]): Table {
  const column = findColumn(table, target, 'target');
  if (column.type !== 'id' || 2 * column.levels.length > table.rows - column.missing) return table;
  const category: CodedColumn = { ...column, type: 'category', missing: 0, codes: column.codes.slice() };
  settleLevels(category, { missing: [], known: [], matchCase: table.source.matchCase ?? false }, []);
  const message = `the target ${quoted(column.name)} identifies people or things, and the model keeps its values as the names of its classes; whoever has the model can read them`;
  warnings.push({ code: 'idTarget', subject: column.name, message });
  return { ...table, columns: table.columns.map((other) => (other === column ? category : other)) };
}

/** The rows that have a value in the column, and a warning about the rest. */
export function answeredRows(table: Table, column: Column, warnings: DataWarning[]): Int32Array {
  const isAnswered = (row: number): boolean =>
    isCoded(column) ? column.codes[row] >= 0 : !Number.isNaN(column.values[row]);
  const all = allRows(table.rows);
  const rows = column.missing === 0 ? all : all.filter(isAnswered);
  if (rows.length === 0) throw new HomegradError('invalidData', `the target ${quoted(column.name)} has no values`);
  if (rows.length < table.rows) {
    const first = table.sourceRows[all.findIndex((row) => !isAnswered(row))];
    const message = `the target ${quoted(column.name)} is missing in ${rowsText(table.rows - rows.length)}, first in row ${first}; such rows are left out`;
    warnings.push({ code: 'missingTarget', subject: column.name, message });
  }
  return rows;
}

function rareClasses(labels: string[], answers: Int32Array, rows: number): DataWarning[] {
  const counts = new Int32Array(labels.length);
  for (const code of answers) if (code >= 0) counts[code]++;
  const rare = labels
    .map((label, code) => ({ label, count: counts[code] }))
    .filter(({ count }) => count < Math.max(RARE.rows, (RARE.share * rows) / labels.length));
  const warnings: DataWarning[] = rare.slice(0, RARE.mostNamed).map(({ label, count }) => ({
    code: 'rareClass',
    subject: label,
    message: `class ${quoted(label)} has only ${count} of ${rowsText(rows)}; its figures are unsure, and accuracy hides its mistakes, so look at the balanced accuracy`,
  }));
  const rest = rare.slice(RARE.mostNamed).map(({ label }) => quoted(label));
  if (rest.length > 0) warnings.push({ code: 'rareClass', message: `also rare: ${rest.join(', ')}` });
  return warnings;
}

export function readTarget(
  core: CoreModule<'tables'>,
  column: Column,
  { task, rows }: { task: PrepareTableOptions['task']; rows: number },
  warnings: DataWarning[],
): Target {
  const { name, type } = column;
  const refuse = (problem: string): HomegradError =>
    new HomegradError('invalidData', `the target ${quoted(name)} ${problem}`);
  const tooMany = `has more than ${MAX_CLASSES} different values, which is too many for classes`;
  const classes = (labels: string[], answers: Int32Array): Target => {
    if (labels.length > MAX_CLASSES) throw refuse(tooMany);
    if (labels.length < 2) throw refuse(`is always ${quoted(labels[0])}, so there is nothing to learn`);
    warnings.push(...rareClasses(labels, answers, rows));
    return { name, labels, answers };
  };

  if (type === 'date') throw refuse('holds dates; predict a number instead, such as the days until then');
  if (isCoded(column)) {
    if (task === 'regression') {
      throw refuse(
        `holds labels such as ${quoted(column.levels[0])}, and regression needs numbers; if it has them, read it with the type number`,
      );
    }
    if (type !== 'category' && !task) {
      throw refuse(
        `was read as ${type === 'id' ? 'an id' : 'text'}; give it the type number or category, or choose another column`,
      );
    }
    return classes(column.levels, column.codes);
  }

  const { values, areClasses } = core.call('judgeTarget', { values: column.values, rows });
  if (values?.length === 1) throw refuse(`is always ${values[0]}, so there is nothing to learn`);
  if (task ? task === 'regression' : !areClasses) return { name, labels: undefined, answers: column.values };
  if (!values) throw refuse(tooMany);
  if (!task && values.length > 2) {
    const message = `the target ${quoted(name)} has ${values.length} whole values, which are taken as classes; if they are amounts, set task to regression`;
    warnings.push({ code: 'assumedClasses', subject: name, message });
  }
  const codes = new Map(values.map((value, code) => [value, code]));
  return classes(
    values.map(String),
    new Int32Array(column.values.length).map((_, row) => codes.get(column.values[row]) ?? -1),
  );
}
