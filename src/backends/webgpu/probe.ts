// Runs one small kernel through the whole executor, since an adapter that is listed need not work.

import type { Device } from '../device.js';
import type { Layout, Program } from '../program.js';
import { GpuRefusal } from '../refusal.js';

/** They show a half float's range, and a short mantissa from either end. */
const SAMPLES = new Float32Array([-3.5, 1e5, 1 + 2 ** -20, 2 ** 24 - 1]);
const LAYOUT: Layout = { type: 'float32', rows: 1, columns: 4, width: 0, height: 0, growable: false };

/** Steps 0 and 1 multiply by 2 and by 4. */
const SOURCE = `@group(0) @binding(0) var<storage, read_write> out0: array<vec4f>;
@group(1) @binding(0) var<uniform> parameters: vec4i;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x == 0u) { out0[0] *= f32((parameters.x + 1) * parameters.y); }
}`;

const PROGRAM: Program = {
  buffers: [{ name: 'x', layout: LAYOUT, offset: 0 }],
  kernels: [{ name: 'probe', source: SOURCE, workItems: 1, usesStep: true, flops: 4 }],
  calls: [{ kernel: 0, inputs: [0], outputs: [0], arguments: [2] }],
  arenaBytes: 0,
  module: new Uint8Array(),
};

/** Throws a GpuRefusal if the device cannot compute in float32. What it makes goes when `device` is disposed of. */
export async function probe(device: Device): Promise<void> {
  const failed = `webgpu failed to run a kernel and read it back on ${device.description}`;
  let values: Float32Array;
  try {
    const x = device.allocate(LAYOUT);
    x.write(SAMPLES);
    (await device.load(PROGRAM)).run(new Map([['x', x]]), 2);
    values = await x.read();
  } catch (error) {
    throw new GpuRefusal(`${failed} (${error instanceof Error ? (error.message.split(';')[0] ?? '') : String(error)})`);
  }
  if (!SAMPLES.every((sample, lane) => values[lane] === 8 * sample)) throw new GpuRefusal(failed);
}
