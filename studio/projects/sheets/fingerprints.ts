// Knows a project's rows again in another file, so that no score counts them as unseen.

import type { Column, Table } from 'homegrad/data';

/** `values[i]` stands for the `span` rows from `order[i]` on. */
export interface Fingerprints {
  values: Float64Array;
  order: ArrayLike<number>;
  span: number;
}

const bits = new DataView(new ArrayBuffer(8));

/** Folds a number into a hash of 52 bits, in two halves. It tells rows apart, and hides nothing. */
function fold(hash: number, value: number): number {
  bits.setFloat64(0, value);
  const mix = (half: number, factor: number): number => {
    for (const offset of [0, 4]) {
      half = Math.imul(half ^ bits.getInt32(offset), factor);
      half ^= half >>> 15;
    }
    return Math.imul(half, factor) >>> 6;
  };
  return mix(hash / 2 ** 26, 0x85ebca6b) * 2 ** 26 + mix(hash % 2 ** 26, 0xc2b2ae35);
}

export function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = fold(hash, text.charCodeAt(i));
  return hash;
}

/** Cells as numbers that outlast another spelling: letter case, and the digits that a model does not see. */
function cellsOf(column: Column): (row: number) => number {
  if ('codes' in column) {
    const levels = column.levels.map((level) => hashOf(level.toLowerCase()));
    return (row) => levels[column.codes[row]] ?? Infinity;
  }
  const { type, values } = column;
  return (row) =>
    Number.isNaN(values[row]) ? Infinity : (type === 'date' ? values[row] : Math.fround(values[row])) + 0;
}

/** One for each row, from its cells in those of the named columns that the table has. */
export function rowFingerprints(table: Table, names: unknown[]): Fingerprints {
  const values = new Float64Array(table.rows);
  for (const column of names.flatMap((wanted) => table.columns.filter(({ name }) => name === wanted))) {
    const cell = cellsOf(column);
    for (let row = 0; row < table.rows; row++) values[row] = fold(values[row], cell(row));
  }
  return { values, order: values.map((_, row) => row), span: 1 };
}

/** One for each run of `span` rows along `order`. */
export function runFingerprints(rows: Fingerprints, order: number[], span: number): Fingerprints {
  const values = Float64Array.from({ length: Math.max(0, order.length - span + 1) }, (_, first) =>
    order.slice(first, first + span).reduce((hash, row) => fold(hash, rows.values[row]), 0),
  );
  return { values, order, span };
}

/** All of them, sorted, as a project stores them. */
export function merged(lists: Fingerprints[]): Float64Array {
  const all = new Float64Array(lists.reduce((sum, { values }) => sum + values.length, 0));
  let end = 0;
  for (const { values } of lists) all.set(values, (end += values.length) - values.length);
  return all.sort();
}

/** The table without the rows that any `known` fingerprint stands for. */
export function unseenPart(table: Table, lists: Fingerprints[], known: Float64Array): Table {
  const [set, isSeen] = [new Set(known), new Uint8Array(table.rows)];
  for (const { values, order, span } of lists) {
    values.forEach((value, first) => {
      if (set.has(value)) for (let i = first; i < first + span; i++) isSeen[order[i]] = 1;
    });
  }
  const isKept = (_: number, row: number): boolean => !isSeen[row];
  const columns = table.columns.map((column): Column => {
    if ('codes' in column) {
      const codes = column.codes.filter(isKept);
      return { ...column, codes, missing: codes.filter((code) => code < 0).length };
    }
    const values = column.values.filter(isKept);
    return { ...column, values, sentinels: undefined, missing: values.filter(Number.isNaN).length };
  });
  const sourceRows = table.sourceRows.filter(isKept);
  // The counts of rows in a zip's files would not add up.
  return { ...table, rows: sourceRows.length, columns, sourceRows, source: { ...table.source, files: undefined } };
}
