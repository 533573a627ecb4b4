// Has the sites agree on a plan: first on names and types, then on scaling. Either is left out if the task declares it.

import {
  agreeOutline,
  agreePlan,
  checkDescription,
  checkStatistics,
  declaredOutline,
  statisticsLength,
} from '../sites/index.js';
import type { Description, Outline, Plan } from '../sites/types.js';
import { hasCode, messageOf } from '../waiting.js';
import { invalidMessage, writeMessage } from '../wire.js';
import { collect } from './collect.js';
import { FailedAttempt } from './collect-secure.js';
import { gather, noQuorum, type Request } from './collection.js';
import { type Answer, MAX_MEMBERS, type Member } from './roster.js';
import type { State } from './state.js';

const MAX_DESCRIPTION_BYTES = 2 ** 20;

/** The plan of a task that declares everything, which needs no site. */
export async function declaredPlan({ task }: State): Promise<Plan | undefined> {
  const outline = declaredOutline(task);
  return outline && statisticsLength(task, outline) === 0 ? agreePlan(task, outline, new Float64Array()) : undefined;
}

async function describeAll(state: State, signal: AbortSignal): Promise<Description[]> {
  const { task, roster } = state;
  const request = {
    title: 'The agreement',
    quorum: task.quorum,
    candidates: () => roster.connected(),
    once: false,
    signal,
  };
  await gather(state, request);
  const descriptions = new Map<Member, Description>();
  let frame: Uint8Array;
  const greet = (member: Member): void => {
    if (!descriptions.has(member)) roster.ask(member, frame, MAX_DESCRIPTION_BYTES);
  };
  const take = (member: Member, answer: Answer): void => {
    if (answer.type !== 'description') throw invalidMessage(`a "${answer.type}" came where a description is due`);
    if (descriptions.has(member)) throw invalidMessage('a description was repeated');
    descriptions.set(member, checkDescription(task, answer.description));
  };
  return state.exchange({ take, greet }, async ({ id, waiting }) => {
    frame = writeMessage({ type: 'describe', id });
    roster.connected().forEach(greet);
    state.announce('agreeing', 'Agreeing on names and types.');
    await state.until(() => waiting.size === 0, signal, state.deadline);
    for (const member of waiting) member.stalled = true;
    const present = roster.connected().flatMap((member) => descriptions.get(member) ?? []);
    if (present.length < task.quorum) throw noQuorum(request, `only ${present.length} described their data`);
    return present;
  });
}

/** A site's statistics are the same each time, so no two secure sums of them may partly overlap. */
async function sumStatistics(state: State, outline: Outline, signal: AbortSignal): Promise<Float64Array> {
  const { task, roster, stored } = state;
  const sums = statisticsLength(task, outline);
  if (sums === 0) return new Float64Array();
  const able = (): Member[] => roster.connected().filter(({ standing }) => standing !== 'spent');
  const summed = stored.unmasked.statistics;
  const safeAmong = (members: Member[]): Member[] => {
    if (summed.length === 0) return members;
    const known = { candidates: members.map(({ id }) => id), summed, quorum: task.quorum };
    return state.core.call<number[]>('chooseSafeGroup', known).value.map((id) => roster.members[id - 1]);
  };

  const requestFor = (): Request => ({
    phase: 'agreeing',
    title: `Summing statistics${summed.length > 0 ? ' again (from the very same participants, or only new ones)' : ''}`,
    shape: { update: 0, sums },
    frame: (id) => writeMessage({ type: 'statistics', id, outline: { ...outline, warnings: [] } }),
    candidates: () => safeAmong(able()),
    count: MAX_MEMBERS,
    quorum: task.quorum,
    once: false,
    signal,
    check: (values) => checkStatistics(task, outline, values),
    async beforeUnmasking(members) {
      if (safeAmong(members).length < members.length) {
        throw new FailedAttempt(
          'A sum of statistics was not unmasked, since it lacked some of those in an earlier one',
        );
      }
      summed.push(members.map(({ id }) => id));
      await state.save();
    },
  });
  return collect(state, requestFor, (total) => total.sums);
}

/** Where these sites cannot agree, it says why and tries again when one has come or gone. */
export async function agree(state: State, signal: AbortSignal): Promise<Plan> {
  const { task, roster } = state;
  for (;;) {
    const moves = roster.moves;
    try {
      const outline = declaredOutline(task) ?? (await agreeOutline(task, await describeAll(state, signal)));
      return await agreePlan(task, outline, await sumStatistics(state, outline, signal));
    } catch (error) {
      const isShort = hasCode(error, 'noQuorum');
      if (state.options.simulated || !(isShort || hasCode(error, 'invalidData'))) throw error;
      state.announce('waiting', `The sites could not agree: ${messageOf(error)}.`);
      await state.until(() => roster.moves !== moves, signal, isShort ? state.deadline : Infinity);
    }
  }
}
