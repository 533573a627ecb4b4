// What plain and secure collections share: the request, the result, and the choice of whom to ask.

import { HomegradError } from '../../index.js';
import type { FederationStatus } from '../types.js';
import type { Member } from './roster.js';
import { shortageOf, type Wanted } from './shortage.js';
import type { State } from './state.js';

/** One sum to be collected. */
export interface Request extends Wanted {
  phase: FederationStatus['phase'];
  shape: { update: number; sums: number };
  /** The frame that goes to every chosen member. */
  frame(id: string): Uint8Array;
  /** Those who could answer now. */
  candidates(): Member[];
  /** The most to ask. */
  count: number;
  /** Rejects with `noQuorum` at the deadline, where otherwise it would wait for more members. */
  once: boolean;
  signal: AbortSignal;
  /** Rejects if one member's unmasked sums cannot be right. */
  check?(sums: Float64Array): void;
  trim?: number;
  /** Awaited before a secure sum of these members is unmasked. */
  beforeUnmasking(members: Member[]): Promise<void>;
}

export interface Collected {
  /** How many were asked. */
  chosen: number;
  members: Member[];
  weight: number;
  sums: Float64Array;
  /** The mean update is `update / divisor`. */
  update: Float64Array;
  divisor: number;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function noQuorum({ title, quorum }: Wanted, problem: string): HomegradError {
  return new HomegradError('noQuorum', `${title} needs ${plural(quorum, 'participant')}, but ${problem}`);
}

/** A round would wait out its deadline for a stalled member, so one is asked only to make the quorum. */
export function choose(
  state: State,
  candidates: Member[],
  want: { count: number; quorum: number },
  attempt: number,
): Member[] {
  const lively = candidates.filter(({ stalled }) => !stalled);
  const pool = lively.length >= want.quorum ? lively : candidates;
  const draw = {
    candidates: pool.map(({ id }) => id),
    count: want.count,
    seed: state.task.seed,
    round: state.round,
    attempt,
  };
  return state.core.call('drawMembers', draw).map((id) => state.roster.members[id - 1]);
}

/** Waits until enough members could answer. */
export async function gather(
  state: State,
  request: Wanted & Pick<Request, 'candidates' | 'once' | 'signal'>,
): Promise<void> {
  const { quorum, once, signal } = request;
  const isEnough = (): boolean => request.candidates().length >= quorum;
  const seconds = state.options.simulated ? 0 : once ? state.deadline : Infinity;
  const due = performance.now() + 1000 * seconds;
  while (!isEnough()) {
    const said = shortageOf(state, request);
    state.announceShortage(said);
    const hasNews = (): boolean => isEnough() || shortageOf(state, request).message !== said.message;
    if (!(await state.until(hasNews, signal, Math.max(0, due - performance.now()) / 1000))) {
      throw noQuorum(request, `only ${request.candidates().length} can take part`);
    }
  }
}
