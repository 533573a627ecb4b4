// Pays for a site's noisy figures.

import { HomegradError, type PrivacyBudget } from '../../index.js';
import { releaseNoisy } from '../../privacy/release.js';

/** Spends a share of what is left. `noise` is the deviation. A site with nothing left gives zeros, and may still watch. */
export async function releaseShare(
  exact: number[],
  sensitivity: number,
  share: number,
  budget: PrivacyBudget,
): Promise<{ values: Float64Array; noise: number }> {
  try {
    const noiseMultiplier = await budget.noiseFor({ sampleRate: 1, steps: 1, share });
    const values = await releaseNoisy(Float64Array.from(exact), { sensitivity, noiseMultiplier, budget });
    return { values, noise: sensitivity * noiseMultiplier };
  } catch (error) {
    if (!(error instanceof HomegradError && error.code === 'budgetSpent')) throw error;
    return { values: new Float64Array(exact.length), noise: 0 };
  }
}
