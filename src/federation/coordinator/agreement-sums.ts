// The two sums of an agreement: the sites' votes on their units, and then their statistics.

import type { CoreModule } from '../../base/core/module.js';
import type { Outline } from '../sites/types.js';
import { writeMessage } from '../wire.js';
import { collect } from './collect.js';
import { FailedAttempt } from './collect-secure.js';
import type { Collected, Request } from './collection.js';
import { MAX_MEMBERS, type Member } from './roster.js';
import type { State } from './state.js';

/** The most ballots that add up exactly. */
const MOST_VOTERS = 255;

export const ableMembers = ({ roster }: State): Member[] =>
  roster.connected().filter(({ standing }) => standing !== 'spent');

/** A site's answer is the same each time, so no two secure sums may partly overlap. `summed` has the members of each. */
function sumOnce(
  state: State,
  core: CoreModule<'sites'>,
  outline: Outline,
  summed: number[][],
  signal: AbortSignal,
): Promise<Collected> {
  const { task, roster } = state;
  const title = outline.ballot ? 'Comparing units' : 'Summing statistics';
  const safeAmong = (members: Member[]): Member[] => {
    if (summed.length === 0) return members;
    const known = { candidates: members.map(({ id }) => id), summed, quorum: task.quorum };
    return state.core.call('safeGroup', known).map((id) => roster.members[id - 1]);
  };
  const candidates = (): Member[] => safeAmong(ableMembers(state));
  const withheldAmong = (members: number): string[] => core.call('withheldAmong', { task, outline, members });

  const requestFor = (): Request => {
    let withheld: string[] = [];
    return {
      phase: 'agreeing',
      title: `${title}${summed.length > 0 ? ' again (from the very same participants, or only new ones)' : ''}`,
      shape: { update: 0, sums: core.call('sumsLength', { task, outline }) },
      frame(id) {
        withheld = withheldAmong(candidates().length);
        const asked = { ...outline, ...(withheld.length > 0 && { withheld }), warnings: [] };
        return writeMessage({ type: 'statistics', id, outline: asked });
      },
      candidates,
      count: outline.ballot ? MOST_VOTERS : MAX_MEMBERS,
      quorum: outline.ballot ? Math.min(task.quorum, MOST_VOTERS) : task.quorum,
      once: false,
      signal,
      check: (sums) => core.call('checkSums', { task, outline, sums }),
      async beforeUnmasking(members) {
        if (safeAmong(members).length < members.length) {
          throw new FailedAttempt('A sum was not unmasked, since it lacked some of those in an earlier one');
        }
        if (withheldAmong(members.length).length > withheld.length) {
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
export async function withVotes(
  state: State,
  core: CoreModule<'sites'>,
  outline: Outline,
  signal: AbortSignal,
): Promise<Outline> {
  const { task, stored } = state;
  let votes = stored.votes ?? [];
  const ballot = core.call('ballotFor', { task, outline, votes });
  if (ballot) {
    const { sums, members } = await sumOnce(state, core, ballot, (stored.unmasked.votes ??= []), signal);
    votes = [...votes, ...core.call('countVotes', { outline: ballot, sums, sites: members.length })];
    if (task.secure) stored.votes = votes;
    stored.unmasked.votes = [];
    await state.save();
  }
  return core.call('withVotes', { task, outline, votes });
}

export async function sumStatistics(
  state: State,
  core: CoreModule<'sites'>,
  outline: Outline,
  signal: AbortSignal,
): Promise<Float64Array> {
  if (core.call('sumsLength', { task: state.task, outline }) === 0) return new Float64Array();
  return (await sumOnce(state, core, outline, state.stored.unmasked.statistics, signal)).sums;
}
