// Times the schedules of a step's kernels, and swaps in the program with the fastest. core/train/tuning makes the decisions.

import type { TuningPlan } from '../../base/core/commands.js';
import type { Executable } from '../../backends/device.js';
import { itemAt } from '../../backends/layout.js';
import { tripsOf } from '../../backends/loops.js';
import type { Program } from '../../backends/program.js';
import type { Engine, Job, BoundStep } from '../job.js';
import type { Schedules } from '../programs.js';
import { type Pacer, DryRun } from './dry-run.js';
import { sampleMilliseconds } from './stopwatch.js';
import { recall, remember } from './store.js';

/** What the host has seen of a step, and the training ahead: see core/train/tuning/tuner.h. */
type TuningCosts = Record<'compileMs' | 'setupMs' | 'stepMs' | 'remainingMs', number>;

/** What the tuner needs of the fit that it serves. */
export interface TuningHost {
  engine: Engine;
  job: Job;
  bound: BoundStep;
  pacer: Pacer;
  /** Waits for something that needs no turn, but rejects as soon as the fit should stop. */
  wait: <T>(pending: Promise<T>) => Promise<T>;
}

/** Gives the milliseconds of training that must lie ahead for another try to be of use. */
export async function tune(host: TuningHost, costs: TuningCosts): Promise<number> {
  const { core, programs } = host.engine;
  const { step } = host.bound;
  const { known, deviceKey } = programs;
  for (const [key, schedule] of Object.entries(await host.wait(recall(deviceKey)))) known[key] ??= schedule;

  const trips = tripsOf(step.program);
  const kernels = step.program.kernels.map(({ key, flops, bytes, schedules }, index) => {
    const calls = step.program.calls.reduce((sum, call, i) => sum + (call.kernel === index ? itemAt(trips, i) : 0), 0);
    return { flops: calls * flops, bytes: calls * bytes, schedules, isTuned: key in known };
  });
  const sampleMs = sampleMilliseconds(await costOfWaiting(host));
  const plan = core.call('planTuning', { ...costs, sampleMs, kernels });
  if (!plan) return Infinity;
  const isWorthIt = plan.neededMs <= costs.remainingMs;

  const benchmark = new ScheduleBenchmark(host);
  try {
    if (isWorthIt && plan.kernels.length > 0) {
      step.isTuned = true;
      const winners = await benchmark.findWinners(plan);
      Object.assign(known, winners);
      if (winners) await host.wait(remember(deviceKey, winners));
    }
    await benchmark.adopt();
  } finally {
    benchmark.dispose();
  }
  step.isTuned ||= isWorthIt;
  return plan.neededMs;
}

/** The least of a few waits for the idle device. They run no kernel. */
async function costOfWaiting({ bound, pacer }: TuningHost): Promise<number> {
  const wait = async (): Promise<number> => (await bound.step.executable.time(bound.bindings, 0, 0)).milliseconds;
  return Math.min(await pacer(wait), await pacer(wait), await pacer(wait));
}

class ScheduleBenchmark {
  private readonly dryRun: DryRun;
  /** They stay loaded until the winners are, so that a GPU compiles no shader twice. */
  private readonly loaded: Promise<Executable>[] = [];

  constructor(private readonly host: TuningHost) {
    this.dryRun = new DryRun(host.pacer);
  }

  /** Nothing if the timing overran its limit. */
  async findWinners(plan: TuningPlan): Promise<Schedules | undefined> {
    const { engine, bound } = this.host;
    const { program } = bound.step;
    const deadline = performance.now() + plan.limitMs;
    const timed = plan.kernels.map((index) => {
      const { key, schedules } = itemAt(program.kernels, index);
      const times = Array.from({ length: schedules }, (): number[] => []);
      return { key, times, call: program.calls.findIndex((call) => call.kernel === index) };
    });
    await this.dryRun.prepare(engine.device, bound);

    // Entrant n is the program in which every timed kernel takes its schedule n.
    const entrants = [];
    for (let schedule = 0; ; schedule++) {
      const kernels = timed.filter(({ times }) => schedule < times.length);
      if (kernels.length === 0) break;
      const choices = Object.fromEntries(kernels.map(({ key }) => [key, schedule]));
      const { executable } = schedule === 0 ? bound.step : await this.load(choices);
      const stopwatches = new Map(kernels.map(({ call }) => [call, this.dryRun.stopwatch(executable, call)]));
      entrants.push({ schedule, executable, stopwatches });
    }

    // Round zero only warms up: engines and drivers finish compiling a kernel when it first runs.
    for (let round = 0; round <= plan.rounds; round++) {
      for (const { schedule, executable, stopwatches } of round % 2 ? entrants.toReversed() : entrants) {
        if (performance.now() > deadline) return undefined;
        const samples = await this.dryRun.sweep(executable, stopwatches);
        if (round > 0) for (const { times, call } of timed) times[schedule]?.push(samples.get(call) ?? 0);
      }
    }
    return Object.fromEntries(timed.map(({ key, times }) => [key, engine.core.call('chooseSchedule', times)]));
  }

  /** Gives the step the schedules that are known to be best, unless it has them. */
  async adopt(): Promise<void> {
    const { engine, bound, pacer } = this.host;
    const { step } = bound;
    const isCurrent = step.program.kernels.every(({ key, schedule, schedules }) => {
      const best = engine.programs.known[key] ?? 0;
      return best === schedule || best >= schedules;
    });
    if (isCurrent) return;
    const { program, executable } = await this.load({});
    await pacer(() => {
      // The two change places, so that the old one is freed with the entrants.
      this.loaded[this.loaded.length - 1] = Promise.resolve(step.executable);
      Object.assign(step, { program, executable });
    });
  }

  /** A program that is still loading is freed when it arrives. */
  dispose(): void {
    this.dryRun.dispose();
    for (const pending of this.loaded) pending.then((executable) => executable.dispose()).catch(() => undefined);
  }

  private async load(choices: Schedules): Promise<{ program: Program; executable: Executable }> {
    const { engine, job, pacer, wait } = this.host;
    const program = await pacer(() => job.compile('main', { ...engine.programs.known, ...choices }));
    const pending = engine.device.load(program);
    this.loaded.push(pending);
    return { program, executable: await wait(pending) };
  }
}
