// Pays for a site's noisy figures, once.

import { HomegradError, type PrivacyBudget } from '../../index.js';
import { releaseOnce } from '../../engine/privacy/release.js';

/** Noise alone puts one figure in 500 million this many deviations from the truth. */
const STALE = 6;

/** The budget that pays, and the federation for which it remembers what it paid for. */
export interface BudgetAccount {
  budget: PrivacyBudget;
  federation: string;
}

/**
 * Adds noise to sums that one row moves by at most 1 each, for a share of what is left. `noise` is the deviation.
 *
 * Figures that were drawn before are given again for nothing, even after an edit, which they therefore do not show. Only
 * data that they are far from, such as another file, pays for new ones. A site with nothing left gives zeros, and may
 * still watch.
 */
export async function releaseShare(
  name: string,
  exact: number[],
  share: number,
  { budget, federation }: BudgetAccount,
): Promise<{ values: Float64Array; noise: number }> {
  const sensitivity = Math.sqrt(exact.length);
  try {
    for (let draw = 1; ; draw++) {
      const release = await releaseOnce(exact, { key: `${federation}/${name}/${draw}`, sensitivity, share, budget });
      if (exact.every((value, i) => Math.abs(release.values[i] - value) <= STALE * release.noise)) return release;
    }
  } catch (error) {
    if (!(error instanceof HomegradError && error.code === 'budgetSpent')) throw error;
    return { values: new Float64Array(exact.length), noise: 0 };
  }
}
