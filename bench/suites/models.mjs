// The kinds of model that people train. One wasm thread is judged against the multiply-add peak, and shown beside
// native PyTorch and the browser peers.

import { flopsPerStep } from '../flops.mjs';
import { PEAK, peakRunner } from '../peak.mjs';
import { isPyTorch, withPyTorch } from '../pytorch.mjs';
import { AGAINST_PYTORCH, asideOf, judge, judgeAgainst, summarize } from '../report.mjs';
import { BACKENDS, FRAMEWORKS, frameworksFor, ORDINARY_MODELS } from '../workloads.mjs';
import { casesOf, enterAll, timeInTurns } from './suite.mjs';

const MODELS = Object.keys(ORDINARY_MODELS);
const GPU_BACKENDS = BACKENDS.filter((backend) => backend !== 'wasm');
/** The nominal FLOPs of convolutions that jax-js gets through in about two seconds on wasm. */
const PEER_CONVOLUTION_FLOPS = 8e8;

/** The examples in a browser peer's step. A whole batch of convolutions would take it up to a minute. @param {import('../workloads.mjs').Workload} workload */
function peerBatchSize(workload) {
  const { spec, batchSize } = workload;
  if (!spec.layers[0].type.startsWith('conv')) return batchSize;
  return Math.min(batchSize, Math.ceil((batchSize * PEER_CONVOLUTION_FLOPS) / flopsPerStep(workload)));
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

/** @param {import('./suite.mjs').Context} context @param {import('./suite.mjs').Case} which @param {import('../timing.mjs').Runner[]} natives */
async function measureOnWasm(context, { model, backend }, natives) {
  const { harness, frameworks } = context;
  const workload = ORDINARY_MODELS[model];
  const peers = frameworksFor(model, backend).filter((name) => name !== 'homegrad' && frameworks.includes(name));
  const batchSize = peerBatchSize(workload);
  const isPartial = batchSize < workload.batchSize;
  const runners = [
    await harness.runner({ framework: 'homegrad', model, backend }),
    await peakRunner(harness, flopsPerStep(workload)),
    ...natives,
  ];
  for (const framework of peers) {
    runners.push({
      ...(await harness.runner({ framework, model, backend, changes: { batchSize } })),
      unchecked: isPartial,
    });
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
    if (backend !== 'wasm')
      return [judge(model, backend, await timeInTurns(context, model, await enterAll(context, which)))];
    if (!context.frameworks.includes('pytorch')) return measureOnWasm(context, which, []);
    return withPyTorch(context.harness, model, (forms) => measureOnWasm(context, which, forms));
  },
  conclude: (results) => summarize(results, AGAINST_PYTORCH),
};
