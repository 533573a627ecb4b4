// Which budget some data is charged to. A budget follows its data through edits, moves and changes of format.

import { NAME } from '../../storage/arguments.js';
import { fieldsOf, type Ledger } from './ledger.js';

const SKETCH_SIZE = 128;
/**
 * Two bodies of data are the same if the smaller shares this much with the larger. Of rows that occur once, samples
 * that are drawn apart from one population share at most 1/e by chance.
 */
const [LEAST_SHARE, LEAST_SHARED] = [0.6, 8];

/** What tells one body of data from another. */
export interface Fingerprint {
  /** A hash of each example, for each way of looking at the examples. */
  views: Uint32Array[];
  /** Other things that stay the same, such as its path. */
  aliases: string[];
  /** The views that the data had in registrations with no `reading`. They are only looked for, and never stored. */
  firstViews(): Promise<Uint32Array[]>;
}

interface Registration {
  version: 1;
  /** Absent where a table's cells were read with no units, sentinels or legacy encodings. */
  reading?: 2;
  budget: string;
  marks: string[];
  /** Bottom-k sketches (Broder 1997): the lowest hashes of each view. */
  sketches: number[][];
}

/** The same for the same examples in any order. */
export function digestOf(hashes: Uint32Array): string {
  return `${hashes.length.toString(36)}-${hashes.reduce((sum, hash) => (sum + hash) % 2 ** 52, 0).toString(36)}`;
}

/** Sorted. Examples that repeat are of common kinds, which other data has too. */
function singlesOf(hashes: Uint32Array): Uint32Array {
  return hashes.toSorted().filter((hash, i, all) => hash !== all[i - 1] && hash !== all[i + 1]);
}

function overlaps(singles: Uint32Array, sketch: number[]): boolean {
  const [kept, highest] = [new Set(sketch), sketch.length < SKETCH_SIZE ? Infinity : sketch[SKETCH_SIZE - 1]];
  const comparable = singles.filter((hash) => hash <= highest);
  const shared = comparable.filter((hash) => kept.has(hash)).length;
  return shared >= Math.max(LEAST_SHARED, LEAST_SHARE * Math.min(comparable.length, sketch.length));
}

const marksOf = ({ views, aliases }: Fingerprint): string[] => [digestOf(views[0]), ...aliases];

function matching(registrations: Registration[], own: string[], views: Uint32Array[]): string[] {
  const singles = views.map(singlesOf);
  const isSame = ({ marks, sketches }: Registration): boolean =>
    marks.some((mark) => own.includes(mark)) ||
    sketches.some((sketch) => singles.some((view) => overlaps(view, sketch)));
  return registrations.filter(isSame).map(({ budget }) => budget);
}

/** A line that a crash cut short is skipped, since nothing was charged before it was whole. */
async function registrationsIn(register: Ledger): Promise<Registration[]> {
  const isWhole = ({ version, budget, marks, sketches }: Record<string, unknown>): boolean =>
    version === 1 && typeof budget === 'string' && NAME.test(budget) && Array.isArray(marks) && Array.isArray(sketches);
  return (await register.read()).map(fieldsOf).filter(isWhole) as unknown as Registration[];
}

/** The names of the budgets that this data, or data much like it, has been charged to. */
export async function budgetsOf(register: Ledger, fingerprint: Fingerprint): Promise<string[]> {
  const registrations = await registrationsIn(register);
  const found = matching(registrations, marksOf(fingerprint), fingerprint.views);
  const earlier = registrations.filter(({ reading, budget }) => !reading && !found.includes(budget));
  const views = earlier.length > 0 ? await fingerprint.firstViews() : [];
  return [...new Set([...found, ...matching(earlier, views.map(digestOf), views)])];
}

export async function enter(register: Ledger, budget: string, fingerprint: Fingerprint): Promise<void> {
  const sketches = fingerprint.views.map((view) => [...singlesOf(view).subarray(0, SKETCH_SIZE)]);
  const line = JSON.stringify({
    version: 1,
    reading: 2,
    budget,
    marks: marksOf(fingerprint),
    sketches,
  } satisfies Registration);
  if (!(await register.read()).includes(line)) await register.append([line]);
}
