// Runs exp, log and tanh as the compiler emits them, since some drivers get them wrong, and picks forms that work.

import type { MathFunction, MathReport } from '../base/types/device.js';
import type { Device } from '../backends/device.js';
import type { Target } from '../backends/program.js';
import { GpuRefusal } from '../backends/refusal.js';
import { loadCore } from '../base/core/load.js';
import type { CoreModule } from '../base/core/module.js';

/** WGSL allows exp an error of 1.5e-5 over these samples, and a half float is off by up to 4.9e-4. */
const TOLERANCE = 1e-4;
const SAMPLES = 64;

/** `sample` takes a position from -1 to 1. An error is relative, but to no less than `floor`. */
const CASES: Record<MathFunction, { sample: (position: number) => number; floor: number }> = {
  // A softmax may go far below the least float.
  exp: { sample: (position) => (position === -1 ? -1e4 : 60 * position ** 3), floor: 1e-30 },
  log: { sample: (position) => Math.exp(60 * position ** 3), floor: 1 },
  // The series near zero, the middle, and where a built-in tanh overflows.
  tanh: { sample: (position) => 200 * position ** 5, floor: 1e-6 },
};
const FUNCTIONS = Object.keys(CASES) as MathFunction[];

/** What each driver has shown in this thread. */
const reports = new Map<string, MathReport>();

/** Sets the device's target to the forms that work there. Rejects with a GpuRefusal if a function has none. */
export async function requireSoundMath(device: Device): Promise<void> {
  const { target, description } = device;
  const key = `${target.backend} ${description}`;
  const report = reports.get(key) ?? (await testMath(device));
  const refusal = mathRefusal(device, report);
  if (refusal) throw refusal;
  reports.set(key, report);
  if (report.exp.form === 'exp2') target.exp2 = true;
  if (report.log.form === 'log2') target.log2 = true;
}

export function mathRefusal({ target, description }: Device, report: MathReport): GpuRefusal | undefined {
  const wrong = FUNCTIONS.filter((name) => !report[name].passed).join(' and ');
  return wrong ? new GpuRefusal(`${target.backend} computes ${wrong} wrongly on ${description}`) : undefined;
}

/** The errors of the plain forms, or where one of those fails on a GPU, of its form in base two. */
export async function testMath(device: Device): Promise<MathReport> {
  const core = await loadCore('training');
  let errors = await measure(core, device, device.target);
  const isGpu = device.target.backend !== 'wasm';
  // tanh is made from exp.
  const exp2 = isGpu && Math.max(errors.exp, errors.tanh) > TOLERANCE;
  const log2 = isGpu && errors.log > TOLERANCE;
  if (exp2 || log2) errors = await measure(core, device, { ...device.target, exp2, log2 });
  const verdict = (name: MathFunction) => ({ passed: errors[name] <= TOLERANCE, error: errors[name] });
  return {
    exp: { ...verdict('exp'), form: exp2 ? 'exp2' : 'exp' },
    log: { ...verdict('log'), form: log2 ? 'log2' : 'log' },
    tanh: { ...verdict('tanh'), form: exp2 ? 'exp2' : 'exp' },
  };
}

async function measure(
  core: CoreModule<'training'>,
  device: Device,
  target: Target,
): Promise<Record<MathFunction, number>> {
  const program = core.call('selfTest', { target, size: SAMPLES });
  const executable = await device.load(program);
  const named = program.buffers.filter(({ name }) => name);
  const buffers = new Map(named.map(({ name, layout }) => [name as MathFunction, device.allocate(layout)]));
  try {
    for (const [name, buffer] of buffers) buffer.write(samplesOf(name));
    executable.run(buffers, 1);
    const errors = { exp: 1, log: 1, tanh: 1 };
    await Promise.all([...buffers].map(async ([name, buffer]) => (errors[name] = errorOf(name, await buffer.read()))));
    return errors;
  } finally {
    executable.dispose();
    for (const buffer of buffers.values()) buffer.dispose();
  }
}

function samplesOf(name: MathFunction): Float32Array {
  return Float32Array.from({ length: SAMPLES }, (_, i) => CASES[name].sample((2 * i) / (SAMPLES - 1) - 1));
}

/** The largest error, up to 1, which also stands for NaN. */
function errorOf(name: MathFunction, results: Float32Array): number {
  const errors = Array.from(samplesOf(name), (sample, i) => {
    const exact = Math[name](sample);
    return Math.abs((results[i] ?? NaN) - exact) / Math.max(Math.abs(exact), CASES[name].floor);
  });
  const largest = Math.max(...errors);
  return largest < 1 ? largest : 1;
}
