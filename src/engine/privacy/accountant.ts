// Calls the accountant in core/train/privacy, which checks what it is given.

import type { Spending } from '../../base/types/privacy.js';
import type { CoreModule } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { plain } from '../arguments.js';

export interface Limit {
  epsilon: number;
  delta: number;
}

/** What weights cost that were trained with no noise. Any delta would do. */
export const UNBOUNDED: Limit = Object.freeze({ epsilon: Infinity, delta: 1e-5 });

/** One instance serves all, since it remembers what each kind of step costs. */
export const privacyCore = (): Promise<CoreModule<'federation'>> => sharedCore('federation');

/** What a user gave, as JSON that the core refuses by name where it is wrong. `caller` opens each message. */
export const asGiven = <T>(value: T, caller: string): T => plain(value, caller, 'invalidOption') as T;

export async function checkLimit(caller: string, { epsilon, delta }: Partial<Limit>): Promise<void> {
  (await privacyCore()).call('checkLimit', asGiven({ caller, limit: { epsilon, delta } as Limit }, caller));
}

/** Refuses a delta that protects nobody. Give the number of examples where it is known. */
export async function checkDelta(caller: string, delta: number, examples = 0): Promise<void> {
  (await privacyCore()).call('checkDelta', asGiven({ caller, limit: { delta }, examples }, caller));
}

/** 1e-5, or from 100,000 examples on a power of ten that is below one over their number. */
export const usualDelta = async (examples: number): Promise<number> =>
  (await privacyCore()).call('usualDelta', examples);

/** One entry for each rate and noise, in the order of their first use. */
export function addUp(charges: readonly Spending[]): Spending[] {
  const kinds = new Map<string, Spending>();
  for (const { sampleRate, noiseMultiplier, steps } of charges) {
    const key = `${sampleRate} ${noiseMultiplier}`;
    kinds.set(key, { sampleRate, noiseMultiplier, steps: steps + (kinds.get(key)?.steps ?? 0) });
  }
  return [...kinds.values()];
}

export async function epsilonOf(past: readonly Spending[], delta: number, caller = 'privacy'): Promise<number> {
  return (await privacyCore()).call('epsilon', asGiven({ caller, past, limit: { delta } }, caller));
}

/** Gives null if no noise is enough. */
export async function leastNoise(
  past: readonly Spending[],
  plan: { sampleRate: number; steps: number; share?: number },
  { epsilon, delta }: Limit,
  caller = 'privacy',
): Promise<number | null> {
  return (await privacyCore()).call('leastNoise', asGiven({ caller, past, plan, limit: { epsilon, delta } }, caller));
}

export async function mostSteps(
  past: readonly Spending[],
  plan: { sampleRate: number; noiseMultiplier: number },
  { epsilon, delta }: Limit,
  caller = 'privacy',
): Promise<number> {
  return (await privacyCore()).call('mostSteps', asGiven({ caller, past, plan, limit: { epsilon, delta } }, caller));
}
