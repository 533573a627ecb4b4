// A privacy budget over a ledger, which other tabs and processes may be writing too.

import type { NoisyRelease, PrivacyBudget, Spending } from '../../base/types/privacy.js';
import { HomegradError } from '../../base/errors.js';
import { addUp, epsilonOf, leastNoise, type Limit, mostSteps } from './accountant.js';
import { ANY_FEDERATION, type Charge, contentsOf, type Ledger, newId, record } from './ledger.js';

/** A federation, and the most of a budget that its task may take. */
export interface Allowance {
  federation: string;
  epsilon: number;
}

export const isChargedTo = (federation: string, charge: Charge): boolean =>
  charge.federation === federation || charge.federation === ANY_FEDERATION;

export function budgetOver(ledger: Ledger, { epsilon, delta }: Limit, allowance?: Allowance): Required<PrivacyBudget> {
  const place = ledger.description;
  const charged = async (): Promise<Charge[]> => (await contentsOf(ledger)).charges;
  const history = async (): Promise<Spending[]> => addUp(await charged());
  const spent = async (): Promise<number> => epsilonOf(await history(), delta, place);
  const refusal = async (problem: string): Promise<HomegradError> => {
    const state = `has spent ${Number((await spent()).toPrecision(3))} of epsilon ${epsilon}`;
    return new HomegradError('budgetSpent', `${place} ${state}, and ${problem}; stop here, or accept a higher epsilon`);
  };

  /** Each limit that holds, the budget's own first, with what counts against it. */
  function boundsOn(charges: Charge[]): { past: Spending[]; limit: Limit }[] {
    const whole = { past: addUp(charges), limit: { epsilon, delta } };
    if (!allowance || allowance.epsilon >= epsilon) return [whole];
    const past = addUp(charges.filter((charge) => isChargedTo(allowance.federation, charge)));
    return [whole, { past, limit: { epsilon: allowance.epsilon, delta } }];
  }

  async function costOf(charges: Charge[], ...more: Spending[]): Promise<{ total: number; fits: boolean }> {
    const bounds = boundsOn(charges);
    const costs = await Promise.all(bounds.map(({ past }) => epsilonOf([...past, ...more], delta, place)));
    return { total: costs[0], fits: bounds.every(({ limit }, i) => costs[i] <= limit.epsilon) };
  }

  async function charge(id: string, spending: Spending): Promise<number> {
    const wanted = await costOf(await charged(), spending);
    if (wanted.total > epsilon) throw await refusal(`this would take it to ${Number(wanted.total.toPrecision(4))}`);
    if (!wanted.fits) throw await refusal('this federation has had all that its task asks for');
    await record(ledger, [{ id, ...spending, federation: allowance?.federation }]);

    // Of writers that race, the one whose line is earlier has the room.
    const charges = await charged();
    const own = charges.findIndex((each) => each.id === id);
    if (own < 0) throw new HomegradError('storageUnavailable', `${place} did not keep a charge; check its storage`);
    const { total, fits } = await costOf(charges.slice(0, own + 1));
    if (fits) return total;
    await record(ledger, [{ withdrawn: id }]);
    throw await refusal('another tab or program has just taken the rest');
  }

  async function releaseOnce(key: string, draw: () => Promise<NoisyRelease>): Promise<NoisyRelease> {
    const first = async () => (await contentsOf(ledger)).releases.find((each) => each.key === key);
    let release = await first();
    if (!release) {
      const [paidBy, { noiseMultiplier, values }] = [newId(), await draw()];
      if (typeof key !== 'string' || !Array.isArray(values) || !values.every(Number.isFinite))
        throw new HomegradError('invalidOption', 'releaseOnce: expects a string, and a draw of finite values');
      await charge(paidBy, { sampleRate: 1, noiseMultiplier, steps: 1 });
      const own = { key, paidBy, noiseMultiplier, values };
      await record(ledger, [own]);
      // Of writers that race, all give the figures of the earliest line.
      release = (await first()) ?? own;
      if (release.paidBy !== paidBy) await record(ledger, [{ withdrawn: paidBy }]);
    }
    return { noiseMultiplier: release.noiseMultiplier, values: release.values };
  }

  return Object.freeze<Required<PrivacyBudget>>({
    epsilon,
    delta,
    history,
    spent,
    releaseOnce,
    charge: (spending) => charge(newId(), { ...spending }),

    async stepsLeft(plan) {
      const bounds = boundsOn(await charged());
      return Math.min(...(await Promise.all(bounds.map(({ past, limit }) => mostSteps(past, plan, limit, place)))));
    },

    async noiseFor(plan) {
      const bounds = boundsOn(await charged());
      const least = await Promise.all(bounds.map(({ past, limit }) => leastNoise(past, plan, limit, place)));
      const noise = Math.max(...least.map((each) => each ?? Infinity));
      if (noise === Infinity) throw await refusal('no amount of noise keeps more steps within it');
      return noise;
    },
  });
}
