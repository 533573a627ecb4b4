// Finds the parts that a table's columns play in a series, and gives their values as the core takes them.

import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { asNumbers } from '../columns/columns.js';
import { findColumn, foldLabel, listNames, nameFinder } from '../columns/names.js';
import type { Column, NumericColumn, Table } from '../columns/types.js';
import type { Field } from './preprocessing.js';
import type { PrepareSeriesOptions } from './types.js';

const TIME_NAME = /^(t|ts|time ?stamp|time|epoch|seconds|millis|year|frame|step)($|[ _([])/i;
const MOST_CLASSES = 1024;
/** Whole numbers with more distinct values than this are taken for amounts. */
const FEW_CODES = 32;

export const isNumeric = (column: Column): column is NumericColumn => 'values' in column;

export function timeColumn(table: Table, name: string | false | undefined): NumericColumn | undefined {
  if (name === false) return undefined;
  const cure = "name one with the option time, or set that to none (false in code) to keep the rows' order";
  if (name !== undefined) {
    const column = asNumbers(findColumn(table, name, 'time'));
    if (isNumeric(column)) return column;
    throw new HomegradError(
      'invalidData',
      `the column ${listNames([column.name])} holds neither dates nor numbers; ${cure}`,
    );
  }
  const dates = table.columns.filter(({ type }) => type === 'date');
  const named = table.columns.filter((column) => TIME_NAME.test(column.name));
  const found = (dates.length > 0 ? dates : named.map(asNumbers)).filter(isNumeric);
  if (found.length === 1) return found[0];
  const got = found.length > 0 ? `found ${listNames(found.map((column) => column.name))}` : 'found none';
  throw new HomegradError('invalidData', `expected one column of times but ${got}; ${cure}`);
}

/** Any column as categories. Numbers are in rising order. */
export function asCodes(column: Column): { codes: Int32Array; levels: string[] } {
  if (!isNumeric(column)) return column;
  const distinct = [...new Set(column.values)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const codeOf = new Map(distinct.map((value, code) => [value, code]));
  return {
    codes: new Int32Array(column.values.map((value) => codeOf.get(value) ?? -1)),
    levels: distinct.map((value) => (column.type === 'date' ? new Date(value).toISOString() : String(value))),
  };
}

/** Whether numbers look like the codes of states: few, whole, and either 0 and 1 or seldom changing. */
function looksLikeLabels({ values }: NumericColumn): boolean {
  const distinct = new Set<number>();
  let [changes, known, last] = [0, 0, NaN];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value) || distinct.add(value).size > FEW_CODES) return false;
    if (value !== last) changes++;
    [known, last] = [known + 1, value];
  }
  return changes < known / 10 || [...distinct].every((value) => value === 0 || value === 1);
}

export function targetField(column: Column, { task, horizon }: PrepareSeriesOptions, warnings: DataWarning[]): Field {
  const { name } = column;
  if (task === 'classification' && horizon !== undefined) {
    throw new HomegradError('invalidOption', 'horizon: a classifier labels the last step of its window; leave it out');
  }
  if (task === 'regression' || horizon !== undefined) {
    if (column.type === 'number') return { name };
    const message = `only numbers can be forecast, and ${listNames([name])} is of type ${column.type}`;
    throw new HomegradError('invalidData', `${message}; to classify, leave out horizon and task`);
  }
  if (task === undefined && column.type === 'number') {
    if (!looksLikeLabels(column)) return { name };
    const message = `the numbers in ${listNames([name])} are taken for classes; to forecast them, set a horizon`;
    warnings.push({ code: 'numbersAsClasses', subject: name, message });
  }
  const { levels } = asCodes(column);
  if (levels.length >= 2 && levels.length <= MOST_CLASSES) return { name, levels };
  const message = `expected 2 to ${MOST_CLASSES} classes in ${listNames([name])} but got ${levels.length}`;
  throw new HomegradError('invalidData', `${message}; choose another target`);
}

/** The numbers and categories among the columns that play no other part. */
export function inputFields(table: Table, taken: readonly (Column | undefined)[], warnings: DataWarning[]): Field[] {
  return table.columns.flatMap((column) => {
    const { name, type } = column;
    if (taken.includes(column) || type === 'id') return [];
    if (type === 'number') return [{ name }];
    if (type === 'category') return [{ name, levels: column.levels }];
    const message = `the column ${listNames([name])} is of type ${type}, and is left out`;
    warnings.push({ code: 'unusedColumn', subject: name, message });
    return [];
  });
}

/** A column that a model was trained on. */
export function neededColumn({ columns }: Table, name: string): Column {
  const names = columns.map((column) => column.name);
  const position = nameFinder(names)(name);
  if (position !== undefined) return columns[position];
  throw new HomegradError(
    'invalidData',
    `the model needs the column ${listNames([name])}, but the table has ${listNames(names)}`,
  );
}

/** A field's value in each row: NaN where it is missing, and -1 for a category that the field does not have. */
export function valuesOf(table: Table, { name, levels }: Field, warnings: DataWarning[]): Float64Array {
  const column = asNumbers(neededColumn(table, name));
  if (!levels) {
    if (isNumeric(column)) return column.values;
    throw new HomegradError('invalidData', `expected numbers in the column ${listNames([name])} but got text`);
  }
  const own = asCodes(column);
  const [exact, folded] = [levels, levels.map(foldLabel)].map((list) => new Map(list.map((level, i) => [level, i])));
  const known = own.levels.map((level) => exact.get(level) ?? folded.get(foldLabel(level)) ?? -1);
  const unseen = own.levels.filter((_, code) => known[code] < 0);
  if (unseen.length > 0) {
    const message = `the column ${listNames([name])} has categories that training did not see: ${listNames(unseen)}`;
    warnings.push({ code: 'unseenCategories', subject: name, message });
  }
  return new Float64Array(own.codes).map((code) => (code < 0 ? NaN : known[code]));
}
