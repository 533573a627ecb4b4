// One round of training, and one of scores.

import { hex } from '../../base/hex.js';
import { MIN_SECURE_MEMBERS } from '../secure/index.js';
import { readScore, SCORE_LENGTH } from '../sites/index.js';
import type { RoundScore } from '../sites/types.js';
import type { RoundRecord, Strategy } from '../types.js';
import { notify } from '../waiting.js';
import { writeMessage } from '../wire.js';
import { collect } from './collect.js';
import { FailedAttempt } from './collect-secure.js';
import type { Request } from './collection.js';
import { MAX_MEMBERS, type Member } from './roster.js';
import type { State } from './state.js';
import { digestOf } from './stored.js';

export interface RoundSettings {
  strategy: Strategy;
  mu?: number;
  learningRate?: number;
  once: boolean;
  signal: AbortSignal;
}

/** How many weights' digests are remembered. Only the present weights can come up again, unless a driver goes back. */
const REMEMBERED = 256;

/** The most sums from the same weights that one member is in. Many could be separated, even with secret factors. */
export const MOST_SUMS = 3;

class AlreadyScored extends Error {}

const scorersOf = (members: Member[]): Member[] => members.filter(({ scores }) => scores);

export const readyMembers = ({ roster }: State): Member[] =>
  roster.members.filter(({ seat, standing }) => seat?.ready && standing === 'present');

/** Whether participants send their scores at all. */
export const sharesScores = ({ task }: State): boolean => !task.privacy && task.data.test !== 0;

/** Names the present weights, where secure sums on them must be remembered. */
async function fingerprint(state: State): Promise<string> {
  return state.task.secure ? hex((await digestOf(state.requireModel().weights)).subarray(0, 8)) : '';
}

function rememberScores({ stored: { unmasked } }: State, digest: string): void {
  unmasked.scored = [...unmasked.scored, digest].slice(-REMEMBERED);
}

function rememberUpdates({ stored: { unmasked, driven } }: State, digest: string, members: Member[]): void {
  const recent = driven ? unmasked.trained.slice(-REMEMBERED) : [];
  const kept = unmasked.trained.filter((sum) => sum.digest === digest || recent.includes(sum));
  unmasked.trained = [...kept, { digest, members: members.map(({ id }) => id) }];
}

/**
 * Trains from the shared weights, replaces them and stores the round. Gives its record, and the score of the weights
 * that it began with.
 *
 * Two secure sums from the same weights could be subtracted, to show the update or the score of a member who is in only
 * one. So when there may have been a sum already, no scores are asked for, and `again` has each member scale its update
 * by a secret factor. Nothing shows who spoiled a sum, so members' last sums are taken by halves: one who spoils them
 * all is in only one half.
 */
export async function trainRound(
  state: State,
  settings: RoundSettings,
): Promise<{ record: RoundRecord; score?: RoundScore }> {
  const { task, stored } = state;
  const { strategy, mu, learningRate, once, signal } = settings;
  const model = state.requireModel();
  const round = state.round + 1;
  const start = performance.now();
  const digest = await fingerprint(state);
  const ready = readyMembers(state);
  let hasFewScorers = task.secure && ready.length >= task.quorum && scorersOf(ready).length < MIN_SECURE_MEMBERS;

  const requestFor = (): Request => {
    const earlier = stored.unmasked.trained.filter((sum) => sum.digest === digest);
    const mayAdd = ({ id }: Member): boolean =>
      earlier.filter(({ members }) => members.includes(id)).length < MOST_SUMS;
    const candidates = (): Member[] => readyMembers(state).filter(mayAdd);
    const half = Math.max(task.quorum, Math.floor(candidates().length / 2));
    const again = earlier.length > 0;
    const scores = sharesScores(state) && !hasFewScorers && !stored.unmasked.scored.includes(digest);
    return {
      phase: 'training',
      title: `Round ${round}${stored.driven ? '' : ` of ${task.rounds}`}`,
      shape: { update: model.weights.length, sums: scores ? SCORE_LENGTH : 0 },
      frame: (id) => writeMessage({ type: 'train', id, round, scores, again, mu, learningRate }, model.weights),
      candidates,
      isExhausted: () => !readyMembers(state).every(mayAdd),
      count: Math.min(task.perRound ?? MAX_MEMBERS, earlier.length < MOST_SUMS - 1 ? MAX_MEMBERS : half),
      quorum: task.quorum,
      trim: strategy.type === 'trimmedMean' ? strategy.trim : undefined,
      once,
      signal,
      beforeUnmasking(members) {
        if (scores && scorersOf(members).length < MIN_SECURE_MEMBERS) {
          hasFewScorers = true;
          throw new FailedAttempt('A sum was not unmasked, since it held the scores of too few');
        }
        rememberUpdates(state, digest, members);
        if (scores) rememberScores(state, digest);
        return state.save();
      },
    };
  };
  const { sum, vectors } = await collect(state, requestFor, (sum) => ({ sum, vectors: model.after(strategy, sum) }));
  const score = sum.sums.length > 0 ? await readScore(model.plan, sum.sums) : undefined;
  const test = await model.measure(vectors[0]);

  // Nothing is awaited from here to the save, so no file holds half of a round.
  const seconds = (performance.now() - start) / 1000;
  const record = {
    round,
    chosen: sum.chosen,
    participants: sum.members.length,
    examples: Math.round(sum.weight),
    seconds,
    ...(test && { test }),
  };
  noteScore(state, { score });
  stored.vectors = vectors;
  stored.history.push(record);
  for (const member of sum.members) member.rounds++;
  await state.save();
  state.changed();
  notify(state.options.onRound, record);
  return { record, score };
}

/** Adds to the latest round's record. Records are replaced and never changed, so a status can share them. */
export function noteScore({ stored: { history } }: State, { score, test }: Pick<RoundRecord, 'score' | 'test'>): void {
  const last = history.length - 1;
  if (last >= 0) history[last] = { ...history[last], ...(score && { score }), ...(test && { test }) };
}

/** Has everyone score the shared weights. Rejects with `noQuorum` if too few do so in time. */
export async function scoreRound(
  state: State,
  quorum: number,
  signal: AbortSignal,
): Promise<{ participants: number; score?: RoundScore }> {
  const model = state.requireModel();
  const digest = await fingerprint(state);
  const candidates = (): Member[] => (state.task.secure ? scorersOf(readyMembers(state)) : readyMembers(state));
  const hasFewScorers = readyMembers(state).length >= quorum && candidates().length < quorum;
  if (!sharesScores(state) || hasFewScorers) return { participants: 0 };
  const requestFor = (): Request => {
    if (state.stored.unmasked.scored.includes(digest)) throw new AlreadyScored();
    return {
      phase: 'scoring',
      title: 'Scoring the model',
      shape: { update: 0, sums: SCORE_LENGTH },
      frame: (id) => writeMessage({ type: 'score', id, round: state.round }, model.weights),
      candidates,
      count: MAX_MEMBERS,
      quorum,
      once: true,
      signal,
      beforeUnmasking() {
        rememberScores(state, digest);
        return state.save();
      },
    };
  };
  try {
    const { members, sums } = await collect(state, requestFor, (sum) => sum);
    return { participants: members.length, score: await readScore(model.plan, sums) };
  } catch (error) {
    if (error instanceof AlreadyScored) return { participants: 0 };
    throw error;
  }
}
