// Reads a new file as a model does, and scores the model on it, leaving out the rows of the file that it learned from.

import type { Model } from 'homegrad';
import {
  type DataWarning,
  evaluate,
  modelSchema,
  readTable,
  type Score,
  type Table,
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
export type UnseenIn = (table: Table) => Promise<Table | undefined>;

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

/** Those of the model's columns that the file has. It gives nothing if one of them is of another type there. */
export async function readFor(
  model: Model,
  { file, read }: Trial,
  work: WorkOptions,
  without?: string,
): Promise<Table | undefined> {
  const schema = await modelSchema(model);
  const columns = schema.columns.filter(({ name }) => name !== without).map((own) => ({ ...own, optional: true }));
  return unlessInvalid(readTable(file, { ...read, ...work, schema: { ...schema, columns } }));
}

/** Gives nothing for a table without the true answers. */
export async function scoreUnseen(
  model: Model,
  table: Table,
  { target, unseenIn, countsSeen }: { target: string; unseenIn?: UnseenIn; countsSeen?: boolean },
  { signal }: WorkOptions,
): Promise<Scored | undefined> {
  if (!table.columns.some(({ name, missing }) => name === target && missing < table.rows)) return undefined;
  const unseen = await unseenIn?.(table);
  const scored = countsSeen ? table : unseen;
  const score = scored?.rows ? await unlessInvalid(evaluate<'table' | 'series'>(model, scored, { signal })) : undefined;
  return { rows: table.rows, seen: unseen && table.rows - unseen.rows, score };
}
