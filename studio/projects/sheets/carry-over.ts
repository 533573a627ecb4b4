// Reads a file that replaces another, or that a stored set-up describes, with the settings that fit it.

import { readTable, type Table, type WorkOptions } from 'homegrad/data';
import type { Reading } from './state.js';

interface Read {
  table: Table;
  read: Reading;
}

/** How much of `earlier` a table has: a point for a column's name, and another for its type. */
function likeness({ columns }: Table, earlier: Table | undefined): number {
  const types = new Map(earlier?.columns.map(({ name, type }) => [name, type]));
  return columns.reduce((sum, { name, type }) => sum + Number(types.has(name)) + Number(types.get(name) === type), 0);
}

/** A refusal gives nothing. */
function attempt(file: File, read: Reading, work: WorkOptions): Promise<Read | undefined> {
  return readTable(file, { ...read, ...work }).then(
    (table) => ({ table, read }),
    () => void work.signal?.throwIfAborted(),
  );
}

/** Adds each chosen type whose column is there, and most of whose cells can be read as that. */
async function withTypes(file: File, plain: Read, chosen: Reading['types'] = {}, work: WorkOptions): Promise<Read> {
  const missingIn = ({ table }: Read, name: string): number =>
    table.columns.find((column) => column.name === name)?.missing ?? Infinity;
  const typed = async (from: Read, names: string[]): Promise<Read | undefined> => {
    const types = { ...from.read.types, ...Object.fromEntries(names.map((name) => [name, chosen[name]])) };
    const result = await attempt(file, { ...from.read, types }, work);
    const fits = (name: string): boolean =>
      !!result && missingIn(result, name) - missingIn(plain, name) < plain.table.rows / 2;
    return names.every(fits) ? result : undefined;
  };
  const names = Object.keys(chosen).filter((name) => missingIn(plain, name) < Infinity);
  let best = names.length > 0 ? await typed(plain, names) : plain;
  if (best) return best;
  best = plain;
  for (const name of names) best = (await typed(best, [name])) ?? best;
  return best;
}

/** The columns that a set-up of either kind of project names. */
function namedIn(setup: unknown): string[] {
  const { target, ignore, group, time } = (setup ?? {}) as Record<string, string | string[] | undefined>;
  return [target, ignore, group, time].flatMap((names) => names ?? []);
}

/**
 * A stored set-up may name the columns as another guess at the encoding or the header had them. This gives the settings
 * under which the file has those columns, or nothing if it has them already or under none.
 */
export async function readForSetup(
  file: File,
  plain: Read,
  setup: unknown,
  work: WorkOptions,
): Promise<Read | undefined> {
  const fits = ({ table }: Read): boolean =>
    namedIn(setup).every((name) => table.columns.some((column) => column.name === name));
  if (fits(plain)) return undefined;
  const isGuessed = plain.table.warnings.some(({ code }) => code === 'guessedEncoding');
  const row = plain.table.source.header || plain.table.sourceRows[0];
  for (const header of new Set([undefined, row, row + 1, 1, 2, false] as const)) {
    const other = await attempt(file, { header, ...(isGuessed && { encoding: 'Windows-1252' }), ...plain.read }, work);
    if (other && fits(other)) return other;
  }
  return undefined;
}

/** What the user has `given` for this file overrules what is carried over. */
export async function readInPlaceOf(
  earlier: { table: Table | undefined; read: Reading },
  file: File,
  given: Reading,
  work: WorkOptions,
): Promise<Read> {
  const { types, encoding, ...options } = earlier.read;
  const { missing, notMissing, matchCase, percent, firstYear, decimal, dateOrder } = options;
  const meanings = { missing, notMissing, matchCase, percent, firstYear };
  // From the most to the least. A wrong encoding may show in no column's name, so only a file in doubt gets it.
  const plain = await attempt(file, given, work);
  const isInDoubt = plain?.table.warnings.some(({ code }) => code === 'guessedEncoding') ?? true;
  const carried = [{ ...options, ...(isInDoubt && { encoding }) }, { ...meanings, decimal, dateOrder }, meanings];
  const texts = new Set(carried.map((read) => JSON.stringify({ ...read, ...given })));
  texts.delete(JSON.stringify(given));

  let best = plain && (await withTypes(file, plain, types, work));
  for (const text of [...texts].reverse()) {
    const untyped = await attempt(file, JSON.parse(text) as Reading, work);
    const other = untyped && (await withTypes(file, untyped, types, work));
    const least = Math.max(1, best ? likeness(best.table, earlier.table) : 0);
    if (other && likeness(other.table, earlier.table) >= least) best = other;
  }
  // Reading it once more gives the reason.
  return best ?? { table: await readTable(file, { ...given, ...work }), read: given };
}
