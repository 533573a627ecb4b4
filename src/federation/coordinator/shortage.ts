// Says why a request lacks its quorum, and what would help.

import { MIN_SECURE_MEMBERS } from '../secure/index.js';
import { ASK_FOR_PLAIN } from '../task.js';
import type { Member } from './roster.js';
import type { Shortage, State } from './state.js';

export interface Wanted {
  /** Such as "Round 3 of 20". */
  title: string;
  /** The fewest answers that will do. */
  quorum: number;
  /** Whether members are left out because they may be in no more secure sums. */
  isExhausted?(): boolean;
}

const WAYS_ON = 'Others can join, or the organiser can stop the federation.';

/** A pass gives no reason, so this names the usual one. It goes after a problem, and is empty if nobody passed. */
export function andPasses({ size }: Set<Member>): string {
  return size > 0 ? `; ${size} sat it out, as when training diverges and needs a lower learning rate` : '';
}

export function shortageOf({ task, roster }: State, wanted: Wanted, passed = new Set<Member>()): Shortage {
  const problem = `${wanted.title} is waiting for a quorum of ${wanted.quorum}${andPasses(passed)}.`;
  if (wanted.isExhausted?.()) {
    const why = 'Its secure sums were spoiled or cut off, and more from the same participants could expose an update.';
    return { waitingFor: 'newcomers', message: `${problem} ${why} ${WAYS_ON}` };
  }
  const spent = roster.members.filter(({ standing }) => standing === 'spent').length;
  if (spent > 0) {
    const why = `${spent} ${spent === 1 ? 'has' : 'have'} too little privacy budget to train.`;
    return { waitingFor: 'budgets', message: `${problem} ${why} ${WAYS_ON}` };
  }
  const isTooSmall = task.secure && roster.members.length < MIN_SECURE_MEMBERS;
  const cure = `Secure aggregation needs ${MIN_SECURE_MEMBERS}. For fewer, start anew in another folder and ${ASK_FOR_PLAIN}.`;
  return { waitingFor: 'participants', message: isTooSmall ? `${problem} ${cure}` : problem };
}
