// The kinds of model that people train. One wasm thread is judged against the multiply-add peak, and shown beside
// native PyTorch and the browser peers.

import { flopsPerStep } from '../flops.mjs';
import { PEAK, peakRunner } from '../peak.mjs';
import { isPyTorch, pyTorchRunners } from '../pytorch.mjs';
import { AGAINST_PYTORCH, asideOf, judge, judgeAgainst, summarize } from '../report.mjs';
import { BACKENDS, FRAMEWORKS, frameworksFor, ORDINARY_MODELS } from '../workloads.mjs';
import { casesOf, enterAll, timeInTurns } from './suite.mjs';

const MODELS = Object.keys(ORDINARY_MODELS);
const GPU_BACKENDS = BACKENDS.filter((backend) => backend !== 'wasm');
/** The nominal FLOPs of convolutions that jax-js gets through in about two seconds on wasm. */
const PEER_CONVOLUTION_FLOPS = 5e8;
/** The browser peers decide no verdict here, so they get this share of the usual time. */
const PEER_BUDGET = 1 / 3;

/** The examples in a browser peer's step. A whole batch of convolutions would take it up to a minute. @param {import('../workloads.mjs').Workload} workload */
function peerBatchSize(workload) {
  const { spec, batchSize } = workload;
  const [{ type, stride = 1 }] = /** @type {import('../frameworks/peer.mjs').PeerLayer[]} */ (spec.layers);
  if (!type.startsWith('conv')) return batchSize;
  // jax-js is slower still with a stride.
  const cost = flopsPerStep(workload) * stride ** 2;
  return Math.min(batchSize, Math.ceil((batchSize * PEER_CONVOLUTION_FLOPS) / cost));
}

/** A step on part of the batch bounds a whole one from below. @param {import('../timing.mjs').Run} run @param {string[]} peers @param {string} reason */
function asBounds({ timings, withdrawn }, peers, reason) {
  const partial = timings.filter(({ name }) => peers.includes(name));
  return {
    timings: timings.filter((timing) => !partial.includes(timing)),
    withdrawn: [...withdrawn, ...partial.map(({ name, msPerStep }) => ({ name, reason, atLeastMs: msPerStep }))],
  };
}

/** Keeps one figure for PyTorch, that of its fastest form. @param {import('../timing.mjs').Run} run */
function withFastestPyTorch(run) {
  const [fastest, ...slower] = run.timings
    .filter(({ name }) => isPyTorch(name))
    .sort((a, b) => a.msPerStep - b.msPerStep);
  const kept = run.timings.filter((timing) => !slower.includes(timing));
  return { ...run, timings: kept.map((timing) => (timing === fastest ? { ...timing, name: 'PyTorch' } : timing)) };
}

/** @param {import('./suite.mjs').Context} context @param {import('./suite.mjs').Case} which */
async function measureOnWasm(context, { model, backend }) {
  const { harness, frameworks, length } = context;
  const workload = ORDINARY_MODELS[model];
  const peers = frameworksFor(model, backend).filter((name) => name !== 'homegrad' && frameworks.includes(name));
  const batchSize = peerBatchSize(workload);
  const isPartial = batchSize < workload.batchSize;
  const runners = [
    await harness.runner({ framework: 'homegrad', model, backend }),
    await peakRunner(harness, flopsPerStep(workload)),
    ...(frameworks.includes('pytorch') ? await pyTorchRunners(harness, model) : []),
  ];
  for (const framework of peers) {
    const runner = await harness.runner({ framework, model, backend, changes: { batchSize } });
    runners.push({ ...runner, unchecked: isPartial, budgetMs: PEER_BUDGET * length.budgetMs });
  }
  const run = withFastestPyTorch(await timeInTurns(context, model, runners));
  const reason = `took only ${batchSize} of a batch's ${workload.batchSize} examples`;
  const result = judge(model, backend, isPartial ? asBounds(run, peers, reason) : run);
  const asides = [
    ...asideOf(result, AGAINST_PYTORCH, isPyTorch),
    ...asideOf(result, 'Against the faster browser peer', (name) => name in FRAMEWORKS),
  ];
  return [{ ...judgeAgainst(result, PEAK, workload.shareOfPeak), asides }];
}

/** @type {import('./suite.mjs').Suite} */
export const models = {
  title: 'The models that people train',
  cases: [
    ...casesOf(MODELS, ['wasm']),
    ...casesOf(MODELS, GPU_BACKENDS).map((which) => ({ ...which, isOptional: true })),
  ],
  async measure(context, which) {
    const { model, backend } = which;
    if (backend === 'wasm') return measureOnWasm(context, which);
    return [judge(model, backend, await timeInTurns(context, model, await enterAll(context, which)))];
  },
  conclude: (results) => summarize(results, AGAINST_PYTORCH),
};
