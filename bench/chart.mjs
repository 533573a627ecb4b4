// Draws the step times as ratios to a peer's: one bar for each model and back end, on a logarithmic axis.

import { AGAINST_PYTORCH, byAside, formatRatio, formatValue, isSoftware, titleOf, workOf } from './report.mjs';
import { BACKEND_TITLES, BACKENDS } from './workloads.mjs';

/**
 * @typedef {import('./report.mjs').Result} Result
 * @typedef {{ heading: string, software: boolean, results: Result[] }} Group
 */

const [WIDTH, MARGIN, LEFT, RIGHT, TOP, ROW, GAP] = [920, 20, 170, 570, 108, 19, 12];
const TICKS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000];
const STYLE = `text { font: 12px system-ui, sans-serif; fill: #1f2328 } .title { font-size: 17px; font-weight: 600 }
.heading, .ratio { font-weight: 600 } .quiet { fill: #59636e } .missed { fill: #b42318 }
.end { text-anchor: end } .middle { text-anchor: middle }`;
const [SOLID, HATCHED] = ['#2563c9', 'url(#software)'];
const HATCHING = `<pattern id="software" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<rect width="5" height="5" fill="#f6d9a8"/><rect width="2" height="5" fill="#c77700"/></pattern>`;

/** @param {number} x @param {number} y @param {string} words */
const text = (x, y, words, style = '') =>
  `<text x="${x}" y="${y}" class="${style}">${words.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;
/** @param {number} x @param {number} y @param {number} width @param {number} height @param {string} fill */
const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
/** @param {number} x @param {number} y */
const targetMark = (x, y) => box(x - 1, y - 12.5, 2, 17, '#1f2328');

/** @param {import('./results.mjs').Section[]} sections @param {import('./report.mjs').Machine} machine @returns {Group[]} */
function groupsOf(sections, machine) {
  const from = (/** @type {string[]} */ ...names) =>
    sections.filter(({ name }) => names.includes(name)).flatMap(({ results }) => results);
  const browserGroups = BACKENDS.map((backend) => {
    const software = isSoftware(machine, backend);
    const driver = (backend === 'webgpu' ? machine.webgpuAdapter : machine.webglDriver).match(/llvmpipe|swiftshader/i);
    const name = driver?.[0].replace('swiftshader', 'SwiftShader');
    const where = backend === 'wasm' ? 'one thread' : software ? `software driver${name ? ` (${name})` : ''}` : 'GPU';
    const results = from('steps', 'untuned').filter((result) => result.backend === backend);
    return { heading: `${BACKEND_TITLES[backend]}, ${where}`, software, results };
  });
  const native = { heading: 'wasm against native PyTorch, one thread each', software: false, results: from('native') };
  return [native, ...browserGroups].filter(({ results }) => results.length > 0);
}

/** @param {Result} result @param {number} y @param {(ratio: number) => number} xOf @param {string} fill */
function drawRow(result, y, xOf, fill) {
  const { ratio, target, met, figures, fasterPeer = '', failure } = result;
  const label = text(LEFT - 12, y, workOf(result), 'end');
  if (ratio === undefined) return [label, text(xOf(1) + 6, y, failure ? 'failed' : 'no peer finished', 'quiet')];
  const ours = figures[0].value;
  const peer = titleOf(fasterPeer).replace(/^PyTorch.*/, 'PyTorch');
  return [
    label,
    box(Math.min(xOf(1), xOf(ratio)), y - 10, Math.max(1, Math.abs(xOf(ratio) - xOf(1))), 12, fill),
    ...(target === undefined ? [] : [targetMark(xOf(target), y)]),
    text(RIGHT + 70, y, formatRatio(result), 'end ratio'),
    text(RIGHT + 80, y, `${formatValue(ours)} ms; ${peer} ${formatValue(ours * ratio)}`, 'quiet'),
    ...(met === false ? [text(WIDTH - MARGIN, y, 'missed', 'end missed')] : []),
  ];
}

/** @param {string} title @param {string[]} legend @param {Group[]} groups @param {import('./report.mjs').Machine} machine */
function draw(title, legend, groups, machine) {
  if (groups.length === 0) return undefined;
  const values = [
    1,
    2,
    ...groups.flatMap(({ results }) => results.flatMap(({ ratio = 1, target = 1 }) => [ratio, target])),
  ];
  const low = TICKS.findLast((tick) => tick <= Math.min(...values)) ?? Math.min(...values);
  const high = TICKS.find((tick) => tick >= Math.max(...values)) ?? Math.max(...values);
  const xOf = (/** @type {number} */ ratio) =>
    Math.round(LEFT + ((RIGHT - LEFT) * Math.log(ratio / low)) / Math.log(high / low));
  const ticks = TICKS.filter((tick) => tick >= low && tick <= high);

  const parts = [];
  let y = TOP;
  for (const { heading, software, results } of groups) {
    parts.push(text(MARGIN, y, heading, 'heading'));
    for (const tick of ticks)
      parts.push(box(xOf(tick), y + 5, 1, ROW * results.length, tick === 1 ? '#59636e' : '#dde1e6'));
    for (const result of results) parts.push(...drawRow(result, (y += ROW), xOf, software ? HATCHED : SOLID));
    y += ROW + GAP;
  }
  const axisY = y - GAP;
  const height = axisY + 40;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" role="img">`,
    `<title>${title}</title><style>${STYLE}</style><defs>${HATCHING}</defs>`,
    box(0, 0, WIDTH, height, '#fff'),
    text(MARGIN, 30, title, 'title'),
    ...legend,
    ...[TOP - 22, axisY].flatMap((at) => ticks.map((tick) => text(xOf(tick), at, `${tick}x`, 'middle quiet'))),
    ...parts,
    text(
      MARGIN,
      height - 14,
      `${machine.cpu.trim()}, ${machine.cores} cores; ${machine.browser}. The axis is logarithmic.`,
      'quiet',
    ),
    '</svg>\n',
  ].join('\n');
}

/**
 * The SVG of every back end against the faster peer, or nothing if no step has been timed.
 * @param {import('./results.mjs').Section[]} sections @param {import('./report.mjs').Machine} machine
 */
export function drawChart(sections, machine) {
  const legend = [
    box(MARGIN, 43, 22, 12, SOLID),
    text(MARGIN + 28, 53, 'Real hardware'),
    box(160, 43, 22, 12, HATCHED),
    text(188, 53, 'Software driver on the CPU: says nothing about a real GPU'),
    targetMark(580, 53),
    text(588, 53, 'Target'),
  ];
  const title = 'How many times faster homegrad takes a training step than the faster peer';
  return draw(title, legend, groupsOf(sections, machine), machine);
}

/**
 * The SVG of the `models` suite against PyTorch, or nothing if that has not been timed.
 * @param {import('./results.mjs').Section[]} sections @param {import('./report.mjs').Machine} machine
 */
export function drawPyTorchChart(sections, machine) {
  const section = sections.find(({ name }) => name === 'models');
  if (!section?.conclusion) return undefined;
  const results = byAside(section.results, AGAINST_PYTORCH).map((result) => ({ ...result, fasterPeer: 'pytorch' }));
  const group = { heading: 'One thread each', software: false, results };
  const title = "homegrad's training speed on wasm in a browser, as a multiple of native PyTorch's";
  return draw(title, [text(MARGIN, 53, section.conclusion)], [group], machine);
}
