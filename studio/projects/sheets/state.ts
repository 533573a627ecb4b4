// What a Table or a Series project stores.

import type { DataWarning, ReadTableOptions } from 'homegrad/data';

export type Reading = Omit<ReadTableOptions, 'schema' | 'signal' | 'onProgress'>;

/** What a model learned from. The results show this, since the data step may have moved on. */
export interface Origin<Setup> {
  /** Equal for equal data and settings. */
  signature: string;
  file: string;
  rows: number;
  setup: Setup;
  warnings: DataWarning[];
}

export interface SheetState<Setup> {
  version: 1;
  file?: { name: string; storedAs: string; isSample?: boolean };
  read: Reading;
  /** The options of `prepareTable` or `prepareSeries`. */
  setup?: Setup;
  origin?: Origin<Setup>;
}

export const TABLE_FILES = '.csv,.tsv,.txt,.log,.dat,.xlsx,.json,.jsonl,.ndjson,.gz,.zip';
