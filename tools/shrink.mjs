// Makes a wasm module smaller to download, in place: `node tools/shrink.mjs FILE`.

import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from './files.mjs';

const CODE_SECTION = 10;
/** A call of a function with a lower index takes one byte less. */
const SHORT_INDICES = 128;
/** Functions are alike if they share runs of this many bytes, which few others have. */
const RUN = { bytes: 5, mostHolders: 40 };
/** A function's pull on the next fades over about this many bytes, since gzip pays more for a distant match. */
const FADING_BYTES = 4000;

/** @param {string} file @param {string[]} passes */
function runBinaryen(file, passes) {
  const command = [join(root, 'node_modules/binaryen/bin/wasm-opt'), file, '-o', file, ...passes];
  execFileSync(process.execPath, command, { stdio: 'inherit' });
}

/** The code of each function that a module defines. @param {Buffer} module */
function bodiesOf(module) {
  let at = 8;
  const readNumber = () => {
    let number = 0;
    for (let shift = 0; shift === 0 || module[at - 1] >= 128; shift += 7) number |= (module[at++] & 127) << shift;
    return number;
  };
  const readBytes = () => {
    const size = readNumber();
    return module.subarray(at, (at += size));
  };
  while (module[at++] !== CODE_SECTION) readBytes();
  readNumber();
  return Array.from({ length: readNumber() }, readBytes);
}

/** Positions in `bodies`, such that each is the one most like those just before it. @param {Buffer[]} bodies */
function orderByLikeness(bodies) {
  const runs = bodies.map(
    (body) => new Set(Array.from(body, (_, first) => body.toString('latin1', first, first + RUN.bytes))),
  );
  const holders = /** @type {Map<string, number[]>} */ (new Map());
  runs.forEach((own, position) => {
    for (const run of own) holders.get(run)?.push(position) ?? holders.set(run, [position]);
  });
  const likeness = new Float64Array(bodies.length);
  const left = new Set(bodies.keys());
  const order = [];
  for (let next = 0; left.delete(next);) {
    order.push(next);
    const fading = Math.exp(-bodies[next].length / FADING_BYTES);
    for (const position of left) likeness[position] *= fading;
    for (const run of runs[next]) {
      const sharers = holders.get(run) ?? [];
      if (sharers.length > RUN.mostHolders) continue;
      for (const position of sharers) likeness[position] += 1 / (sharers.length * runs[position].size);
    }
    let best = -1;
    for (const position of left) if (likeness[position] > best) [next, best] = [position, likeness[position]];
  }
  return order;
}

/** A name section in which each function is named after its place in `order`. @param {number[]} order Indices. */
function namesFor(order) {
  /** @param {number} value @returns {number[]} */
  const number = (value) => (value < 128 ? [value] : [128 | (value & 127), ...number(value >> 7)]);
  const sized = (/** @type {number[]} */ bytes) => [...number(bytes.length), ...bytes];
  const text = (/** @type {string} */ name) => sized([...Buffer.from(name)]);
  const names = order
    .map((index, place) => ({ index, name: `f${String(place).padStart(6, '0')}` }))
    .sort((a, b) => a.index - b.index)
    .flatMap(({ index, name }) => [...number(index), ...text(name)]);
  return Uint8Array.from([0, ...sized([...text('name'), 1, ...sized([...number(order.length), ...names])])]);
}

const file = process.argv[2];
// A function that is merged into its one caller, or with one much like it, compresses worse than it does beside its like.
const apart = ['--one-caller-inline-max-function-size=20', '--skip-pass=merge-similar-functions'];
runBinaryen(file, ['--low-memory-unused', '--zero-filled-memory', ...apart, '-Oz', '--reorder-functions']);

// The functions stand from the most to the least called. Binaryen takes any other order only by way of their names.
const module = readFileSync(file);
const imports = WebAssembly.Module.imports(new WebAssembly.Module(module)).length;
const bodies = bodiesOf(module);
const groups = [bodies.slice(0, SHORT_INDICES - imports), bodies.slice(SHORT_INDICES - imports)];
const order = groups.flatMap((group, i) => orderByLikeness(group).map((at) => at + (i ? SHORT_INDICES : imports)));
appendFileSync(file, namesFor(order));
runBinaryen(file, ['--reorder-functions-by-name', '--strip-debug', '--strip-producers', '--strip-target-features']);
