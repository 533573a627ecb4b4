// Finds rows that are copies of one another, as when a file was pasted twice. They are one example, and no test of it.

import { Fingerprints, firstCopies } from '../hold-out.js';
import type { Work } from '../work.js';
import { evenSample, allRows, isCoded, take } from '../columns/columns.js';
import type { CodedColumn, Column } from '../columns/types.js';

/** Most tables show after this many columns of numbers that they have no copies. */
const FIRST_LOOK = 4;
const SAMPLE = 1000;

/** How many different rows the columns could make, at the least. */
function combinations(columns: readonly Column[], rows: number): number {
  const sample = evenSample(allRows(rows), SAMPLE);
  const count = (column: Column): number =>
    isCoded(column) ? column.levels.length : new Set(take(column.values, sample)).size;
  return columns.reduce((product, column) => product * Math.max(1, count(column)), 1);
}

/** A code that rows with the same inputs share. There is none where rows are alike by chance, as answers to a few questions are. */
export async function copiesIn(inputs: readonly Column[], rows: number, work: Work): Promise<CodedColumn | undefined> {
  const prints = await Fingerprints.create(rows, work);
  const columns = [...inputs].sort((a, b) => Number(isCoded(a)) - Number(isCoded(b)));
  let copies: Awaited<ReturnType<typeof firstCopies>> | undefined;
  for (const [i, column] of columns.entries()) {
    await prints.addArray(isCoded(column) ? column.codes : column.values);
    if (i + 1 !== FIRST_LOOK && i + 1 !== columns.length) continue;
    copies = await firstCopies(prints);
    if (copies.distinct === rows) return undefined;
  }
  if (!copies || combinations(inputs, rows) < 100 * copies.distinct) return undefined;
  const levels = Array.from(copies.firsts, String);
  return { name: '', type: 'id', format: {}, missing: 0, codes: copies.firsts, levels };
}
