// A privacy budget over a ledger, which other tabs and processes may be writing too.

import type { PrivacyBudget, Spending } from '../api/privacy.js';
import { HomegradError } from '../errors.js';
import { addUp, epsilonOf, leastNoise, type Limit, mostSteps } from './accountant.js';
import { chargesOf, type Ledger, record } from './ledger.js';

export function budgetOver(ledger: Ledger, { epsilon, delta }: Limit): PrivacyBudget {
  const place = ledger.description;
  const limit = { epsilon, delta };
  const history = async (): Promise<Spending[]> => addUp(await chargesOf(ledger));
  const spent = async (): Promise<number> => epsilonOf(await history(), delta, place);
  const refusal = async (problem: string): Promise<HomegradError> => {
    const state = `has spent ${Number((await spent()).toPrecision(3))} of epsilon ${epsilon}`;
    return new HomegradError('budgetSpent', `${place} ${state}, and ${problem}; stop here, or accept a higher epsilon`);
  };

  return Object.freeze<PrivacyBudget>({
    ...limit,
    history,
    spent,
    stepsLeft: async (plan) => mostSteps(await history(), plan, limit, place),

    async noiseFor(plan) {
      const noise = await leastNoise(await history(), plan, limit, place);
      if (noise === null) throw await refusal('no amount of noise keeps more steps within it');
      return noise;
    },

    async charge(given) {
      const spending = { ...given };
      const past = await history();
      const wanted = await epsilonOf([...past, spending], delta, place);
      if (wanted > epsilon) throw await refusal(`this would take it to ${Number(wanted.toPrecision(4))}`);
      const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
      await record(ledger, { id, ...spending });

      // Of writers that race, the one whose line is earlier has the room.
      const charges = await chargesOf(ledger);
      const own = charges.findIndex((charge) => charge.id === id);
      if (own < 0) throw new HomegradError('storageUnavailable', `${place} did not keep a charge; check its storage`);
      const total = await epsilonOf(addUp(charges.slice(0, own + 1)), delta, place);
      if (total <= epsilon) return total;
      await record(ledger, { withdrawn: id });
      throw await refusal('another tab or program has just taken the rest');
    },
  });
}
