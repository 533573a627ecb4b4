// Draws the device, the choices and the results.

import { element } from '../../studio/ui/dom.js';
import { formatRatio, formatValue } from '../report.mjs';
import { BACKEND_TITLES, FRAMEWORKS, WORKLOADS } from '../workloads.mjs';

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {import('./device.mjs').Device} device @param {Record<string, string>} versions */
export function factsOf({ browser, cores, drivers }, versions) {
  const { webgpu, webgl2, webgl1 } = drivers;
  /** @param {import('./device.mjs').Driver | undefined} driver */
  const named = (driver, absent = 'Not available') =>
    driver ? `${driver.name}${driver.software ? ' (software)' : ''}` : absent;
  const libraries = Object.entries(versions).map((library) => library.join(' '));
  return [
    ['Browser', browser],
    ['CPU', `${cores} logical cores; wasm uses one`],
    ['WebGPU', named(webgpu, isSecureContext ? undefined : 'Not available without HTTPS')],
    ['WebGL', named(webgl2 ?? webgl1)],
    ['Versions', libraries.join(', ')],
  ];
}

/** @param {import('./device.mjs').Device} device @param {Record<string, string>} versions */
export function showDevice(device, versions) {
  const facts = factsOf(device, versions).flatMap(([term, fact]) => [make('dt', '', term), make('dd', '', fact)]);
  element('device', HTMLElement).replaceChildren(...facts);
  const { webgpu, webgl2, webgl1 } = device.drivers;
  const software = [webgpu?.software && 'WebGPU', (webgl2 ?? webgl1)?.software && 'WebGL'].filter(Boolean);
  const warning = element('software', HTMLElement);
  warning.hidden = software.length === 0;
  warning.append(
    make('strong', '', `Software driver for ${software.join(' and ')}. `),
    "The CPU does that work here, so those figures say nothing about a real GPU. If this device has one, turn on the browser's hardware acceleration.",
  );
}

/** @param {string} group @param {{ value: string, title: string, checked: boolean, disabled?: boolean }[]} choices */
export function showChoices(group, choices) {
  const chips = choices.map(({ title, ...state }) => {
    const box = Object.assign(make('input', ''), { type: 'checkbox', name: group, ...state });
    return make('label', 'chip', box, title);
  });
  element(group, HTMLFieldSetElement).append(...chips);
}

/** @param {import('../report.mjs').Result} run */
function ratioOf({ ratio, isBound, fasterPeer }) {
  if (ratio === undefined || fasterPeer === undefined) return '';
  const against = `the speed of ${FRAMEWORKS[fasterPeer].title}`;
  return make(
    'p',
    ratio < 1 ? 'ratio behind' : 'ratio',
    make('strong', '', formatRatio({ ratio, isBound }).replace('x', '× ')),
    against,
  );
}

/** @param {import('../report.mjs').Result} run @param {boolean} software */
export function showRun(run, software) {
  const { model, backend, timings, withdrawn, failure = '' } = run;
  const best = Math.min(...timings.map(({ msPerStep }) => msPerStep));
  const lanes = timings.map(({ name, msPerStep }) => {
    const bar = make('div', 'bar');
    bar.style.width = `${(100 * best) / msPerStep}%`;
    const labels = [FRAMEWORKS[name].title, `${formatValue(msPerStep)} ms a step`].map((text) =>
      make('span', '', text),
    );
    return make('div', name === 'homegrad' ? 'lane ours' : 'lane', ...labels, bar);
  });
  const place = make('p', 'note', BACKEND_TITLES[backend], software ? ', software driver' : '');
  element('runs', HTMLElement).append(
    make(
      'article',
      'run',
      make('header', '', make('div', '', make('h3', '', WORKLOADS[model].title), place), ratioOf(run)),
      ...lanes,
      ...withdrawn.map(({ name, reason }) =>
        make('p', 'note', make('strong', '', FRAMEWORKS[name].title), ` ${reason}`),
      ),
      make('p', 'error', failure && `No result: ${failure}`),
    ),
  );
}
