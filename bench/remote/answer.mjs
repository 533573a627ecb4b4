// A contestant's side of a worker or process: it enters a heat, and then does what the referee asks.

import { loadData } from '../data.mjs';
import { enter } from '../entry.mjs';
import { reasonOf } from '../heat.mjs';
import { workloadOf } from '../workloads.mjs';

/**
 * @typedef {{ contestant: string, model: string, backend: string }} Ticket
 * @typedef {{ ticket: Ticket, steps: number, rewind?: boolean }} Request
 * @typedef {{ value?: unknown, error?: string }} Reply
 */

/**
 * Gives the function that answers each request. The first one enters the heat.
 * @param {import('../data.mjs').ReadFile} read @param {string} [wasmFolder]
 * @returns {(request: Request) => Promise<Reply>}
 */
export function answerer(read, wasmFolder) {
  /** @param {Ticket} ticket */
  async function enterHeat({ contestant, model, backend }) {
    const workload = workloadOf(model);
    const [module, data] = await Promise.all([import(`../contestants/${contestant}.mjs`), loadData(workload, read)]);
    return enter(module, { backend, workload, wasmFolder }, data);
  }

  /** @type {ReturnType<typeof enterHeat> | undefined} */
  let entering;
  return async ({ ticket, steps, rewind }) => {
    try {
      const entry = await (entering ??= enterHeat(ticket));
      return { value: await entry.round(steps, rewind) };
    } catch (error) {
      return { error: reasonOf(error) };
    }
  };
}
