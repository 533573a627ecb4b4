// Collects a sum in the way that the task says, and tries again when an attempt fails.

import { hasCode, messageOf } from '../waiting.js';
import { collectPlain } from './collect-plain.js';
import { collectSecure, FailedAttempt } from './collect-secure.js';
import type { Collected, Request } from './collection.js';
import type { Member } from './roster.js';
import type { State } from './state.js';

const MAX_PAUSE_SECONDS = 5;
/** For a request that does not wait for people. One dropout should not fail it. */
const ATTEMPTS = 3;

/**
 * Each attempt has a request of its own, since what is safe to ask depends on what the last one unmasked. `use` may
 * refuse the sum with `invalidWeights`, as it must when a masked update was absurd.
 */
export async function collect<T>(state: State, requestFor: () => Request, use: (sum: Collected) => T): Promise<T> {
  const barred = new Set<Member>();
  for (let attempt = 0; ; attempt++) {
    const given = requestFor();
    const candidates = (): Member[] => {
      const all = given.candidates();
      const trusted = all.filter((member) => !barred.has(member));
      return trusted.length >= given.quorum ? trusted : all;
    };
    const request = { ...given, candidates };
    try {
      return use(await (state.task.secure ? collectSecure(state, request, attempt) : collectPlain(state, request)));
    } catch (error) {
      if (!(error instanceof FailedAttempt) && !hasCode(error, 'invalidWeights')) throw error;
      if ((request.once || state.options.simulated) && attempt + 1 >= ATTEMPTS) throw error;
      if (error instanceof FailedAttempt) for (const suspect of error.suspects) barred.add(suspect);
      state.announce('waiting', `${messageOf(error)}. It will be tried again.`);
      await state.until(() => false, request.signal, Math.min(MAX_PAUSE_SECONDS, 0.05 * 2 ** attempt));
    }
  }
}
