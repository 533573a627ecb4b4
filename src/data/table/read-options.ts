// Checks the options of readTable.

import { HomegradError } from '../../base/errors.js';
import type { ReadTableOptions } from '../columns/types.js';

type Rule = [expected: string, holds: (value: unknown) => boolean];

const TYPES = ['number', 'category', 'date', 'text', 'id'];

const oneOf = (...choices: unknown[]): Rule => [
  choices.map((choice) => JSON.stringify(choice)).join(' or '),
  (value) => choices.includes(value),
];
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isPosition = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 1;
const texts: Rule = [
  'a list of strings',
  (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
];

function isEncoding(label: unknown): boolean {
  try {
    return typeof label === 'string' && new TextDecoder(label).encoding !== '';
  } catch {
    return false;
  }
}

const RULES: Record<keyof ReadTableOptions, Rule> = {
  types: [
    `an object that gives columns one of the types ${TYPES.join(', ')}`,
    (value) => isObject(value) && Object.values(value).every((type) => TYPES.includes(type as string)),
  ],
  format: oneOf('csv', 'xlsx', 'json', 'jsonl'),
  encoding: ['the name of an encoding, such as "windows-1250"', isEncoding],
  separator: [
    'a few characters other than quotes and line ends',
    (value) => typeof value === 'string' && /^[^"\r\n]{1,4}$/.test(value),
  ],
  header: ['a row number from 1, or false', (value) => value === false || isPosition(value)],
  sheet: ['a name, or a number from 1', (value) => typeof value === 'string' || isPosition(value)],
  longRows: oneOf('refuse', 'skip'),
  keepFooter: oneOf(true, false),
  decimal: oneOf('.', ','),
  dateOrder: oneOf('dmy', 'mdy'),
  firstYear: [
    'a year from 1000 to 9900',
    (value) => isPosition(value) && Number(value) >= 1000 && Number(value) <= 9900,
  ],
  percent: oneOf('divide', 'ignore'),
  missing: texts,
  notMissing: texts,
  matchCase: oneOf(true, false),
  schema: [
    'what tableSchema gives',
    (value) =>
      isObject(value) &&
      Array.isArray(value['columns']) &&
      value['columns'].every(
        (column) => isObject(column) && typeof column['name'] === 'string' && isObject(column['format']),
      ),
  ],
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

export function checkOptions(options: ReadTableOptions): void {
  const refuse = (problem: string): HomegradError => new HomegradError('invalidOption', `readTable: ${problem}`);
  const given: unknown = options;
  if (!isObject(given)) throw refuse('the options must be an object');
  for (const [name, value] of Object.entries(options) as [keyof ReadTableOptions, unknown][]) {
    if (value === undefined) continue;
    if (!Object.hasOwn(RULES, name))
      throw refuse(`unknown option "${name}"; use one of ${Object.keys(RULES).join(', ')}`);
    const [expected, holds] = RULES[name];
    if (!holds(value)) throw refuse(`the option ${name} must be ${expected}, but got ${JSON.stringify(value)}`);
  }
  if (options.schema && (options.schema.version as number) !== 1) {
    throw new HomegradError('unsupportedVersion', "the table's schema is from a newer homegrad; update homegrad");
  }
}
