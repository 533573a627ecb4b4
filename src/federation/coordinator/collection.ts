// What plain and secure collections share: the request, the result, and the choice of whom to ask.

import { HomegradError } from '../../index.js';
import { MIN_SECURE_MEMBERS } from '../secure/index.js';
import { ASK_FOR_PLAIN } from '../task.js';
import type { FederationStatus } from '../types.js';
import type { Member } from './roster.js';
import type { State } from './state.js';

/** One sum to be collected. */
export interface Request {
  phase: FederationStatus['phase'];
  /** Such as "Round 3 of 20". */
  title: string;
  shape: { update: number; sums: number };
  /** The frame that goes to every chosen member. */
  frame(id: string): Uint8Array;
  /** Those who could answer now. */
  candidates(): Member[];
  /** The most to ask, and the fewest answers that will do. */
  count: number;
  quorum: number;
  /** Rejects with `noQuorum` at the deadline, where otherwise it would wait for more members. */
  once: boolean;
  signal: AbortSignal;
  /** Rejects if one member's unmasked sums cannot be right. */
  check?(sums: Float64Array): Promise<void>;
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

/** A pass gives no reason, so this names the usual one. It goes after a problem, and is empty if nobody passed. */
export function andPasses({ size }: Set<Member>): string {
  return size > 0 ? `; ${size} sat it out, as when training diverges and needs a lower learning rate` : '';
}

export function noQuorum({ title, quorum }: Pick<Request, 'title' | 'quorum'>, problem: string): HomegradError {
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
  return state.core.call<number[]>('chooseMembers', draw).value.map((id) => state.roster.members[id - 1]);
}

/** Waits until enough members could answer. */
export async function gather(
  state: State,
  request: Pick<Request, 'title' | 'quorum' | 'candidates' | 'once' | 'signal'>,
): Promise<void> {
  const { title, quorum, once, signal } = request;
  const isEnough = (): boolean => request.candidates().length >= quorum;
  if (isEnough()) return;
  const isTooSmall = state.task.secure && state.roster.members.length < MIN_SECURE_MEMBERS;
  const cure = ` Secure aggregation needs ${MIN_SECURE_MEMBERS}. For fewer, start anew in another folder and ${ASK_FOR_PLAIN}.`;
  state.announce('waiting', `${title} is waiting for a quorum of ${quorum}.${isTooSmall ? cure : ''}`);
  const seconds = state.options.simulated ? 0 : once ? state.deadline : Infinity;
  if (!(await state.until(isEnough, signal, seconds))) {
    throw noQuorum(request, `only ${request.candidates().length} can take part`);
  }
}
