// Square products: on wasm against the processor's multiply-add peak, and on a GPU against the peers.

import { flopsPerStep } from '../flops.mjs';
import { PEAK, peakRunner } from '../peak.mjs';
import { judge, judgeAgainst } from '../report.mjs';
import { BACKENDS, workloadOf } from '../workloads.mjs';
import { casesOf, enterAll, timeInTurns } from './suite.mjs';

/** @type {import('./suite.mjs').Suite} */
export const matmul = {
  title: 'A square matrix product',
  cases: casesOf(['matmul256', 'matmul1024'], BACKENDS),
  async measure(context, which) {
    const { model, backend } = which;
    const workload = workloadOf(model);
    const products = workload.spec.layers.length - 1;
    const runners = await enterAll(context, which);
    const peak = backend === 'wasm' ? await peakRunner(context.harness, flopsPerStep(workload)) : undefined;
    const run = await timeInTurns(context, model, peak ? [...runners, peak] : runners);

    const perProduct = (/** @type {number} */ ms) => ms / products;
    const timings = run.timings.map(({ msPerStep, rounds, ...rest }) => {
      return { ...rest, msPerStep: perProduct(msPerStep), rounds: rounds.map(perProduct) };
    });
    const withdrawn = run.withdrawn.map((peer) => ({
      ...peer,
      atLeastMs: peer.atLeastMs && perProduct(peer.atLeastMs),
    }));
    const result = judge(model, backend, { timings, withdrawn });
    return [peak ? judgeAgainst(result, PEAK, workload.shareOfPeak) : result];
  },
};
