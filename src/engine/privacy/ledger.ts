// The record of a budget: lines of JSON that are only ever added, so that writers need no lock.

import type { NoisyRelease, Spending } from '../../base/types/privacy.js';
import { HomegradError } from '../../base/errors.js';
import type { Limit } from './accountant.js';

const VERSION = 2;

/** Stands for the federation of a charge of version 1, which names none and may have been any one's. */
export const ANY_FEDERATION = '*';

/** Where the lines are. Both methods reject with a `HomegradError`. */
export interface Ledger {
  /** For messages. */
  readonly description: string;
  read(): Promise<string[]>;
  /** The lines are on the disk once this resolves, after every line that an earlier `read` gave. */
  append(lines: string[]): Promise<void>;
}

export interface Charge extends Spending {
  id: string;
  federation?: string;
}

/** What the charge `paidBy` bought. */
interface Release extends NoisyRelease {
  key: string;
  paidBy: string;
}

/** Only the owner's word `replaces` the limit before it. Any other can only lower it. */
interface LimitEntry extends Limit {
  id: string;
  replaces: boolean;
}

/** A charge is withdrawn only by its writer, when another came first. Nothing was released for it. */
export type Entry = Charge | Release | LimitEntry | { withdrawn: string };

/** What stands, oldest first. */
export interface Contents {
  charges: Charge[];
  releases: Release[];
  limits: LimitEntry[];
}

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export const lineOf = (entry: Entry, at?: string): string => JSON.stringify({ version: VERSION, at, ...entry });

export async function record(ledger: Ledger, entries: Entry[]): Promise<void> {
  const at = new Date().toISOString();
  if (entries.length > 0) await ledger.append(entries.map((entry) => lineOf(entry, at)));
}

/** Gives no members for a line that is not a JSON object. */
export function fieldsOf(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line.trim())) as Record<string, unknown>;
  } catch {
    return {};
  }
}

const isWithin = (value: unknown, most: number): value is number =>
  typeof value === 'number' && value >= 0 && value <= most;

function entryOf(fields: Record<string, unknown>): Entry | undefined {
  const { version, withdrawn, id, epsilon, delta, replaces, key, paidBy, values } = fields;
  const { sampleRate, noiseMultiplier, steps, federation = version === 1 ? ANY_FEDERATION : undefined } = fields;
  if (version !== 1 && version !== VERSION) return undefined;
  if (typeof withdrawn === 'string') return { withdrawn };
  if (typeof id === 'string' && typeof replaces === 'boolean' && isWithin(epsilon, 1e38) && isWithin(delta, 1))
    return epsilon > 0 && delta > 0 ? { id, epsilon, delta, replaces } : undefined;
  if (!isWithin(noiseMultiplier, 1e38)) return undefined;
  if (typeof key === 'string' && typeof paidBy === 'string' && Array.isArray(values) && values.every(Number.isFinite))
    return { key, paidBy, noiseMultiplier, values: values as number[] };
  const isCharge = isWithin(sampleRate, 1) && isWithin(steps, 2 ** 53) && Number.isSafeInteger(steps);
  if (typeof id !== 'string' || !isCharge) return undefined;
  return { id, sampleRate, noiseMultiplier, steps, ...(typeof federation === 'string' && { federation }) };
}

/** Two entries with the same identity are one, however often it has been copied from record to record. */
export function identityOf(entry: Entry): string {
  if ('withdrawn' in entry) return `withdrawn ${entry.withdrawn}`;
  if ('key' in entry) return `release ${entry.paidBy}`;
  if ('replaces' in entry) return `limit ${entry.id}`;
  return `charge ${entry.id} ${entry.sampleRate} ${entry.noiseMultiplier} ${entry.steps}`;
}

/** A line that cannot be read stops the budget, or damage would be a refund. */
export async function contentsOf(ledger: Pick<Ledger, 'description' | 'read'>): Promise<Contents> {
  const { charges, releases, limits }: Contents = { charges: [], releases: [], limits: [] };
  const [seen, gone] = [new Set<string>(), new Set<string>()];
  for (const [i, line] of (await ledger.read()).entries()) {
    if (line.trim() === '') continue;
    const fields = fieldsOf(line);
    if (typeof fields['version'] === 'number' && fields['version'] > VERSION) {
      throw new HomegradError('unsupportedVersion', `${ledger.description} is from a later homegrad; update this one`);
    }
    const entry = entryOf(fields);
    if (!entry) {
      const cure = 'restore it from a copy; only a last line that a crash cut short is safe to remove';
      throw new HomegradError('invalidFile', `${ledger.description} is damaged at line ${i + 1}; ${cure}`);
    }
    if (seen.has(identityOf(entry))) continue;
    seen.add(identityOf(entry));
    if ('withdrawn' in entry) gone.add(entry.withdrawn);
    else if ('key' in entry) releases.push(entry);
    else if ('replaces' in entry) limits.push(entry);
    else charges.push(entry);
  }
  const standing = charges.filter(({ id }) => !gone.has(id));
  const paid = new Set(standing.map(({ id }) => id));
  return { charges: standing, releases: releases.filter(({ paidBy }) => paid.has(paidBy)), limits };
}

export const lowerOf = (a: Limit, b: Limit = a): Limit => ({
  epsilon: Math.min(a.epsilon, b.epsilon),
  delta: Math.min(a.delta, b.delta),
});

export function limitOf({ limits }: Contents): Limit | undefined {
  return limits.reduce<Limit | undefined>((before, next) => lowerOf(next, next.replaces ? next : before), undefined);
}
