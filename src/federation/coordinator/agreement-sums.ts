// The two sums of an agreement: the sites' votes on their units, and then their statistics.

import { foldName } from '../../data/columns/names.js';
import { MIN_SECURE_MEMBERS } from '../secure/index.js';
import {
  checkStatistics,
  countVotes,
  measuresOf,
  MOST_ODD_COLUMNS,
  MOST_VOTERS,
  statisticsLength,
  takesVote,
} from '../sites/index.js';
import type { OddUnits, Outline, Votes } from '../sites/types.js';
import { writeMessage } from '../wire.js';
import { collect } from './collect.js';
import { FailedAttempt } from './collect-secure.js';
import type { Collected, Request } from './collection.js';
import { MAX_MEMBERS, type Member } from './roster.js';
import type { State } from './state.js';

export const ableMembers = ({ roster }: State): Member[] =>
  roster.connected().filter(({ standing }) => standing !== 'spent');

/** The measures whose secure sum over so many members could be that of fewer than three. */
function withheldAmong({ task }: State, { votes = [] }: Outline, members: number): string[] {
  return task.secure ? votes.flatMap(([key, { lacking }]) => (members - lacking < MIN_SECURE_MEMBERS ? key : [])) : [];
}

/** A site's answer is the same each time, so no two secure sums may partly overlap. `summed` has the members of each. */
function sumOnce(state: State, outline: Outline, summed: number[][], signal: AbortSignal): Promise<Collected> {
  const { task, roster } = state;
  const title = outline.ballot ? 'Comparing units' : 'Summing statistics';
  const safeAmong = (members: Member[]): Member[] => {
    if (summed.length === 0) return members;
    const known = { candidates: members.map(({ id }) => id), summed, quorum: task.quorum };
    return state.core.call('safeGroup', known).map((id) => roster.members[id - 1]);
  };
  const candidates = (): Member[] => safeAmong(ableMembers(state));

  const requestFor = (): Request => {
    let withheld: string[] = [];
    return {
      phase: 'agreeing',
      title: `${title}${summed.length > 0 ? ' again (from the very same participants, or only new ones)' : ''}`,
      shape: { update: 0, sums: statisticsLength(task, outline) },
      frame(id) {
        withheld = withheldAmong(state, outline, candidates().length);
        const asked = { ...outline, ...(withheld.length > 0 && { withheld }), warnings: [] };
        return writeMessage({ type: 'statistics', id, outline: asked });
      },
      candidates,
      count: outline.ballot ? MOST_VOTERS : MAX_MEMBERS,
      quorum: outline.ballot ? Math.min(task.quorum, MOST_VOTERS) : task.quorum,
      once: false,
      signal,
      check: (values) => checkStatistics(task, outline, values),
      async beforeUnmasking(members) {
        if (safeAmong(members).length < members.length) {
          throw new FailedAttempt('A sum was not unmasked, since it lacked some of those in an earlier one');
        }
        if (withheldAmong(state, outline, members.length).length > withheld.length) {
          throw new FailedAttempt('A sum was not unmasked, since too few of those in it may have a column');
        }
        summed.push(members.map(({ id }) => id));
        await state.save();
      },
    };
  };
  return collect(state, requestFor, (total) => total);
}

/**
 * Gives the outline with the sites' votes. A secure vote on a measure stands for good, and those who come later are
 * judged by it, since a second one would differ from the first by just their votes.
 */
export async function withVotes(state: State, outline: Outline, signal: AbortSignal): Promise<Outline> {
  const { task, stored } = state;
  const keys = takesVote(task) ? measuresOf(task, outline).map(({ key }) => key) : [];
  if (keys.length === 0) return outline;
  let votes: Votes = stored.votes ?? [];
  const known = new Map(votes);
  const ballot = keys.filter((key) => !known.has(key));
  if (ballot.length > 0) {
    const summed = (stored.unmasked.votes ??= []);
    const { sums, members } = await sumOnce(state, { version: 2, ballot, warnings: [] }, summed, signal);
    votes = [...votes, ...(await countVotes(ballot, sums, members.length))];
    if (task.secure) stored.votes = votes;
    stored.unmasked.votes = [];
    await state.save();
  }
  const wanted = new Set(keys);
  return { ...outline, version: 2, votes: votes.filter(([key]) => wanted.has(key)) };
}

/** A tie can be broken only by another vote. */
export function reopenVotes({ stored }: State, { columns }: OddUnits): void {
  const isTied = (key: string): boolean =>
    columns.length === MOST_ODD_COLUMNS || columns.some((name) => foldName(key).startsWith(foldName(name)));
  stored.votes &&= stored.votes.filter(([key]) => !isTied(key));
}

export async function sumStatistics(state: State, outline: Outline, signal: AbortSignal): Promise<Float64Array> {
  if (statisticsLength(state.task, outline) === 0) return new Float64Array();
  return (await sumOnce(state, outline, state.stored.unmasked.statistics, signal)).sums;
}
