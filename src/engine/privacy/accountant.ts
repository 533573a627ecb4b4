// Calls the accountant in core/train/privacy, which checks what it is given.

import type { Spending } from '../../base/types/privacy.js';
import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { plain } from '../arguments.js';

export interface Limit {
  epsilon: number;
  delta: number;
}

/** `place` opens each message. */
interface Request {
  place: string;
  past?: readonly Spending[];
  plan?: object;
  limit?: Partial<Limit>;
  examples?: number;
}

/** What weights cost that were trained with no noise. Any delta would do. */
export const UNBOUNDED: Limit = Object.freeze({ epsilon: Infinity, delta: 1e-5 });

let loading: Promise<CoreModule> | undefined;

/** One instance serves all, since it remembers what each kind of step costs. */
export function privacyCore(): Promise<CoreModule> {
  loading ??= loadCore('privacy').catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export async function account<T>(command: string, request: Request): Promise<T> {
  const json = plain(request, request.place, 'invalidOption');
  return (await privacyCore()).call<T>(command, json).value;
}

/** Refuses a delta that protects nobody. Give the number of examples where it is known. */
export async function checkDelta(place: string, delta: number, examples = 0): Promise<void> {
  await account('checkDelta', { place, limit: { delta }, examples });
}

/** 1e-5, or from 100,000 examples on a power of ten that is below one over their number. */
export const usualDelta = (examples: number): Promise<number> => account('usualDelta', { place: 'privacy', examples });

/** One entry for each rate and noise, in the order of their first use. */
export function addUp(charges: readonly Spending[]): Spending[] {
  const kinds = new Map<string, Spending>();
  for (const { sampleRate, noiseMultiplier, steps } of charges) {
    const key = `${sampleRate} ${noiseMultiplier}`;
    kinds.set(key, { sampleRate, noiseMultiplier, steps: steps + (kinds.get(key)?.steps ?? 0) });
  }
  return [...kinds.values()];
}

export async function epsilonOf(past: readonly Spending[], delta: number, place = 'privacy'): Promise<number> {
  return Number(await account('epsilon', { place, past, limit: { delta } }));
}

/** Gives null if no noise is enough. */
export function leastNoise(
  past: readonly Spending[],
  plan: { sampleRate: number; steps: number; share?: number },
  { epsilon, delta }: Limit,
  place = 'privacy',
): Promise<number | null> {
  return account('leastNoise', { place, past, plan, limit: { epsilon, delta } });
}

export function mostSteps(
  past: readonly Spending[],
  plan: { sampleRate: number; noiseMultiplier: number },
  { epsilon, delta }: Limit,
  place = 'privacy',
): Promise<number> {
  return account('mostSteps', { place, past, plan, limit: { epsilon, delta } });
}
