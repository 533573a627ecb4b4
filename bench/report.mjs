// Turns the benchmark's timings into verdicts, and those into lines for a terminal.

import { BACKEND_TITLES, FRAMEWORKS, OTHER_PEERS, WORKLOADS } from './workloads.mjs';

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
 * @property {Aside[]} [asides] Other ratios, which have no target.
 * @property {boolean} [isBreakdown] The other figures are parts of the first, and no rivals.
 * @property {string} [failure] Why there are no figures.
 *
 * @typedef {{ title: string, ratio: number, isBound?: boolean }} Aside
 */

export const AGAINST_PYTORCH = 'Against PyTorch';

/** @param {string} name */
export const titleOf = (name) => FRAMEWORKS[name]?.title ?? OTHER_PEERS[name] ?? name;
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

/** The result as if the first figure had met only some of the others. @param {Result} result @param {(name: string) => boolean} isRival @param {number} [target] */
function among({ model, backend, unit, figures, withdrawn }, isRival, target) {
  const rivals = figures.filter(({ name }, i) => i === 0 || isRival(name));
  return compare({
    model,
    backend,
    unit,
    target,
    figures: rivals,
    withdrawn: withdrawn.filter(({ name }) => isRival(name)),
  });
}

/** Takes the ratio and the verdict against one rival alone. @param {Result} result @param {string} rival @param {number} [target] @returns {Result} */
export function judgeAgainst(result, rival, target) {
  const { figures, timings, withdrawn } = result;
  return { ...result, ...among(result, (name) => name === rival, target), figures, timings, withdrawn };
}

/** The ratio against the fastest of some rivals, if any has a figure. @param {Result} result @param {string} title @param {(name: string) => boolean} isRival @returns {Aside[]} */
export function asideOf(result, title, isRival) {
  const { ratio, isBound } = among(result, isRival);
  return ratio === undefined ? [] : [{ title, ratio, isBound }];
}

/**
 * Compares a run's first runner with the faster peer, by default against the workload's target. Where each peer has a
 * target of its own, the verdict is the worst one.
 * @param {string} model @param {string} backend @param {import('./timing.mjs').Run} run @param {Partial<Result>} [changes]
 * @returns {Result}
 */
export function judge(model, backend, run, changes = {}) {
  const figures = run.timings.map(({ name, msPerStep }) => ({ name, value: msPerStep }));
  const target = 'target' in changes ? changes.target : WORKLOADS[model]?.targets[backend];
  const measured = { model, backend, unit: 'ms', figures, ...run, ...changes };
  if (typeof target !== 'object') return compare({ ...measured, target });
  const result = compare(measured);
  const margin = (/** @type {Result} */ { ratio = 0, target: least = 1 }) => ratio / least;
  const verdicts = Object.entries(target).map(([peer, least]) => judgeAgainst(result, peer, least));
  return verdicts.filter(({ met }) => met !== undefined).sort((a, b) => margin(a) - margin(b))[0] ?? result;
}

/** The results that have an aside, each with that ratio in place of its own. @param {Result[]} results @param {string} title @returns {Result[]} */
export const byAside = (results, title) =>
  results.flatMap((result) => {
    const aside = result.asides?.find((other) => other.title === title);
    return aside ? [{ ...result, ratio: aside.ratio, isBound: aside.isBound, target: undefined, met: undefined }] : [];
  });

/** An aside's geometric mean and worst case, if any result has it. @param {Result[]} results @param {string} title */
export function summarize(results, title) {
  const sorted = byAside(results, title).sort((a, b) => Number(a.ratio) - Number(b.ratio));
  if (sorted.length === 0) return undefined;
  const ratio = Math.exp(sorted.reduce((sum, result) => sum + Math.log(Number(result.ratio)), 0) / sorted.length);
  const worst = `${formatRatio(sorted[0])} at worst (${workOf(sorted[0])})`;
  return `${title}: ${formatRatio({ ratio })} as the geometric mean of ${sorted.length}, and ${worst}.`;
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
  const { backend, unit, figures, timings, fasterPeer, met, asides = [] } = result;
  const lines = figures.map(({ name, value }) => {
    const timing = timings.find((other) => other.name === name);
    const figure = `${titleOf(name).padEnd(24)}${formatValue(value).padStart(7)} ${unit}`;
    return timing ? `${figure}  ${describeRounds(timing)}` : figure;
  });
  const verdict = [
    ...(fasterPeer === undefined ? [] : [`${formatRatio(result)} against ${titleOf(fasterPeer)}`]),
    ...(met === undefined ? [] : [`target ${formatTarget(result)} ${met ? 'met' : 'MISSED'}`]),
  ].join('; ');
  const others = asides.map((aside) => `${aside.title}: ${formatRatio(aside)}`);
  const body = [...lines, ...notesOn(result), ...others, ...(verdict ? [verdict] : [])];
  return [`${BACKEND_TITLES[backend] ?? backend}: ${workOf(result)}`, ...body.map((line) => `  ${line}`)].join('\n');
}

/** @param {Result} result */
export const formatTarget = ({ target = NaN, limit, unit }) =>
  limit ? `${limit} ${unit}` : `${Number(target.toFixed(2))}x`;
