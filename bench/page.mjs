// The browser's side of the benchmark. One page holds one framework, and times the rounds that Node asks for.

import { loadData } from './data.mjs';
import { enter } from './entry.mjs';
import { enterRows } from './rows.mjs';
import { workloadOf } from './workloads.mjs';

export { startingWeights } from './entry.mjs';
export { enterPredicting } from './predicting.mjs';

/** @type {import('./data.mjs').ReadFile} */
async function fetchFile(set, file) {
  const response = await fetch(`${set}/${file}`);
  if (!response.ok) throw new Error(`${file} of the ${set} data did not load`);
  return response.blob();
}

/** The WebGL driver, which a software renderer gives away by its name. */
export function webglDriver() {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  return gl && info ? String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)) : 'unknown';
}

export async function webgpuAdapter() {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  return info ? [info.vendor, info.architecture, info.description].filter(Boolean).join(' ') : 'none';
}

/**
 * @typedef {object} Ticket
 * @property {string} framework
 * @property {string} model
 * @property {string} backend
 * @property {import('homegrad').ModelOptions} [options]
 * @property {Partial<import('./workloads.mjs').Workload>} [changes] To the model's workload.
 */

/** @param {Ticket} ticket */
export async function joinRun({ framework, model, backend, options, changes }) {
  if (crossOriginIsolated !== (options?.threads !== undefined)) {
    throw new Error('a page must have shared memory if its threads are being timed, and otherwise must not');
  }
  const workload = { ...workloadOf(model), ...changes };
  const data = await loadData(workload, fetchFile);
  return enter(await import(`./frameworks/${framework}.mjs`), { backend, workload, options }, data);
}

/** @param {{ model: string, backend: string, rows: number }} ticket */
export async function enterWithRows({ model, backend, rows }) {
  const workload = workloadOf(model);
  return enterRows(workload, backend, await loadData(workload, fetchFile), rows);
}
