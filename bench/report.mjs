// Turns the benchmark's timings into verdicts and text.

import { CONTESTANTS, WORKLOADS } from './workloads.mjs';

/**
 * @typedef {object} Machine
 * @property {string} cpu
 * @property {number} cores
 * @property {string} browser
 * @property {string} webglDriver
 * @property {boolean} softwareDriver
 * @property {string} webgpuAdapter
 * @property {boolean} softwareAdapter
 * @property {Record<string, string>} peers Their versions, by title.
 */

/**
 * Compares homegrad with the faster peer. There is no ratio unless both ran.
 * @param {string} model @param {string} backend
 * @param {Awaited<ReturnType<typeof import('./heat.mjs').runHeat>>} heat
 */
export function judge(model, backend, { timings, withdrawn }) {
  const ours = timings.find(({ name }) => name === 'homegrad');
  const [peer] = timings.filter((timing) => timing !== ours).sort((a, b) => a.msPerStep - b.msPerStep);
  const ratio = ours && peer ? peer.msPerStep / ours.msPerStep : undefined;
  const target = WORKLOADS[model]?.targets[backend];
  const met = ratio === undefined || target === undefined ? undefined : ratio >= target;
  return { model, backend, timings, withdrawn, fasterPeer: peer?.name, ratio, target, met };
}

/** @param {Machine} machine */
export function describeMachine({
  cpu,
  cores,
  browser,
  webglDriver,
  softwareDriver,
  webgpuAdapter,
  softwareAdapter,
  peers,
}) {
  const caveat = '\n         This driver is software: its figures say nothing about a real GPU.';
  return [
    `CPU      ${cpu}, ${cores} cores; wasm runs on one thread`,
    `Browser  ${browser}`,
    `WebGL    ${webglDriver}${softwareDriver ? caveat : ''}`,
    `WebGPU   ${webgpuAdapter}${softwareAdapter ? caveat : ''}`,
    `Peers    ${Object.entries(peers)
      .map((peer) => peer.join(' '))
      .join(', ')}`,
  ].join('\n');
}

/** @param {ReturnType<typeof judge>} heat */
export function describeHeat({ model, backend, timings, withdrawn, fasterPeer, ratio, target, met }) {
  const ms = (/** @type {number} */ value) => value.toFixed(value < 10 ? 2 : 1);
  const lines = timings.map(({ name, msPerStep, rounds, firstLosses }) =>
    [
      `  ${CONTESTANTS[name]?.title}`.padEnd(16),
      `${ms(msPerStep).padStart(7)} ms/step`,
      `(${ms(Math.min(...rounds))} to ${ms(Math.max(...rounds))})`.padEnd(17),
      `first losses ${firstLosses.map((loss) => loss.toFixed(3)).join(' ')}`,
    ].join('  '),
  );
  for (const { name, reason } of withdrawn) lines.push(`  ${CONTESTANTS[name]?.title} cannot train it: ${reason}`);
  if (ratio !== undefined && fasterPeer !== undefined) {
    const verdict = target === undefined ? '' : `; target ${target}x ${met ? 'met' : 'MISSED'}`;
    lines.push(`  ${ratio.toFixed(2)}x the speed of ${CONTESTANTS[fasterPeer]?.title}${verdict}`);
  }
  return [`${backend}: ${WORKLOADS[model]?.title}`, ...lines].join('\n');
}
