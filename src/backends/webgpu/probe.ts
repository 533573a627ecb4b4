// Runs one small kernel through the whole executor, since an adapter that is listed need not work.

import type { Device } from '../device.js';
import type { BufferLayout, Program, ProgramBuffer } from '../program.js';
import { GpuRefusal } from '../refusal.js';

/** They show a half float's range, and a short mantissa from either end. */
const SAMPLES = new Float32Array([-3.5, 1e5, 1 + 2 ** -20, 2 ** 24 - 1]);
const LAYOUT: BufferLayout = { type: 'float32', rows: 1, columns: 4, width: 0, height: 0, growable: false };

/** Steps 0 and 1 multiply by 2 and by 4. */
const SOURCE = `@group(0) @binding(0) var<storage, read_write> out0: array<vec4f>;
@group(1) @binding(0) var<uniform> parameters: vec4i;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x == 0u) { out0[0] *= f32((parameters.x + 1) * parameters.y); }
}`;

/** Exact as half floats. They show the range from either end, and the last bit. */
const HALF_SAMPLES = new Float32Array([-3.5, 65504, 1 + 2 ** -10, 2 ** -14]);

/** Packs halves into a buffer and unpacks them, as kernels do. */
const HALF_SOURCE = `@group(0) @binding(0) var<storage, read_write> out0: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> out1: array<vec2u>;
@group(1) @binding(0) var<uniform> parameters: vec4i;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x != 0u) { return; }
  if (parameters.x == 0) { out1[0] = vec2u(pack2x16float(out0[0].xy), pack2x16float(out0[0].zw)); }
  else { out0[0] = 8.0 * vec4f(unpack2x16float(out1[0].x), unpack2x16float(out1[0].y)); }
}`;

/** Throws a GpuRefusal if the device cannot compute in float32. What it makes goes when `device` is disposed of. */
export function probe(device: Device): Promise<void> {
  return expectEightfold(device, 'run a kernel and read it back', SAMPLES, SOURCE);
}

/** Throws a GpuRefusal if a device that passed `probe` cannot store half floats. */
export function probeHalves(device: Device): Promise<void> {
  const halves = { name: '', layout: { ...LAYOUT, type: 'float16' as const }, offset: 0, blocks: 1, shard: 0 };
  return expectEightfold(device, 'store the half floats that float16 needs', HALF_SAMPLES, HALF_SOURCE, [halves]);
}

/** Two steps of `source`, which updates all its buffers in place, must multiply the samples by eight. */
async function expectEightfold(
  device: Device,
  task: string,
  samples: Float32Array,
  source: string,
  temporaries: ProgramBuffer[] = [],
): Promise<void> {
  const failed = `webgpu failed to ${task} on ${device.description}`;
  const buffers = [{ name: 'x', layout: LAYOUT, offset: 0, blocks: 1, shard: 0 }, ...temporaries];
  const all = buffers.map((_, index) => index);
  const program: Program = {
    buffers,
    kernels: [
      {
        name: 'probe',
        source,
        workItems: 1,
        usesStep: true,
        flops: 4,
        bytes: 32,
        key: '',
        schedule: 0,
        schedules: 1,
        slices: 1,
      },
    ],
    calls: [{ kernel: 0, inputs: all, outputs: all, arguments: [2], section: 0, flushesFirst: false }],
    loops: [],
    arenaBytes: 0,
    scratchBytes: 0,
    module: new Uint8Array(),
  };
  let values: Float32Array;
  try {
    const x = device.allocate(LAYOUT);
    x.write(samples);
    (await device.load(program)).run(new Map([['x', x]]), 2);
    values = await x.read();
  } catch (error) {
    throw new GpuRefusal(`${failed} (${error instanceof Error ? (error.message.split(';')[0] ?? '') : String(error)})`);
  }
  if (!samples.every((sample, lane) => values[lane] === 8 * sample)) throw new GpuRefusal(failed);
}
