// A framework's side of a worker or process: it enters a run, and then does what the supervisor asks.

import { loadData } from '../data.mjs';
import { enter } from '../entry.mjs';
import { reasonOf } from '../timing.mjs';
import { workloadOf } from '../workloads.mjs';

/**
 * @typedef {{ framework: string, model: string, backend: string }} Ticket
 * @typedef {{ ticket: Ticket, steps: number, rewind?: boolean }} Request
 * @typedef {{ value?: unknown, error?: string }} Reply
 */

/**
 * Gives the function that answers each request. The first one enters the run.
 * @param {import('../data.mjs').ReadFile} read @param {string} [wasmFolder]
 * @returns {(request: Request) => Promise<Reply>}
 */
export function answerer(read, wasmFolder) {
  /** @param {Ticket} ticket */
  async function joinRun({ framework, model, backend }) {
    const workload = workloadOf(model);
    const [module, data] = await Promise.all([import(`../frameworks/${framework}.mjs`), loadData(workload, read)]);
    return enter(module, { backend, workload, wasmFolder }, data);
  }

  /** @type {ReturnType<typeof joinRun> | undefined} */
  let entering;
  return async ({ ticket, steps, rewind }) => {
    try {
      const entry = await (entering ??= joinRun(ticket));
      return { value: await entry.round(steps, rewind) };
    } catch (error) {
      return { error: reasonOf(error) };
    }
  };
}
