// Holds examples out by their own contents, and by nothing else. core/data/hold_out.h says why.

import { loadCore } from '../base/core/load.js';
import type { CoreModule } from '../base/core/module.js';
import type { Split } from './split.js';
import { breather, type Work } from './work.js';
import { allRows } from './columns/columns.js';

/** The bytes that go to the core at a time. */
const SLICE = 2 ** 22;

export type Parts = Omit<Split, 'validation'>;

/** A number for each example, which sums up whatever has been added of it. */
export class Fingerprints {
  readonly prints: BigUint64Array;

  private constructor(
    private readonly core: CoreModule<'data'>,
    rows: number,
    private readonly breathe: () => Promise<void>,
  ) {
    this.prints = new BigUint64Array(rows);
  }

  static async create(rows: number, work: Work): Promise<Fingerprints> {
    return new Fingerprints(await loadCore('data'), rows, breather(work));
  }

  /** Takes an array with the same number of values for each example. */
  async addArray({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<void> {
    const width = byteLength / this.prints.length;
    const step = Math.ceil(SLICE / width);
    for (let first = 0; first < this.prints.length; first += step) {
      const prints = this.prints.subarray(first, first + step);
      const ends = new Uint32Array(prints.length).map((_, i) => (i + 1) * width);
      prints.set(this.fold(prints, ends, new Uint8Array(buffer, byteOffset + first * width, prints.length * width)));
      await this.breathe();
    }
  }

  /** Takes each example's position among `items`, or -1 for none. */
  addItems(items: readonly (string | ArrayLike<number>)[], codes: Int32Array): Promise<void> {
    const encoder = new TextEncoder();
    const parts = items.map((item) => (typeof item === 'string' ? encoder.encode(item) : item));
    let end = 0;
    const ends = Uint32Array.from(parts, ({ length }) => (end += length));
    const bytes = new Uint8Array(end);
    parts.forEach((part, i) => bytes.set(part, ends[i] - part.length));
    const prints = this.fold(new BigUint64Array(parts.length), ends, bytes);
    return this.addArray(new BigUint64Array(codes.length).map((_, row) => (codes[row] < 0 ? 0n : prints[codes[row]])));
  }

  /** With `areGroups`, examples that are alike stay together. */
  split(share: number, seed = 0, areGroups = false): Parts {
    const held = this.core.call('holdOut', { prints: this.prints, share, seed, areGroups });
    const rows = allRows(held.length);
    return { train: rows.filter((row) => !held[row]), test: rows.filter((row) => held[row]) };
  }

  private fold(prints: BigUint64Array, ends: Uint32Array, bytes: Uint8Array): BigUint64Array {
    return this.core.call('fingerprint', { prints, ends, bytes });
  }
}
