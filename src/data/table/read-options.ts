// Checks the options of readTable, with what their types cannot say.

import { HomegradError } from '../../base/errors.js';
import { checkOption, checkOptions, ownRule } from '../../base/options.js';
import { isObject } from '../../base/values.js';
import type { ReadTableOptions } from '../columns/types.js';
import * as rules from '../option-rules.js';

function isEncoding(label: unknown): boolean {
  try {
    return typeof label === 'string' && new TextDecoder(label).encoding !== '';
  } catch {
    return false;
  }
}

const ENCODING = ownRule('the name of an encoding, such as "windows-1250"', isEncoding);
const SEPARATOR = ownRule('a few characters other than quotes and line ends', (text) =>
  /^[^"\r\n]{1,4}$/.test(String(text)),
);
const SCHEMA = ownRule(
  'what tableSchema gives',
  (value) =>
    isObject(value) &&
    Array.isArray(value['columns']) &&
    value['columns'].every(
      (column) => isObject(column) && typeof column['name'] === 'string' && isObject(column['format']),
    ),
);

export function checkReadOptions(options: ReadTableOptions): void {
  checkOptions('readTable', options, rules.readTableOptions, { schema: SCHEMA });
  // The command line words "the option separator" as its flag.
  checkOption('readTable', 'the option encoding', options.encoding, ENCODING);
  checkOption('readTable', 'the option separator', options.separator, SEPARATOR);
  if (options.schema && (options.schema.version as number) !== 1) {
    throw new HomegradError('unsupportedVersion', "the table's schema is from a newer homegrad; update homegrad");
  }
}
