// Scores a model on a new file, leaving out the rows of the file that it learned from.

import type { Model } from 'homegrad';
import {
  type DataWarning,
  evaluate,
  readTable,
  type Score,
  type Table,
  type TableSchema,
  type WorkOptions,
} from 'homegrad/data';
import type { Reading } from './state.js';

/** A file to predict for, and how to read it. */
export interface Trial {
  file: File;
  read: Reading;
  /** The user has asked for a score on all of its rows. */
  countsSeen?: boolean;
}

/** Gives the rows that a model's own file lacks, or nothing if that cannot be told. */
export type UnseenIn = (table: Table) => Table | undefined;

export interface Scored {
  rows: number;
  /** How many of them the model's own file has too, if that is known. */
  seen?: number;
  /** There is none if too few rows are left. */
  score?: Score & { warnings: DataWarning[] };
}

async function unlessInvalid<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if ((error as { code?: string }).code === 'invalidData') return undefined;
    throw error;
  }
}

/** Gives nothing for a file without the true answers. */
export async function scoreUnseen(
  model: Model,
  unseenIn: UnseenIn | undefined,
  { file, read, countsSeen }: Trial,
  { signal }: WorkOptions,
): Promise<Scored | undefined> {
  const schema = model.preprocessing?.['schema'] as TableSchema;
  const table = await unlessInvalid(readTable(file, { ...read, signal, schema }));
  if (!table) return undefined;
  const unseen = unseenIn?.(table);
  const scored = countsSeen ? table : unseen;
  const score = scored?.rows ? await unlessInvalid(evaluate<'table' | 'series'>(model, scored, { signal })) : undefined;
  return { rows: table.rows, seen: unseen && table.rows - unseen.rows, score };
}
