// The public types of learning from a table.

import type { Preprocessing } from '../../index.js';
import type { DeclaredColumn } from '../declared-types.js';
import type { DataWarning, SplitChoice, TrainOptions, WorkOptions } from '../problem.js';
import type { Baselines, Importance, Score } from '../score.js';
import type { ReadTableOptions, Table, TableSchema, TableSource } from '../columns/types.js';

export type { TablePredictions } from '../../base/types/predictions.js';

/** Options of `prepareTable`. Column names match whatever their letter case. @checked */
export interface PrepareTableOptions extends WorkOptions {
  /** The column to predict. With none, the model scores how odd each row is. */
  target: string;
  /** What the target is. Default: classification for a category, for two values, and for up to ten whole numbers. */
  task?: 'classification' | 'regression';
  /** Columns that the model must not use. */
  ignore?: string[];
  /** A column, such as a patient's number, whose rows stay on one side of every split. It is not an input. */
  group?: string;
  /** A column of dates or numbers. The latest rows are held out. */
  time?: string;
  /** random never splits by time, even if the target drifts. Groups and copies stay whole. Default: to suit the data. */
  split?: 'random';
  /** The share of the rows to score on. Default: 0.2. @range [0.001, 0.9] */
  test?: number;
  /**
   * The share of the other rows that early stopping watches. Default: none below 2,000 rows, then up to 0.1.
   * @range [0, 0.5]
   */
  validation?: number;
  /** Fixes the split. Default: 0. @integer [0,) */
  seed?: number;
  /**
   * The columns to use, the target among them, each with its range or levels. Nothing is then fitted to the rows.
   * @opaque
   */
  columns?: DeclaredColumn[];
}

/** Options of `prepareTable`, with or without a target. @checked */
export type AnyTableOptions = Partial<PrepareTableOptions>;

/** Options of `crossValidate`, whose `onProgress` counts folds. @checked */
export interface CrossValidateOptions extends Omit<PrepareTableOptions, 'test' | 'columns'> {
  /** How many models are trained. Default: 5. @integer [2, 100] */
  folds?: number;
  /** For each fold's `train`. The model's seed is `seed`, unless it is given here. */
  train?: TrainOptions;
}

/** How a number is scaled. A model from before version 2 has no `range` and no `fence`. */
export interface NumberScaling {
  mean: number;
  scale: number;
  /** The values that were learnt. A value more than its width beyond it is clipped smoothly, and marked. */
  range?: [number, number];
  /** A value beyond it is wild, and counts as missing. */
  fence?: [number, number];
}

/** How one column becomes inputs. `missingShare`, `deciles` and `shares` describe the rows that it was fitted to. */
export type TableInput = { name: string; flagsMissing: boolean; missingShare?: number } & (
  | ({ type: 'number' | 'date'; fill: number; periods: number[]; deciles?: number[] } & NumberScaling)
  | { type: 'category'; levels: string[]; shares?: number[] }
);

/** What a model keeps of the table that it learned from. */
export interface TablePreprocessing extends Preprocessing {
  kind: 'table';
  /** The inputs' columns, then the target's. */
  schema: TableSchema;
  inputs: TableInput[];
  /** A regression's network gives `(target - mean) / scale`. With `nonNegative`, no answer is below 0. */
  target: { name: string; nonNegative?: boolean } & Partial<NumberScaling>;
  /** How many rows it was fitted to. */
  rows?: number;
  baselines: Baselines;
  /** Nothing here was fitted to the rows, unless with noise that a budget paid for. */
  declared?: true;
}

/** A score on rows of a table. */
export type TableScore = Score & {
  target: string;
  /** For each example, its position in the table, from 0. */
  rows: Int32Array;
  /** For each example, its row in the file, as a spreadsheet numbers it. */
  sourceRows: Int32Array;
  /** The rise in log loss, or about the fall in R², when each column is shuffled. Largest first. */
  importance: Importance[];
  warnings: DataWarning[];
};

/** A score on every row, each by the model that did not train on it. */
export type CrossValidation = Score &
  SplitChoice &
  Pick<TableScore, 'target' | 'rows' | 'sourceRows' | 'warnings'> & {
    /** Each fold's test rows, as positions in the table, and its accuracy or R². */
    folds: { rows: Int32Array; score: number }[];
  };

/** What `predict`, `evaluate` and `learn` take for a table's model: a file, rows as objects, one row, or a table. */
export type TableRows = TableSource | Table | object;

/** Options of `predict`, `evaluate` and `learn` with a table model: those of `readTable`, less the types. @checked */
export interface TableUseOptions extends Omit<ReadTableOptions, 'schema' | 'types'> {
  /** Columns, such as an identifier, that `predict` carries beside its answers as they were written. */
  keep?: string[];
}
