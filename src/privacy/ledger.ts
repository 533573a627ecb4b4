// The record of a budget: lines of JSON that are only ever added, so that writers need no lock.

import type { NoisyRelease, Spending } from '../api/privacy.js';
import { HomegradError } from '../errors.js';

const VERSION = 2;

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

/** What the charge `paidBy` bought. */
interface Release extends NoisyRelease {
  key: string;
  paidBy: string;
}

/** A charge is withdrawn only by its writer, when another came first. Nothing was released for it. */
type Entry = Charge | Release | { withdrawn: string };

/** What stands, oldest first. */
export interface Contents {
  charges: Charge[];
  releases: Release[];
}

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

function entryOf(fields: Record<string, unknown>): Entry | undefined {
  const { version, withdrawn, id, sampleRate, noiseMultiplier, steps, key, paidBy, values } = fields;
  if (version !== 1 && version !== VERSION) return undefined;
  if (typeof withdrawn === 'string') return { withdrawn };
  if (!isWithin(noiseMultiplier, 1e38)) return undefined;
  if (typeof key === 'string' && typeof paidBy === 'string' && Array.isArray(values) && values.every(Number.isFinite))
    return { key, paidBy, noiseMultiplier, values: values as number[] };
  const isCharge = isWithin(sampleRate, 1) && isWithin(steps, 2 ** 53) && Number.isSafeInteger(steps);
  return typeof id === 'string' && isCharge ? { id, sampleRate, noiseMultiplier, steps } : undefined;
}

/** A line that cannot be read stops the budget, or damage would be a refund. */
export async function contentsOf(ledger: Ledger): Promise<Contents> {
  const { charges, releases }: Contents = { charges: [], releases: [] };
  const gone = new Set<string>();
  for (const [i, line] of (await ledger.read()).entries()) {
    if (line.trim() === '') continue;
    const fields = parse(line.trim());
    if (typeof fields['version'] === 'number' && fields['version'] > VERSION) {
      throw new HomegradError('unsupportedVersion', `${ledger.description} is from a later homegrad; update this one`);
    }
    const entry = entryOf(fields);
    if (!entry) {
      const cure = 'restore it from a copy; only a last line that a crash cut short is safe to remove';
      throw new HomegradError('invalidFile', `${ledger.description} is damaged at line ${i + 1}; ${cure}`);
    }
    if ('withdrawn' in entry) gone.add(entry.withdrawn);
    else if ('key' in entry) releases.push(entry);
    else charges.push(entry);
  }
  return {
    charges: charges.filter(({ id }) => !gone.has(id)),
    releases: releases.filter(({ paidBy }) => !gone.has(paidBy)),
  };
}
