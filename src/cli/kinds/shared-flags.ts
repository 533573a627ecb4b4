// The flags that several kinds of data take.

import type { Flag } from '../command.js';
import { integerFlag, optionFlag, optional, positiveFlag } from '../flags.js';

export const targetFlag = optionFlag('PrepareTableOptions.target', 'the column to predict', 'COLUMN');
export const groupFlag = optionFlag(
  'PrepareTableOptions.group',
  'keep rows that share this value on one side of the split',
  'COLUMN',
);
export const timeFlag = optionFlag(
  'PrepareTableOptions.time',
  'the column that orders the rows; the latest are held out',
  'COLUMN',
);

export const taskFlag = optionFlag(
  'PrepareTableOptions.task',
  'classification or regression (default: to suit the target)',
  'NAME',
);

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
