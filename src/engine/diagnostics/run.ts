// One diagnosis: loads the doctor, and runs on the device what it asks for. core/abi/tools/diagnostics_commands.cpp is
// the other side. It writes only buffers of its own, so the model stays as it was.

import type { DeviceBuffer } from '../../backends/device.js';
import type { Program } from '../../backends/program.js';
import type { DeviceTask } from '../../base/core/commands.js';
import { loadCore } from '../../base/core/load.js';
import { plain } from '../arguments.js';
import type { ModelContext } from '../context.js';
import { Job } from '../job.js';
import type { LoadedStep } from '../programs.js';
import type { Values } from '../state.js';

export interface DiagnosticsRequest {
  /** A method of the model with its options, or a symptom with its evidence. */
  reason: string;
  details: unknown;
  /** Whether the job's next step is the one that went wrong, and the last good weights. */
  isNextStepBad?: boolean;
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
export async function runDiagnostics<T>(job: Job, request: DiagnosticsRequest): Promise<T> {
  const { reason, details, isNextStepBad = false } = request;
  const { core, device, state, programs } = job.engine;
  const doctor = await loadCore('tools');
  const described = core.call('describeJob', { task: job.task, isNextStepBad });
  const weights = [...(request.weights ?? (await state.read('weights'))).values()];
  const compile = (): Program => doctor.call('compileTask');
  // The programs are cached without buffers, which may hold a copy of the whole model.
  const everything = { has: () => true };
  const own = new Map<string, DeviceBuffer>();

  const bind = ({ program }: LoadedStep, task: DeviceTask): Map<string, DeviceBuffer> => {
    const buffers = new Map([...job.shards.main, ...(task.isLive ? state.bindings() : [])]);
    for (const { name, layout } of program.buffers) {
      if (!name || buffers.has(name)) continue;
      const key = name + JSON.stringify(layout);
      const buffer = own.get(key) ?? device.allocate(layout);
      own.set(key, buffer);
      buffers.set(name, buffer);
    }
    for (const [name, values] of Object.entries(task.writes)) buffers.get(name)?.write(values);
    return buffers;
  };

  try {
    let answer = doctor.call('beginDiagnostics', { job: described, weights, target: device.target, reason, details });
    for (let task; (task = answer.task);) {
      const step = await programs.acquire(task.program, everything, compile);
      // Nothing else loads a program before this turn ends.
      step.users--;
      const buffers = bind(step, task);
      step.executable.run(buffers, task.steps);
      const read = async (name: string): Promise<Float32Array> => buffers.get(name)?.read() ?? new Float32Array();
      answer = doctor.call('recordTask', await Promise.all(task.reads.map(read)));
      await job.breathe();
    }
    return answer.result as T;
  } finally {
    for (const buffer of own.values()) buffer.dispose();
  }
}
