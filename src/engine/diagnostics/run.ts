// One visit of the doctor: loads its module, and runs on the device what that orders. core/abi/doctor_module.cpp is the
// other side. It writes only buffers of its own, so the model stays as it was.

import type { DeviceBuffer } from '../../backends/device.js';
import type { Program } from '../../backends/program.js';
import { loadCore } from '../../base/core/load.js';
import type { Reply } from '../../base/core/module.js';
import { floatsOf } from '../core.js';
import { plain } from '../arguments.js';
import type { ModelContext } from '../context.js';
import { Job } from '../job.js';
import type { LoadedStep } from '../programs.js';
import type { Values } from '../state.js';

/** See core/train/diagnostics/lab.h. */
interface Order {
  program: string;
  writes: string[];
  reads: string[];
  steps: number;
  isLive: boolean;
}

type Answer = Reply<{ order?: Order; result?: unknown }>;

export interface DiagnosticsRequest {
  /** A method of the model with its options, or a symptom with its evidence. */
  reason: string;
  details: unknown;
  /** Whether the job's next step is the one that went wrong, and the last good weights. */
  nextBatch?: boolean;
  weights?: Values;
}

/** One of the model's own methods of diagnosis, with a job that only checks and holds the data. */
export function diagnoseOnRequest<T>(
  model: ModelContext,
  method: string,
  data: unknown,
  options: unknown = {},
): Promise<T> {
  return model.onDevice(async (engine) => {
    const details = plain(options, `${method} options`, 'invalidOption');
    const job = new Job(engine, { task: 'evaluate', options: {} }, model.live);
    try {
      await job.supply('main', data);
      return await runDiagnostics<T>(job, { reason: method, details });
    } finally {
      job.end();
    }
  });
}

/** The job holds the data. This needs a turn. */
export async function runDiagnostics<T>(
  job: Job,
  { reason, details, nextBatch, weights }: DiagnosticsRequest,
): Promise<T> {
  const { core, device, state, programs } = job.engine;
  const doctor = await loadCore('tools');
  const chart = core.call('chart', { task: job.task, nextBatch });
  const values = (weights ?? (await state.read('weights'))).values();
  const request = { reason, details, chart: chart.value, target: device.target };
  const compile = (): Program => {
    const { value, blobs } = doctor.call<Program>('compile', {}, []);
    return { ...value, module: blobs[0] ?? new Uint8Array() };
  };
  // The programs are cached without buffers, which may hold a copy of the whole model.
  const everything = { has: () => true };
  const own = new Map<string, DeviceBuffer>();

  const bind = ({ program }: LoadedStep, order: Order, blobs: Answer['blobs']): Map<string, DeviceBuffer> => {
    const buffers = new Map([...job.shards.main, ...(order.isLive ? state.bindings() : [])]);
    for (const { name, layout } of program.buffers) {
      if (!name || buffers.has(name)) continue;
      const key = name + JSON.stringify(layout);
      const buffer = own.get(key) ?? device.allocate(layout);
      own.set(key, buffer);
      buffers.set(name, buffer);
    }
    order.writes.forEach((name, i) => buffers.get(name)?.write(floatsOf(blobs[i])));
    return buffers;
  };

  try {
    let answer: Answer = doctor.call('begin', request, [...chart.blobs, ...values]);
    for (let order; (order = answer.value.order);) {
      const step = await programs.acquire(order.program, everything, compile);
      // Nothing else loads a program before this turn ends.
      step.users--;
      const buffers = bind(step, order, answer.blobs);
      step.executable.run(buffers, order.steps);
      const readings = await Promise.all(
        order.reads.map(async (name) => buffers.get(name)?.read() ?? floatsOf(undefined)),
      );
      answer = doctor.call('record', {}, readings);
      await job.breathe();
    }
    return JSON.parse(JSON.stringify(answer.value.result), revive) as T;
  } finally {
    for (const buffer of own.values()) buffer.dispose();
  }
}

/** JSON carries these figures as text where they are NaN or infinite. */
function revive(key: string, value: unknown): unknown {
  const isFigure = typeof value === 'string' && /^(loss|baselineLoss|analytic|numeric|error)$/.test(key);
  return isFigure && /^(NaN|-?Infinity)$/.test(value) ? Number(value) : value;
}
