// Releases statistics with Gaussian noise, once the budget has been charged.

import type { PrivacyBudget } from '../api/privacy.js';
import { HomegradError } from '../errors.js';
import { privacyCore } from './accountant.js';

/** `getRandomValues` fills at most 65,536 bytes. */
const WORDS_AT_ONCE = 8192;

export interface Release {
  /** The most that adding or removing one example can move the values, as an L2 norm. */
  sensitivity: number;
  noiseMultiplier: number;
  budget: PrivacyBudget;
}

export async function releaseNoisy(
  values: Float64Array,
  { sensitivity, noiseMultiplier, budget }: Release,
): Promise<Float64Array<ArrayBuffer>> {
  const deviation = sensitivity * noiseMultiplier;
  if (!(deviation > 0 && Number.isFinite(deviation))) {
    throw new HomegradError('internal', `a release needs noise, but its deviation is ${deviation}`);
  }
  const core = await privacyCore();
  await budget.charge({ sampleRate: 1, noiseMultiplier, steps: 1 });
  const entropy = new BigUint64Array(2 * values.length);
  for (let i = 0; i < entropy.length; i += WORDS_AT_ONCE)
    crypto.getRandomValues(entropy.subarray(i, i + WORDS_AT_ONCE));
  return new Float64Array(core.call('addNoise', { deviation }, [values, entropy]).blobs[0].buffer);
}
