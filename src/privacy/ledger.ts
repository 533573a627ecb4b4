// The record of a budget: lines of JSON that are only ever added, so that writers need no lock.

import type { Spending } from '../api/privacy.js';
import { HomegradError } from '../errors.js';

const VERSION = 1;

/** Where the lines are. Both methods reject with a `HomegradError`. */
export interface Ledger {
  /** For messages. */
  readonly description: string;
  read(): Promise<string[]>;
  /** The line is on the disk once this resolves, after every line that an earlier `read` gave. */
  append(line: string): Promise<void>;
}

export interface Charge extends Spending {
  id: string;
}

/** A charge is withdrawn only by its writer, when another took the room first. Nothing was released for it. */
type Entry = Charge | { withdrawn: string };

export function record(ledger: Ledger, entry: Entry): Promise<void> {
  return ledger.append(JSON.stringify({ version: VERSION, at: new Date().toISOString(), ...entry }));
}

function parse(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

const isWithin = (value: unknown, most: number): value is number =>
  typeof value === 'number' && value >= 0 && value <= most;

/** The charges that stand, oldest first. A line that cannot be read stops the budget, or damage would be a refund. */
export async function chargesOf(ledger: Ledger): Promise<Charge[]> {
  const charges: Charge[] = [];
  const gone = new Set<string>();
  for (const [i, line] of (await ledger.read()).entries()) {
    if (line.trim() === '') continue;
    const { version, withdrawn, id, sampleRate, noiseMultiplier, steps } = parse(line.trim());
    if (typeof version === 'number' && version > VERSION) {
      throw new HomegradError('unsupportedVersion', `${ledger.description} is from a later homegrad; update this one`);
    }
    const isCharge = isWithin(sampleRate, 1) && isWithin(noiseMultiplier, 1e38) && isWithin(steps, 2 ** 53);
    if (version === VERSION && typeof withdrawn === 'string') gone.add(withdrawn);
    else if (version === VERSION && typeof id === 'string' && isCharge && Number.isSafeInteger(steps)) {
      charges.push({ id, sampleRate, noiseMultiplier, steps });
    } else {
      const cure = 'restore it from a copy; only a last line that a crash cut short is safe to remove';
      throw new HomegradError('invalidFile', `${ledger.description} is damaged at line ${i + 1}; ${cure}`);
    }
  }
  return charges.filter(({ id }) => !gone.has(id));
}
