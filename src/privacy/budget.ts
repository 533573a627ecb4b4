// A privacy budget over a ledger, which other tabs and processes may be writing too.

import type { NoisyRelease, PrivacyBudget, Spending } from '../api/privacy.js';
import { HomegradError } from '../errors.js';
import { addUp, epsilonOf, leastNoise, type Limit, mostSteps } from './accountant.js';
import { contentsOf, type Ledger, record } from './ledger.js';

const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export function budgetOver(ledger: Ledger, { epsilon, delta }: Limit): Required<PrivacyBudget> {
  const place = ledger.description;
  const limit = { epsilon, delta };
  const history = async (): Promise<Spending[]> => addUp((await contentsOf(ledger)).charges);
  const spent = async (): Promise<number> => epsilonOf(await history(), delta, place);
  const refusal = async (problem: string): Promise<HomegradError> => {
    const state = `has spent ${Number((await spent()).toPrecision(3))} of epsilon ${epsilon}`;
    return new HomegradError('budgetSpent', `${place} ${state}, and ${problem}; stop here, or accept a higher epsilon`);
  };

  async function charge(id: string, spending: Spending): Promise<number> {
    const past = await history();
    const wanted = await epsilonOf([...past, spending], delta, place);
    if (wanted > epsilon) throw await refusal(`this would take it to ${Number(wanted.toPrecision(4))}`);
    await record(ledger, { id, ...spending });

    // Of writers that race, the one whose line is earlier has the room.
    const { charges } = await contentsOf(ledger);
    const own = charges.findIndex((each) => each.id === id);
    if (own < 0) throw new HomegradError('storageUnavailable', `${place} did not keep a charge; check its storage`);
    const total = await epsilonOf(addUp(charges.slice(0, own + 1)), delta, place);
    if (total <= epsilon) return total;
    await record(ledger, { withdrawn: id });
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
      await record(ledger, own);
      // Of writers that race, all give the figures of the earliest line.
      release = (await first()) ?? own;
      if (release.paidBy !== paidBy) await record(ledger, { withdrawn: paidBy });
    }
    return { noiseMultiplier: release.noiseMultiplier, values: release.values };
  }

  return Object.freeze<Required<PrivacyBudget>>({
    ...limit,
    history,
    spent,
    releaseOnce,
    charge: (spending) => charge(newId(), { ...spending }),
    stepsLeft: async (plan) => mostSteps(await history(), plan, limit, place),

    async noiseFor(plan) {
      const noise = await leastNoise(await history(), plan, limit, place);
      if (noise === null) throw await refusal('no amount of noise keeps more steps within it');
      return noise;
    },
  });
}
