// Runs a heat whose contestants each have a worker or process, which can be ended at any moment and may crash.

import { reasonOf, runHeat } from '../heat.mjs';
import { judge } from '../report.mjs';
import { contestantsFor, WORKLOADS, workloadOf } from '../workloads.mjs';

/**
 * @typedef {import('./answer.mjs').Request} Request
 * @typedef {import('./answer.mjs').Reply} Reply
 * @typedef {(hear: (reply: Reply) => void) => { send: (request: Request) => void, end: () => void }} Launch
 *   Starts a worker or process. A crash is heard as an error.
 *
 * @typedef {object} Arena
 * @property {Launch} launch
 * @property {string[]} peers
 * @property {Omit<import('../heat.mjs').Length, 'checkSteps'>} length
 * @property {AbortSignal} [signal]
 * @property {(contestant: string, activity: 'checking' | 'timing') => void} [onTurn]
 * @typedef {import('../report.mjs').Result} Result
 */

/** The workloads whose data is made up or is carried along. */
export const MODELS = Object.keys(WORKLOADS).filter(
  (model) => WORKLOADS[model].data !== 'fashion' && !WORKLOADS[model].isNativeOnly,
);
export const DEFAULT_MODELS = ['mlp', 'cnn'];

/** @param {import('./answer.mjs').Ticket} ticket @param {Arena} arena */
function remoteRunner(ticket, { launch, onTurn }) {
  /** @type {((reply: Reply) => void) | undefined} */
  let settle;
  /** @type {string | undefined} */
  let failure;
  /** @param {Reply} reply */
  const hear = (reply) => {
    failure ??= reply.error;
    settle?.(reply);
  };
  const { send, end } = launch(hear);
  /** @param {Request} request @returns {Promise<any>} */
  const ask = (request) =>
    new Promise((resolve, reject) => {
      settle = ({ value }) => (failure === undefined ? resolve(value) : reject(new Error(failure)));
      if (failure === undefined) send(request);
      else settle({});
    });

  return {
    name: ticket.contestant,
    /** @param {number} steps @param {boolean} [rewind] */
    round(steps, rewind) {
      onTurn?.(ticket.contestant, rewind ? 'checking' : 'timing');
      return ask({ ticket, steps, rewind });
    },
    async stop() {
      hear({ error: 'it was stopped' });
      end();
    },
  };
}

/**
 * A peer that fails after its first rounds spoils the turns, so the heat starts again without it.
 * @param {string} model @param {string} backend @param {string[]} names @param {Arena} arena
 * @returns {Promise<import('../heat.mjs').Heat>}
 */
async function race(model, backend, names, arena) {
  const { signal, length, onTurn } = arena;
  let latest = names[0];
  /** @type {Arena['onTurn']} */
  const noteTurn = (name, activity) => {
    latest = activity === 'checking' ? names[0] : name;
    onTurn?.(name, activity);
  };
  const runners = names.map((contestant) =>
    remoteRunner({ contestant, model, backend }, { ...arena, onTurn: noteTurn }),
  );
  const stopAll = () => runners.forEach((runner) => void runner.stop());
  signal?.addEventListener('abort', stopAll);
  try {
    return await runHeat(runners, { ...length, checkSteps: workloadOf(model).checkSteps });
  } catch (error) {
    if (latest === names[0] || signal?.aborted) throw error;
    stopAll();
    const others = names.filter((name) => name !== latest);
    const { timings, withdrawn } = await race(model, backend, others, arena);
    return { timings, withdrawn: [...withdrawn, { name: latest, reason: `failed midway: ${reasonOf(error)}` }] };
  } finally {
    signal?.removeEventListener('abort', stopAll);
    stopAll();
  }
}

/** @param {string} model @param {string} backend @param {unknown} error @returns {Result} */
export const voidHeat = (model, backend, error) =>
  judge(model, backend, { timings: [], withdrawn: [] }, { target: undefined, failure: reasonOf(error) });

/** Rejects only when the signal is aborted. @param {string} model @param {string} backend @param {Arena} arena @returns {Promise<Result>} */
export async function referee(model, backend, arena) {
  arena.signal?.throwIfAborted();
  const names = contestantsFor(model, backend).filter((name, i) => i === 0 || arena.peers.includes(name));
  const verdict = await race(model, backend, names, arena).then(
    // The targets are for the project's own test bed.
    (heat) => judge(model, backend, heat, { target: undefined }),
    (error) => voidHeat(model, backend, error),
  );
  arena.signal?.throwIfAborted();
  return verdict;
}
