// Pays for a site's noisy figures, once.

import { HomegradError, type PrivacyBudget } from '../../index.js';
import { releaseOnce } from '../../engine/privacy/release.js';

/** Noise alone puts one figure in 500 million this many deviations from the truth. */
const STALE = 6;
/** The parts of what is left of a budget that a count, and the statistics, take. */
const [COUNT_SHARE, STATISTICS_SHARE] = [0.02, 0.1];

/** The budget that pays, and the federation for which it remembers what it paid for. */
export interface BudgetAccount {
  budget: PrivacyBudget | undefined;
  federation: string;
}

/**
 * Adds noise to sums that one row moves by at most 1 each, for a share of what is left. `noise` is the deviation.
 *
 * Figures that were drawn before are given again for nothing, even after an edit, which they therefore do not show. Only
 * data that they are far from, such as another file, pays for new ones. A site with nothing left gives zeros, and may
 * still watch.
 */
async function releaseShare(
  name: string,
  exact: number[],
  share: number,
  { budget, federation }: BudgetAccount,
): Promise<{ values: Float64Array; noise: number }> {
  if (!budget) throw new HomegradError('invalidOption', 'a private task needs a budget');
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

/** A count below its own noise would make the steps of private training far too long. */
export async function noisyCount(rows: number, account: BudgetAccount): Promise<number> {
  const { values, noise } = await releaseShare('rows', [rows], COUNT_SHARE, account);
  return Math.round(Math.max(values[0], noise, 1));
}

/** The sums as they are sent, after a 1 for the site and the variance of their noise. None cost nothing. */
export async function noisyStatistics(exact: Float64Array, account: BudgetAccount): Promise<Float64Array> {
  if (exact.length === 0) return exact;
  const { values, noise } = await releaseShare('statistics', [...exact], STATISTICS_SHARE, account);
  return Float64Array.of(1, noise ** 2, ...values);
}
