// What a Table or a Series project stores.

import type { DataWarning, ReadTableOptions } from 'homegrad/data';

export type Reading = Omit<ReadTableOptions, 'schema' | 'signal' | 'onProgress'>;

/** What a model learned from. It is kept in the model's report, since the data step may move on. */
export interface Origin<Setup> {
  /** Equal for one stored file with equal settings. */
  signature: string;
  file: string;
  rows: number;
  setup: Setup;
  warnings: DataWarning[];
  /** Those of the file's rows, by which they are known in another file. */
  fingerprints?: Float64Array;
}

export interface SheetState<Setup> {
  version: 1;
  file?: { name: string; storedAs: string; isSample?: boolean };
  read: Reading;
  /** The options of `prepareTable` or `prepareSeries`. */
  setup?: Setup;
  /** That of a model whose report has none. It is only read. */
  origin?: Origin<Setup>;
}

export const filesOf = ({ file }: SheetState<unknown>): string[] => (file ? [file.storedAs] : []);
