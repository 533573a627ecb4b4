// The layers of the project, and the rules that imports must keep. A folder uses only those before it in its list.

import { cyclesOf } from './cycles.mjs';

/** @typedef {import('./imports.mjs').Import} Import */

/** @type {Record<string, string[] | undefined>} */
export const LAYERS = {
  core: ['base', 'graph', 'compile', 'emit', 'model', 'train', 'formats', 'data', 'federated', 'report', 'abi'],
  // index.ts is the package's main entry, which the later layers use as any program would.
  src: ['base', 'storage', 'backends', 'engine', 'worker', 'api', 'index.ts', 'data', 'federation', 'cli'],
};

/** The folders of tests/ that stand for no layer. */
const OTHER_TESTS = ['studio', 'examples', 'docs', 'bench', 'tools', 'package', 'verify', 'fuzz', 'wasm', 'support'];

/** @param {Import} edge */
function brokenRule({ from, to, name }) {
  const [[tree, layer], [otherTree, otherLayer]] = [from.split('/'), to.split('/')];
  if (tree === 'studio') {
    const isPublic = otherTree !== 'src' || /^homegrad(\/|$)/.test(name);
    return isPublic ? undefined : 'the studio uses only the entries of the package, such as "homegrad/data"';
  }
  if (tree !== otherTree) return `${tree}/ uses nothing from ${otherTree}/`;
  const order = LAYERS[tree] ?? [];
  const isUpward = order.includes(layer) && order.indexOf(otherLayer) > order.indexOf(layer);
  return isUpward ? `${otherLayer} is a later layer than ${layer}` : undefined;
}

/**
 * The layer folder that a file stands in, if it is not a known one.
 * @param {string} file
 */
function strayFolder(file) {
  const parts = file.split('/');
  const known = {
    ...LAYERS,
    tests: [...(LAYERS.src ?? []), ...OTHER_TESTS, 'core'],
    'tests/core': [...(LAYERS.core ?? []), 'support'],
  };
  for (const [folder, names] of Object.entries(known)) {
    const depth = folder.split('/').length;
    if (file.startsWith(`${folder}/`) && !names.includes(parts[depth])) return parts.slice(0, depth + 1).join('/');
  }
  return undefined;
}

/** @param {Import} edge */
const cite = ({ from, line, to }) => `${from}:${line} imports ${to}`;

/**
 * Each break of the rules, as text.
 * @param {string[]} files Sources and tests.
 * @param {Import[]} imports
 */
export function layerProblems(files, imports) {
  const strays = new Set(files.flatMap((file) => strayFolder(file) ?? []));
  const refused = imports.filter((edge) => brokenRule(edge));
  // A refused import is named once, and not again in every cycle that it closes.
  const cycles = cyclesOf(imports.filter((edge) => !refused.includes(edge)));
  return [
    ...Array.from(strays, (path) => `${path} is in no layer. Move it, or add it to tools/lint/layers.mjs.`),
    ...refused.map((edge) => `${cite(edge)}, but ${brokenRule(edge)}.`),
    ...cycles.map(({ members, steps }) =>
      [`A cycle joins ${members.join(', ')}. Its shortest loop:`, ...steps.map(cite)].join('\n  '),
    ),
  ];
}
