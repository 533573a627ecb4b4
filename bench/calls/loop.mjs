// The page's side of the suite `calls`: a loop in which each call brings new arrays, and waits for its answer.

import { loadData, rowsOf } from '../data.mjs';
import { startingWeights } from '../entry.mjs';
import { workloadOf } from '../workloads.mjs';

/**
 * @typedef {import('homegrad').Tensor} Tensor
 * @typedef {Record<'predict' | 'learn', (x: Tensor, y: Tensor) => number | Promise<number>>} Calls
 *   They give the first probability, and the loss.
 * @typedef {(backend: string, workload: import('../workloads.mjs').Workload, weights: Record<string, import('homegrad').FloatTensor>) => Promise<Calls>} Start
 * @typedef {{ title: string, calls: [call: keyof Calls, rows: number][] }} Loop What one trip of the loop does.
 */

/** The trips whose answers are compared between frameworks. Later, their rounding errors have grown. */
const CHECKED_TRIPS = 100;

/** @param {Start} start @param {string} backend @param {string} model */
export async function enterLoops(start, backend, model) {
  const workload = workloadOf(model);
  const data = await loadData(workload, () => Promise.reject(new Error(`${model} has no seeded data`)));
  const weights = await startingWeights(workload.spec);
  const framework = await start(backend, workload, weights);
  let trips = 0;

  /** @param {Loop} loop */
  async function trip({ calls }) {
    const first = (trips++ * workload.batchSize) % data.y.data.length;
    let sum = 0;
    for (const [call, rows] of calls) {
      const { x, y } = rowsOf(data, first, rows);
      const answer = framework[call](x, y);
      sum += typeof answer === 'number' ? answer : await answer;
    }
    return sum;
  }

  return {
    /** The mean of the first answers. @param {Loop} loop */
    async check(loop) {
      let sum = 0;
      for (let i = 0; i < CHECKED_TRIPS; i++) sum += await trip(loop);
      return sum / CHECKED_TRIPS;
    },
    /** The time of one trip, in ms. @param {Loop} loop @param {number} roundMs */
    async round(loop, roundMs) {
      const [began, before] = [performance.now(), trips];
      while (performance.now() - began < roundMs) for (let i = 0; i < 16; i++) await trip(loop);
      return (performance.now() - began) / (trips - before);
    },
  };
}
