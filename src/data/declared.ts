// Checks declared columns, labels and ranges, and gives the defaults that may depend on nothing else.

import { checkOption, checkOptions, holds, ownRule } from '../base/options.js';
import { type FitOptions, HomegradError } from '../index.js';
import type { DeclaredColumn, DeclaredLabels } from './declared-types.js';
import { quoted } from './columns/columns.js';
import { foldLabel, foldName, tidyLabel } from './columns/names.js';
import * as rules from './option-rules.js';

export const LIMITS = { columns: 2000, levels: 256, labels: 1024, nameLength: 200 };
/** Its square is far from overflowing. */
const LARGEST = 1e36;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** Milliseconds. A time with no zone is in UTC, as it is in a table. */
function timeOf(text: unknown): number {
  const [, day, time = '00:00', zone = 'Z'] = (typeof text === 'string' && ISO_DATE.exec(text)) || [];
  return Date.parse(`${day}T${time}${zone}`);
}

export const isName = (value: unknown): value is string =>
  typeof value === 'string' && value.trim() !== '' && value.length <= LIMITS.nameLength;

const isPair = (value: unknown, read: (end: unknown) => number): boolean =>
  Array.isArray(value) && value.length === 2 && read(value[0]) < read(value[1]);

/** People write numbered classes, and true and false, without quotes. */
const isList = (value: unknown, most: number): boolean =>
  Array.isArray(value) &&
  value.length >= 2 &&
  value.length <= most &&
  value.every((item) => isName(item) || Number.isFinite(item) || typeof item === 'boolean');

export const NAME = ownRule('the name of a column', isName);
const RANGE = ownRule('two numbers, the lesser first', (value) =>
  isPair(value, (end) => (typeof end === 'number' && Math.abs(end) < LARGEST ? end : Number.NaN)),
);
const DATES = ownRule('two dates such as "2024-12-31", the earlier first', (value) => isPair(value, timeOf));
const LEVELS = ownRule(`a list of 2 to ${LIMITS.labels} names`, (value) => isList(value, LIMITS.labels));
const LABELS = ownRule(
  `${LEVELS.expected}, or a count of classes`,
  (value) => LEVELS.holds(value) || holds(value, { form: 'number', whole: true, min: 2, max: LIMITS.labels }),
);
export const DECLARED_ARRAYS = { labels: LABELS, range: RANGE, targetRange: RANGE };

const refusal = (place: string, problem: string): HomegradError =>
  new HomegradError('invalidOption', `${place}: ${problem}`);

export function checkDistinct(names: readonly string[], fold: (name: string) => string, place: string): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const twin = seen.get(fold(name));
    if (twin !== undefined) throw refusal(place, `${quoted(twin)} and ${quoted(name)} are the same name; keep one`);
    seen.set(fold(name), name);
  }
}

export function readLabels(labels: DeclaredLabels, place: string): string[] {
  checkOption(place, 'labels', labels, LABELS);
  const given: readonly unknown[] = typeof labels === 'number' ? [...new Array<number>(labels).keys()] : labels;
  const names = given.map((label) => tidyLabel(String(label)));
  checkDistinct(names, foldLabel, place);
  return names;
}

function readColumn(given: unknown, place: string, isComplete: boolean): DeclaredColumn {
  const { name, type } = (given ?? {}) as Partial<DeclaredColumn>;
  if (!isName(name)) throw refusal(place, 'expected an object with a name, a type, and a range or levels');
  place = `${place} (${quoted(name)})`;
  const types = Object.keys(rules.declaredColumn.kinds);
  if (!types.includes(type ?? ''))
    throw refusal(
      place,
      `its type must be ${types.join(' or ')} but is ${JSON.stringify(type)}; leave out ids and free text`,
    );
  const [detail, rule] = type === 'category' ? ['levels', LEVELS] : ['range', type === 'date' ? DATES : RANGE];
  checkOptions(place, given, rules.declaredColumn, { [detail]: rule });
  const column = given as DeclaredColumn;
  if (isComplete && !isWhole(column)) throw refusal(place, `it needs its ${detail}: ${rule.expected}`);
  return column.type === 'category' && column.levels
    ? { ...column, levels: readLabels(column.levels, place) }
    : structuredClone(column);
}

/** Whether it has its range or levels. */
const isWhole = (column: DeclaredColumn): boolean =>
  (column.type === 'category' ? column.levels : column.range) !== undefined;

/** A checked copy. With `isComplete`, each column must have its range or levels. */
export function readColumns(given: unknown, place: string, isComplete: boolean): DeclaredColumn[] {
  if (!Array.isArray(given) || given.length < 2 || given.length > LIMITS.columns) {
    throw refusal(place, `columns must be a list of 2 to ${LIMITS.columns} columns, the target among them`);
  }
  const columns = given.map((column, i) => readColumn(column, `${place}: column ${i + 1}`, isComplete));
  checkDistinct(
    columns.map(({ name }) => name),
    foldName,
    place,
  );
  return columns;
}

/** Parts the target from the inputs, and leaves out the `unused` columns. */
export function partColumns(
  columns: DeclaredColumn[],
  { target, task, ignore = [], group }: { target: string; task?: string; ignore?: string[]; group?: string },
  place: string,
): { target: DeclaredColumn; inputs: DeclaredColumn[] } {
  const answer = columns.find(({ name }) => foldName(name) === foldName(target));
  if (!answer) throw refusal(place, `the target ${quoted(target)} must be among the declared columns`);
  const needed = { classification: 'category', regression: 'number' }[task ?? ''];
  if (answer.type === 'date' || (needed ?? answer.type) !== answer.type) {
    throw refusal(place, `the target ${quoted(target)} is declared a ${answer.type}; make it a ${needed ?? 'number'}`);
  }
  const unused = new Set([target, ...ignore, group ?? target].map(foldName));
  const inputs = columns.filter(({ name }) => !unused.has(foldName(name)));
  if (inputs.length === 0) throw refusal(place, `no declared column is left to predict ${quoted(target)} from`);
  return { target: answer, inputs };
}

/** A date's is in milliseconds. */
export function rangeOf(column: DeclaredColumn): [number, number] | undefined {
  if (column.type === 'category' || !column.range) return undefined;
  return column.type === 'date' ? [timeOf(column.range[0]), timeOf(column.range[1])] : column.range;
}

/** Where a number lies, and how widely. */
export interface Spread {
  mean: number;
  deviation: number;
}

/** Maps the range to -2..2. */
export const spreadOf = ([least, most]: [number, number]): Spread => ({
  mean: (least + most) / 2,
  deviation: (most - least) / 4,
});

/** Noise counts for less in a large batch. Nothing stops early, since that would look at the examples. */
export const declaredFit = (learningRate: number): FitOptions => ({
  optimizer: { type: 'adam', learningRate },
  schedule: { type: 'cosine' },
  batchSize: 128,
  epochs: 20,
});
