// Measures a training step: each kernel, each stage, the whole, and its memory. It leaves the model as it was.

import type { KernelProfile, Profile, ProfileCost, ProfileStage } from '../../base/types/profile.js';
import { bytesOf, itemAt } from '../../backends/layout.js';
import { tripsOf } from '../../backends/loops.js';
import type { BufferLayout } from '../../backends/program.js';
import { isStream } from '../../base/stream.js';
import type { FitArguments } from '../arguments.js';
import { type Engine, Job, type BoundStep } from '../job.js';
import { HomegradError } from '../../base/errors.js';
import { type Pacer, DryRun } from './dry-run.js';
import { Stopwatch } from './stopwatch.js';

/** By a call's section: see core/train/step.cpp. */
const SECTIONS = ['forward', 'backward', 'update'] as const;
/** Each figure is the least of these, since noise and warming up only add time. */
const ROUNDS = 4;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** `checkLive` throws once the model has been disposed of. */
export async function profile(
  engine: Engine,
  data: unknown,
  { json, validation, signal }: FitArguments,
  checkLive: () => void,
): Promise<Profile> {
  if (isStream(data)) throw new HomegradError('invalidData', 'profile: expects { x, y }, not a stream; give one chunk');
  const job = new Job(engine, { task: 'fit', options: json }, () => {
    checkLive();
    if (signal?.aborted) throw new HomegradError('aborted', 'profile was aborted', { cause: signal.reason });
  });
  const pacer: Pacer = (work) => job.breathe().then(work);
  const dryRun = new DryRun(pacer);
  try {
    if (validation) await job.supply('validation', validation);
    const start = performance.now();
    await job.supply('main', data);
    const dataMs = performance.now() - start;
    await job.stage({ adopts: false });
    if (job.next !== 'run') throw new HomegradError('invalidData', 'profile: the data has no examples; give a batch');
    const bound = job.boundStep('main');
    planRun(engine, bound, 0).upload(bound.step.buffers);
    await dryRun.prepare(engine.device, bound);

    const { kernels, ...clock } = await timeKernels(job, dryRun);
    const kernelMs = sum(kernels.map(({ milliseconds }) => milliseconds));
    const { upload, readBack, ...whole } = await timeRuns(planRun(engine, bound, kernelMs), bound, dryRun, pacer);
    const stage = (name: ProfileStage): ProfileCost => total(kernels.filter((kernel) => kernel.stage === name));
    return {
      backend: engine.device.target.backend,
      device: engine.device.description,
      ...whole,
      ...clock,
      dataMs,
      stages: { upload, forward: stage('forward'), backward: stage('backward'), update: stage('update'), readBack },
      kernels,
      memory: memoryOf(engine, job, bound),
    };
  } finally {
    dryRun.dispose();
    job.end();
  }
}

interface PlannedRun {
  steps: number;
  tables: string[];
  upload(buffers: BoundStep['bindings']): void;
}

/** The fit's first run. It is never reported as finished, so the model stays where it was. */
function planRun({ core }: Engine, { plan }: BoundStep, msPerStep: number): PlannedRun {
  // Of a private fit, it is one step's passes.
  if (plan.isPrivate) core.call('planPrivately', { task: 'fit', msPerStep, mostSteps: 1, noiseMultiplier: 1 });
  const { steps, tables } = plan.isPrivate
    ? core.call('drawPasses', { task: 'fit' })
    : core.call('planRun', { task: 'fit', msPerStep });
  const upload = (buffers: BoundStep['bindings']): void => {
    for (const [name, values] of Object.entries(tables)) buffers.get(name)?.write(values);
  };
  return { steps, tables: Object.keys(tables), upload };
}

function total(costs: ProfileCost[]): ProfileCost {
  const of = (field: keyof ProfileCost): number => sum(costs.map((cost) => cost[field]));
  return { milliseconds: of('milliseconds'), calls: of('calls'), flops: of('flops'), bytes: of('bytes') };
}

async function timeKernels(job: Job, dryRun: DryRun): Promise<Pick<Profile, 'kernels' | 'timing' | 'syncMs'>> {
  const { step } = job.boundStep('main');
  const { executable, program } = step;
  const choices = Object.fromEntries(program.kernels.map(({ key, schedule }) => [key, schedule]));
  const listed = program.module.length > 0 ? job.compile('main', choices, true) : program;
  const stopwatches = new Map(program.calls.map((_, call) => [call, dryRun.stopwatch(executable, call)]));
  const rounds: Map<number, number>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await dryRun.sweep(executable, stopwatches));

  const kernels = new Map<string, KernelProfile>();
  const trips = tripsOf(program);
  for (const [index, call] of program.calls.entries()) {
    const { name, flops, bytes, schedule, schedules, source } = itemAt(listed.kernels, call.kernel);
    const stage = itemAt(SECTIONS, call.section);
    const outputs = call.outputs.map((output) => itemAt(program.buffers, output).name);
    const fusedUpdate = stage === 'backward' && outputs.some((output) => output && !step.buffers.has(output));
    const milliseconds = Math.min(...rounds.map((samples) => samples.get(index) ?? 0));
    const key = `${call.kernel} ${stage} ${fusedUpdate}`;
    const calls = itemAt(trips, index);
    const own = { milliseconds: calls * milliseconds, calls, flops: calls * flops, bytes: calls * bytes };
    const earlier = kernels.get(key);
    kernels.set(key, {
      name,
      stage,
      fusedUpdate,
      ...total(earlier ? [earlier, own] : [own]),
      schedule,
      schedules,
      source,
    });
  }
  return {
    kernels: [...kernels.values()].sort((a, b) => b.milliseconds - a.milliseconds),
    timing: [...stopwatches.values()].every(({ method }) => method === 'timerQuery') ? 'timerQuery' : 'sync',
    syncMs: Math.min(...Array.from(stopwatches.values(), ({ waitMs }) => waitMs)),
  };
}

async function timeRuns(
  run: PlannedRun,
  { step, plan }: BoundStep,
  dryRun: DryRun,
  pacer: Pacer,
): Promise<Pick<Profile, 'msPerStep' | 'stepsPerRun'> & Record<'upload' | 'readBack', ProfileCost>> {
  const { buffers } = dryRun;
  const named = (names: string[]) => names.flatMap((name) => buffers.get(name) ?? []);
  const [tables, results] = [named(run.tables), named(plan.results.map(({ name }) => name))];
  const read = (): Promise<unknown> => Promise.all(results.map((buffer) => buffer.read()));

  const perStep = async (once: () => unknown, finish?: () => unknown): Promise<number> => {
    const stopwatch = new Stopwatch(async (times) => {
      const start = performance.now();
      for (let i = 0; i < times; i++) await once();
      await finish?.();
      return { milliseconds: performance.now() - start, method: 'sync' };
    });
    let least = Infinity;
    for (let round = 0; round < ROUNDS; round++) {
      dryRun.reset();
      await read();
      least = Math.min(least, await pacer(() => stopwatch.sample()));
    }
    return least / run.steps;
  };
  const transfer = (moved: { layout: BufferLayout }[], milliseconds: number): ProfileCost => {
    const bytes = sum(moved.map(({ layout }) => bytesOf(layout)));
    return { milliseconds, calls: moved.length / run.steps, flops: 0, bytes: bytes / run.steps };
  };
  const wholeRun = (): Promise<unknown> => {
    run.upload(buffers);
    step.executable.run(buffers, run.steps);
    return read();
  };
  return {
    msPerStep: await perStep(wholeRun),
    stepsPerRun: run.steps,
    upload: transfer(tables, await perStep(() => run.upload(buffers), read)),
    readBack: transfer(results, await perStep(read)),
  };
}

function memoryOf({ core, device }: Engine, job: Job, { step }: BoundStep): Profile['memory'] {
  const { buffers, calls, arenaBytes, scratchBytes } = step.program;
  const sizeOf = (held: Iterable<{ layout: BufferLayout }>): number =>
    sum(Array.from(held, ({ layout }) => bytesOf(layout)));
  const used = new Set(calls.flatMap((call) => [...call.inputs, ...call.outputs]));
  const temporaries = buffers.filter(({ name }, index) => !name && used.has(index));
  const slots = core.call('stage', { task: 'fit', withSlots: true }).slots ?? [];
  const data = [...job.shards.main.values(), ...job.shards.validation.values()];
  const isWeight = (name: string): boolean =>
    name !== '' && !step.buffers.has(name) && !job.shards.main.has(name) && !slots.some((slot) => slot.name === name);
  return {
    weights: sizeOf(buffers.filter(({ name, shard }) => !shard && isWeight(name))),
    optimizer: sizeOf(slots),
    data: sizeOf(data),
    temporaries: device.target.backend === 'wasm' ? arenaBytes + scratchBytes : sizeOf(temporaries),
    tables: sizeOf(step.buffers.values()),
  };
}
