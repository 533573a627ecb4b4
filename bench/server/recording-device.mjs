// Stands in for src/backends/webgl/device.ts where there is no WebGL. It draws nothing, and notes what it is asked to do.

import { allocatedLayout, itemAt, LANES, paddedParts, strideOf } from '../../src/backends/layout.js';

/** @typedef {import('../../src/backends/program.js').BufferLayout} BufferLayout */
/** @typedef {import('../../src/backends/program.js').Program} Program */
/** @typedef {import('../../src/backends/program.js').Target} Target */
/** @typedef {{ uploads: { buffer: number, texels: Uint8Array }[], steps: number }} Run */
/** @typedef {{ program: Program, layouts: BufferLayout[], runs: Run[] }} Tape `layouts` are as allocated. */

class NotedBuffer {
  /** Whether the host has written to it since the last run. */
  written = false;

  /** @param {BufferLayout} layout */
  constructor(layout) {
    this.layout = layout;
    this.texels = new (layout.type === 'uint8' ? Uint8Array : Float32Array)(layout.width * layout.height * LANES);
  }

  /** @param {import('../../src/backends/layout.js').HostArray} data */
  write(data, firstRow = 0) {
    for (const { row, padded } of paddedParts(this.layout, data, firstRow)) {
      this.texels.set(padded, row * strideOf(this.layout));
    }
    this.written = true;
  }

  async read() {
    return new Float32Array(this.layout.rows * this.layout.columns);
  }

  dispose() {}
}

/** @type {{ target: Target, tape?: Tape } | undefined} */
let session;

/** @param {Program} program @param {ReadonlyMap<string, unknown>} bound @param {number} steps */
function noteRun(program, bound, steps) {
  if (!session) throw new Error('a program ran outside a recording');
  const buffers = program.buffers.map(({ name }) => /** @type {NotedBuffer | undefined} */ (bound.get(name)));
  const layouts = program.buffers.map(({ layout }, i) => buffers[i]?.layout ?? layout);
  const tape = (session.tape ??= { program, layouts, runs: [] });
  if (tape.program !== program) throw new Error('a recording holds one program, but a second one ran');
  const uploads = [...buffers.keys()]
    .filter((i) => buffers[i]?.written)
    .map((i) => {
      const buffer = /** @type {NotedBuffer} */ (itemAt(buffers, i));
      buffer.written = false;
      return { buffer: i, texels: new Uint8Array(buffer.texels.slice().buffer) };
    });
  tape.runs.push({ uploads, steps });
}

/** Stands in for the one in src/engine/self-test.ts. The replay checks its losses against wasm's instead. */
export const requireSoundMath = () => Promise.resolve();

/** What the library calls. @returns {import('../../src/backends/device.js').Device} */
export function openWebGl() {
  if (!session) throw new Error('WebGL was opened outside a recording');
  return {
    target: session.target,
    description: 'a recording',
    allocate: (layout, rows) => new NotedBuffer(allocatedLayout(layout, rows)),
    load: async (program) => ({
      run: (buffers, steps) => noteRun(program, buffers, steps),
      time: () => Promise.reject(new Error('a recording has no clock')),
      dispose() {},
    }),
    dispose() {},
  };
}

/** Gives what the library does on WebGL during `work`. @param {Target} target @param {() => Promise<unknown>} work */
export async function noteDuring(target, work) {
  /** @type {NonNullable<typeof session>} */
  const current = (session = { target });
  await work().finally(() => (session = undefined));
  if (!current.tape) throw new Error('nothing ran on WebGL');
  return current.tape;
}
