// Turns the benchmark's timings into verdicts, and those into lines for a terminal.

import { BACKEND_TITLES, FRAMEWORKS, WORKLOADS } from './workloads.mjs';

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
 * One row of results. Less is better in every figure, and the first is the one being judged.
 * @typedef {object} Result
 * @property {string} model
 * @property {string} backend
 * @property {string} unit
 * @property {{ name: string, value: number }[]} figures
 * @property {import('./timing.mjs').Timing[]} timings
 * @property {import('./timing.mjs').Withdrawal[]} withdrawn
 * @property {string} [fasterPeer] Whose figure the ratio is against.
 * @property {number} [ratio] That figure over the first.
 * @property {boolean} [isBound] The true ratio is higher, since the peer was stopped.
 * @property {number} [target] The least ratio that will do.
 * @property {number} [limit] In place of a target: the most that the first figure may be.
 * @property {boolean} [met] False as well when there is a target but nothing to compare with.
 * @property {string} [failure] Why there are no figures.
 */

/** @param {string} name */
export const titleOf = (name) => FRAMEWORKS[name]?.title ?? name;
/** @param {Result} result */
export const workOf = ({ model }) => WORKLOADS[model]?.title ?? model;
/** Three figures, or all those before the point. @param {number} value */
export const formatValue = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));
/** Rounded down, so that a miss never reads as its target. @param {Pick<Result, 'ratio' | 'isBound'>} result */
export function formatRatio({ ratio = NaN, isBound }) {
  const digits = ratio < 10 ? 2 : 1;
  return `${isBound ? 'over ' : ''}${(Math.floor(ratio * 10 ** digits + 1e-9) / 10 ** digits).toFixed(digits)}x`;
}

/** @param {Machine} machine @param {string} backend */
export const isSoftware = ({ softwareDriver, softwareAdapter }, backend) =>
  backend === 'webgpu' ? softwareAdapter : backend !== 'wasm' && softwareDriver;

/**
 * Compares the first figure with the best of the others, baselines aside.
 * @param {Pick<Result, 'model' | 'backend' | 'unit' | 'figures'> & Partial<Result>} measured @returns {Result}
 */
export function compare({ timings = [], withdrawn = [], ...measured }) {
  const { figures, target } = measured;
  const [ours, ...others] = figures;
  const bounds = withdrawn.flatMap(({ name, atLeastMs }) => (atLeastMs ? [{ name, value: atLeastMs }] : []));
  const [peer] = [...others, ...bounds]
    .filter(({ name }) => !FRAMEWORKS[name]?.baseline)
    .sort((a, b) => a.value - b.value);
  const ratio = peer && peer.value / ours.value;
  const isContested = peer !== undefined || withdrawn.length > 0;
  const met = target !== undefined && isContested ? ratio !== undefined && ratio >= target : undefined;
  return { ...measured, timings, withdrawn, fasterPeer: peer?.name, ratio, isBound: bounds.includes(peer), met };
}

/**
 * Compares a run's first runner with the faster peer, by default against the workload's target.
 * @param {string} model @param {string} backend @param {import('./timing.mjs').Run} run @param {Partial<Result>} [changes]
 */
export function judge(model, backend, run, changes) {
  const figures = run.timings.map(({ name, msPerStep }) => ({ name, value: msPerStep }));
  const target = WORKLOADS[model]?.targets[backend];
  return compare({ model, backend, unit: 'ms', figures, target, ...run, ...changes });
}

/** What a reader must know beside a result's figures. @param {Result} result */
export function notesOn({ withdrawn, failure }) {
  return [
    ...(failure ? [`failed: ${failure}`] : []),
    ...withdrawn.map(({ name, reason }) => `${titleOf(name)} ${reason}`),
  ];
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
    `CPU      ${cpu}, ${cores} cores`,
    `Browser  ${browser}`,
    `WebGL    ${webglDriver}${softwareDriver ? caveat : ''}`,
    `WebGPU   ${webgpuAdapter}${softwareAdapter ? caveat : ''}`,
    `Peers    ${Object.entries(peers)
      .map((peer) => peer.join(' '))
      .join(', ')}`,
  ].join('\n');
}

/** @param {import('./timing.mjs').Timing} timing */
function describeRounds({ rounds, firstLosses }) {
  const range = `(${formatValue(Math.min(...rounds))} to ${formatValue(Math.max(...rounds))})`;
  const losses = firstLosses.filter((loss) => loss > 0).map((loss) => loss.toFixed(4));
  return losses.length > 0 ? `${range.padEnd(20)}  first losses ${losses.join(' ')}` : range;
}

/** @param {Result} result */
export function describeRun(result) {
  const { backend, unit, figures, timings, fasterPeer, met } = result;
  const lines = figures.map(({ name, value }) => {
    const timing = timings.find((other) => other.name === name);
    const figure = `${titleOf(name).padEnd(24)}${formatValue(value).padStart(7)} ${unit}`;
    return timing ? `${figure}  ${describeRounds(timing)}` : figure;
  });
  const verdict = [
    ...(fasterPeer === undefined ? [] : [`${formatRatio(result)} against ${titleOf(fasterPeer)}`]),
    ...(met === undefined ? [] : [`target ${formatTarget(result)} ${met ? 'met' : 'MISSED'}`]),
  ].join('; ');
  const body = [...lines, ...notesOn(result), ...(verdict ? [verdict] : [])];
  return [`${BACKEND_TITLES[backend] ?? backend}: ${workOf(result)}`, ...body.map((line) => `  ${line}`)].join('\n');
}

/** @param {Result} result */
export const formatTarget = ({ target = NaN, limit, unit }) =>
  limit ? `${limit} ${unit}` : `${Number(target.toFixed(2))}x`;
