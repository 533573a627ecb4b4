// Releases statistics with Gaussian noise, once the budget has been charged.

import type { NoisyRelease, PrivacyBudget } from '../../base/types/privacy.js';
import { HomegradError } from '../../base/errors.js';
import { privacyCore } from './accountant.js';

/** `getRandomValues` fills at most 65,536 bytes. */
const WORDS_AT_ONCE = 8192;

async function withNoise(values: Float64Array, deviation: number): Promise<Float64Array<ArrayBuffer>> {
  if (!(deviation > 0 && Number.isFinite(deviation))) {
    throw new HomegradError('internal', `a release needs noise, but its deviation is ${deviation}`);
  }
  const core = await privacyCore();
  const entropy = new BigUint64Array(2 * values.length);
  for (let i = 0; i < entropy.length; i += WORDS_AT_ONCE)
    crypto.getRandomValues(entropy.subarray(i, i + WORDS_AT_ONCE));
  return core.call('addNoise', { values, deviation, entropy });
}

export interface OneRelease {
  /** The most that adding or removing one example can move the values, as an L2 norm. */
  sensitivity: number;
  budget: PrivacyBudget;
  /** Names the figures in the budget's record, so it holds nothing about the data. */
  key: string;
  /** The part of what is left of the budget that the first release takes. */
  share: number;
}

/** Asking again with a key gives the same figures for nothing. `noise` is their deviation. */
export async function releaseOnce(
  exact: readonly number[],
  { key, sensitivity, share, budget }: OneRelease,
): Promise<{ values: Float64Array<ArrayBuffer>; noise: number }> {
  const draw = async (): Promise<NoisyRelease> => {
    const noiseMultiplier = await budget.noiseFor({ sampleRate: 1, steps: 1, share });
    return { noiseMultiplier, values: [...(await withNoise(Float64Array.from(exact), sensitivity * noiseMultiplier))] };
  };
  const { noiseMultiplier, values } = await (budget.releaseOnce?.(`${key}/${exact.length}`, draw) ?? draw());
  // A budget of the caller's own making need not remember.
  if (!budget.releaseOnce) await budget.charge({ sampleRate: 1, noiseMultiplier, steps: 1 });
  return { values: Float64Array.from(values), noise: sensitivity * noiseMultiplier };
}
