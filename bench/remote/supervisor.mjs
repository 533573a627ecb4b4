// Supervises a run whose frameworks each have a worker or process, which can be ended at any moment and may crash.

import { reasonOf, timeRun } from '../timing.mjs';
import { judge } from '../report.mjs';
import { frameworksFor, WORKLOADS, workloadOf } from '../workloads.mjs';

/**
 * @typedef {import('./answer.mjs').Request} Request
 * @typedef {import('./answer.mjs').Reply} Reply
 * @typedef {(hear: (reply: Reply) => void) => { send: (request: Request) => void, end: () => void }} Launch
 *   Starts a worker or process. A crash is heard as an error.
 *
 * @typedef {object} Harness
 * @property {Launch} launch
 * @property {string[]} peers
 * @property {Omit<import('../timing.mjs').Length, 'checkSteps'>} length
 * @property {AbortSignal} [signal]
 * @property {(framework: string, activity: 'checking' | 'timing') => void} [onTurn]
 * @typedef {import('../report.mjs').Result} Result
 */

/** The workloads whose data is made up or is carried along. */
export const MODELS = Object.keys(WORKLOADS).filter(
  (model) => WORKLOADS[model].data !== 'fashion' && !WORKLOADS[model].isNativeOnly,
);
export const DEFAULT_MODELS = ['mlp', 'cnn'];

/** @param {import('./answer.mjs').Ticket} ticket @param {Harness} harness */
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
    name: ticket.framework,
    /** @param {number} steps @param {boolean} [rewind] */
    round(steps, rewind) {
      onTurn?.(ticket.framework, rewind ? 'checking' : 'timing');
      return ask({ ticket, steps, rewind });
    },
    async stop() {
      hear({ error: 'it was stopped' });
      end();
    },
  };
}

/**
 * A peer that fails after its first rounds spoils the turns, so the run starts again without it.
 * @param {string} model @param {string} backend @param {string[]} names @param {Harness} harness
 * @returns {Promise<import('../timing.mjs').Run>}
 */
async function timeInTurns(model, backend, names, harness) {
  const { signal, length, onTurn } = harness;
  let latest = names[0];
  /** @type {Harness['onTurn']} */
  const noteTurn = (name, activity) => {
    latest = activity === 'checking' ? names[0] : name;
    onTurn?.(name, activity);
  };
  const runners = names.map((framework) =>
    remoteRunner({ framework, model, backend }, { ...harness, onTurn: noteTurn }),
  );
  const stopAll = () => runners.forEach((runner) => void runner.stop());
  signal?.addEventListener('abort', stopAll);
  try {
    return await timeRun(runners, { ...length, checkSteps: workloadOf(model).checkSteps });
  } catch (error) {
    if (latest === names[0] || signal?.aborted) throw error;
    stopAll();
    const others = names.filter((name) => name !== latest);
    const { timings, withdrawn } = await timeInTurns(model, backend, others, harness);
    return { timings, withdrawn: [...withdrawn, { name: latest, reason: `failed midway: ${reasonOf(error)}` }] };
  } finally {
    signal?.removeEventListener('abort', stopAll);
    stopAll();
  }
}

/** @param {string} model @param {string} backend @param {unknown} error @returns {Result} */
export const failedRun = (model, backend, error) =>
  judge(model, backend, { timings: [], withdrawn: [] }, { target: undefined, failure: reasonOf(error) });

/** Rejects only when the signal is aborted. @param {string} model @param {string} backend @param {Harness} harness @returns {Promise<Result>} */
export async function supervise(model, backend, harness) {
  harness.signal?.throwIfAborted();
  const names = frameworksFor(model, backend).filter((name, i) => i === 0 || harness.peers.includes(name));
  const verdict = await timeInTurns(model, backend, names, harness).then(
    // The targets are for the project's own test bed.
    (run) => judge(model, backend, run, { target: undefined }),
    (error) => failedRun(model, backend, error),
  );
  harness.signal?.throwIfAborted();
  return verdict;
}
