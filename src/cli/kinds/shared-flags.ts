// The flags that several kinds of data take.

import type { Flag } from '../command.js';
import { integerFlag, optional, positiveFlag, textFlag } from '../flags.js';

const TASKS = ['classification', 'regression'] as const;

export const targetFlag = optional(textFlag('COLUMN', 'the column to predict', ''));
export const groupFlag = optional(textFlag('COLUMN', 'keep rows that share this value on one side of the split', ''));
export const timeFlag = optional(textFlag('COLUMN', 'the column that orders the rows; the latest are held out', ''));

export const taskFlag: Flag<(typeof TASKS)[number] | undefined> = {
  help: 'classification or regression (default: to suit the target)',
  fallback: undefined,
  value: { placeholder: 'NAME', expected: TASKS.join(' or '), read: (text) => TASKS.find((task) => task === text) },
};

export const ignoreFlag: Flag<string[] | undefined> = {
  help: 'columns that the model must not use, with commas between them',
  fallback: undefined,
  value: {
    placeholder: 'COLUMNS',
    expected: 'column names',
    read: (text) => text.split(',').map((name) => name.trim()),
  },
};

export const sizeFlag = optional(
  integerFlag('the longer side of the image that the network sees (default: to suit the data)', 64, 1),
);

export const testFlag = optional(positiveFlag('the share of the data to score on (default: 0.2)', 0.2));
