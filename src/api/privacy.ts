// The call that gives an epsilon.

import type { Spending } from '../base/types/privacy.js';
import { asGiven, privacyCore } from '../engine/privacy/accountant.js';

/**
 * The epsilon of (epsilon, delta)-differential privacy after some steps of DP-SGD, by Rényi accounting.
 *
 * @example
 * await privacySpent({ sampleRate: 256 / 60000, noiseMultiplier: 1.1, steps: 14063, delta: 1e-5 }); // 2.6
 */
export async function privacySpent(plan: Spending & { delta: number }): Promise<number> {
  return (await privacyCore()).call('privacySpent', asGiven(plan, 'privacySpent'));
}
