// A federation from its lobby to its final weights, or from wherever its file left off.

import { hasCode } from '../waiting.js';
import { NO_MODEL } from '../wire.js';
import { agree } from './agreement.js';
import { plural } from './collection.js';
import { dismiss } from './roster.js';
import { MOST_SUMS, noteScore, readyMembers, scoreRound, trainRound } from './round.js';
import { SharedModel } from './shared-model.js';
import type { State } from './state.js';

/** Twice a participant's longest pause between two tries. */
const RETURN_SECONDS = 10;

export interface Controls {
  /** Aborted to end the rounds, and by `closed` too. */
  stopped: AbortSignal;
  closed: AbortSignal;
  /** Called when rounds can begin. A driven federation awaits it, in place of rounds of its own. */
  drive?: () => Promise<void>;
}

async function awaitStart(state: State, signal: AbortSignal): Promise<void> {
  const { autoStart = false } = state.options;
  const enough = autoStart === true ? state.task.quorum : autoStart || Infinity;
  await state.until(() => state.stored.stage !== 'lobby' || state.roster.connected().length >= enough, signal);
  if (state.stored.stage === 'lobby') state.stored.stage = 'running';
  await state.save();
}

/** Without it, the first few to be ready would run through rounds before the rest. */
async function awaitEveryone(state: State, signal: AbortSignal): Promise<void> {
  const present = () => state.roster.members.filter(({ standing }) => standing === 'present');
  state.announce('waiting', 'Waiting for the participants to be ready.');
  await state.until(() => present().every(({ seat }) => seat), signal, Math.min(state.deadline, RETURN_SECONDS));
  for (const member of present()) if (!member.seat) member.standing = 'away';
  if (state.model) await state.until(() => present().every(({ seat }) => seat?.ready), signal, state.deadline);
}

/** Whatever participants do, the rounds wait for others and do not end. */
async function runRounds(state: State, stopped: AbortSignal): Promise<void> {
  const { strategy, rounds, secure } = state.task;
  const model = state.requireModel();
  for (let unchanged = 0; state.round < rounds;) {
    if (secure && unchanged === MOST_SUMS) {
      // Nobody may be in another sum from these weights, and it would leave them as they are.
      state.stored.ending = 'because training no longer changes the weights';
      return;
    }
    const before = model.weights;
    await trainRound(state, { strategy, once: false, signal: stopped });
    unchanged = model.has(before) ? unchanged + 1 : 0;
  }
}

async function train(state: State, { stopped, drive }: Controls): Promise<void> {
  await awaitStart(state, stopped);
  if (!state.model) {
    await awaitEveryone(state, stopped);
    const model = await SharedModel.open(state, await agree(state, stopped));
    // No participant adopts a plan that a restart could replace.
    await state.save();
    state.model = model;
    state.roster.broadcast(model.planFrame);
  }
  await awaitEveryone(state, stopped);
  await (drive ? drive() : runRounds(state, stopped));
}

/** The last weights have no score yet. Nobody is waited for who is not there. */
async function scoreLast(state: State, closed: AbortSignal): Promise<void> {
  const quorum = state.task.secure ? state.task.quorum : 1;
  if (state.round === 0 || readyMembers(state).length < quorum) return;
  try {
    noteScore(state, await scoreRound(state, quorum, closed));
  } catch (error) {
    if (!hasCode(error, 'noQuorum')) throw error;
  }
}

export async function runFederation(state: State, controls: Controls): Promise<void> {
  const { stored, roster } = state;
  if (stored.stage === 'closing') await awaitEveryone(state, controls.closed);
  if (stored.stage === 'lobby' || stored.stage === 'running') {
    await train(state, controls).catch((error: unknown) => {
      if (controls.closed.aborted || !hasCode(error, 'aborted')) throw error;
    });
    stored.stage = 'closing';
    await state.save();
  }
  if (stored.stage === 'closing') {
    await scoreLast(state, controls.closed);
    stored.stage = 'finished';
    await state.save();
  }
  const why = stored.ending ? `, ${stored.ending}` : '';
  if (state.model?.isTrained) {
    state.announce('finished', `Finished after ${plural(state.round, 'round')}${why}.`);
    return roster.broadcast(state.model.finalFrame());
  }
  state.announce('stopped', `Stopped before any round had finished${why}, so there is no model.`);
  for (const { seat } of roster.members) if (seat) dismiss(seat.channel, 'ended', NO_MODEL);
}
