// Has the sites agree on a plan: on names and types, and then on units and scaling. What the task declares is left out.

import { sharedCore } from '../../base/core/shared.js';
import { listNames } from '../../data/columns/names.js';
import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../index.js';
import { MIN_SECURE_MEMBERS } from '../secure/index.js';
import { agreePlan } from '../sites/index.js';
import type { Description, TrainingPlan } from '../sites/types.js';
import { ASK_FOR_PLAIN } from '../task.js';
import { hasCode, messageOf } from '../waiting.js';
import { invalidMessage, writeMessage } from '../wire.js';
import { ableMembers, sumStatistics, withVotes } from './agreement-sums.js';
import { gather, noQuorum } from './collection.js';
import type { Answer, Member } from './roster.js';
import type { State } from './state.js';

const MAX_DESCRIPTION_BYTES = 2 ** 20;

async function describeAll(state: State, core: CoreModule<'sites'>, signal: AbortSignal): Promise<Description[]> {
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
    descriptions.set(
      member,
      core.call('checkDescription', { task, description: JSON.stringify(answer.description ?? null) }),
    );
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

/** Why the agreement cannot go on, if sites were held back and too few are left. */
function impasse(state: State): string | undefined {
  const { task, roster } = state;
  const held = roster.members.flatMap(({ name, heldBack }) => (heldBack ? { name, ...heldBack } : []));
  const left = held.length > 0 ? ableMembers(state).length : Infinity;
  if (left >= task.quorum) return undefined;
  const columns = listNames([...new Set(held.flatMap(({ columns }) => columns))]);
  if (held.every(({ disputed }) => disputed)) {
    return `the sites seem to give ${columns} in different units, and none has a majority. Have them settle on one unit, and join again`;
  }
  const names = held.map(({ name }) => name).join(', ');
  const problem = `${names} ${held.length > 1 ? 'are' : 'is'} held back for other units in ${columns}, which leaves ${left} of the ${task.quorum} that are needed`;
  const cure = 'A site that is held back can convert its file and join again, or another site can join';
  if (!task.secure || left !== MIN_SECURE_MEMBERS - 1) return `${problem}. ${cure}`;
  return `${problem}, since two could work out each other's updates. ${cure}. To go on with two, start anew in another folder and ${ASK_FOR_PLAIN}`;
}

/** Gives no plan if sites are held back in a way that calls for a new start. */
async function attempt(
  state: State,
  core: CoreModule<'sites'>,
  stopped: AbortSignal,
): Promise<TrainingPlan | undefined> {
  const { task, roster, stored } = state;
  const ending = new AbortController();
  const { signal } = ending;
  const earlier = new Set(roster.members.map(({ heldBack }) => heldBack));
  const look = (): void => {
    const ties = roster.members.flatMap(({ heldBack }) =>
      heldBack?.disputed && !earlier.has(heldBack) ? heldBack : [],
    );
    for (const units of ties) stored.votes &&= core.call('reopenVotes', { votes: stored.votes, units });
    // An answer that is on its way would be refused as late, and its sender warned.
    const isQuiet = (): boolean => [...(roster.exchange?.waiting ?? [])].every(({ stalled }) => stalled);
    if (stopped.aborted || ((ties.length > 0 || impasse(state)) && isQuiet())) ending.abort();
  };
  stopped.addEventListener('abort', look);
  state.watchers.add(look);
  look();
  try {
    const described =
      core.call('declaredOutline', { task }) ??
      core.call('agreeOutline', { task, descriptions: await describeAll(state, core, signal) });
    const outline = await withVotes(state, core, described, signal);
    return await agreePlan(task, outline, await sumStatistics(state, core, outline, signal));
  } catch (error) {
    if (stopped.aborted || !hasCode(error, 'aborted')) throw error;
    return undefined;
  } finally {
    state.watchers.delete(look);
    stopped.removeEventListener('abort', look);
  }
}

/** What the sites' data can be to blame for. */
const DISAGREEMENTS = ['invalidData', 'tooLarge', 'invalidSpec'] as const;

/** Where these sites cannot agree, it says why and tries again when one has come or gone. */
export async function agree(state: State, signal: AbortSignal): Promise<TrainingPlan> {
  const { roster } = state;
  const core = await sharedCore('sites');
  for (;;) {
    const [moves, problem] = [roster.moves, impasse(state)];
    try {
      if (problem) throw new HomegradError('invalidData', problem);
      const plan = await attempt(state, core, signal);
      if (plan) return plan;
    } catch (error) {
      const isShort = hasCode(error, 'noQuorum');
      if (state.options.simulated || !(isShort || DISAGREEMENTS.some((code) => hasCode(error, code)))) throw error;
      state.announce(
        'waiting',
        `The sites could not agree: ${messageOf(error)}.`,
        problem ? 'participants' : undefined,
      );
      await state.until(() => roster.moves !== moves, signal, isShort ? state.deadline : Infinity);
    }
  }
}
