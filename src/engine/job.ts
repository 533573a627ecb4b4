// Carries out what the core plans for one call that goes through data: uploads it, then runs the steps.

import type { JobReport } from '../base/core/commands.js';
import type { Progress } from '../base/types/results.js';
import type { DeviceBuffer } from '../backends/device.js';
import type { Program } from '../backends/program.js';
import { nextTask } from '../backends/tasks.js';
import { HomegradError } from '../base/errors.js';
import type { DataPlan, Next, Role, RunPlan, Sampling, StepPlan, Task, TensorPlan } from './core.js';
import { type Arrays, arraysOf, describeDataset } from './dataset.js';
import type { Engine } from './engine.js';
import type { LoadedStep, Schedules } from './programs.js';
import { CHUNK_VALUES } from './state.js';

/** How long a job may hold the thread before it lets other tasks in. */
export const SLICE_MILLISECONDS = 25;

/** A dry run's first run warms the step up, and each later one is sized by the one before. A slow one stops early. */
const DRY_RUN = { leastRuns: 2, mostRuns: 6, milliseconds: 400 };

export type { Engine };

/** The core checks the options, which are plain JSON. */
export interface JobRequest {
  task: Task;
  options: unknown;
  streamed?: boolean;
}

export interface Outcome {
  /** Present after a run of the main step. */
  progress?: Progress;
  epoch?: JobReport['epoch'];
}

export interface RunOutcome extends Outcome {
  /** The values of the step's results. Predictions fill a whole batch, of which the first `examples` rows count. */
  results: Float32Array<ArrayBuffer>[];
  examples: number;
}

/** The steps that a private fit has paid for, and their noise. */
export interface PrivateCredit {
  readonly steps: number;
  readonly noiseMultiplier: number;
  /** Called before the steps run. */
  spend(steps: number): void;
}

interface Staging {
  adopts?: boolean;
  /** Asked by a private fit before anything changes. */
  creditFor?: (sampling: Sampling) => Promise<PrivateCredit>;
}

export interface RunRequest {
  msPerStep: number;
  isDryRun?: boolean;
}

type Buffers = Map<string, DeviceBuffer>;

/** A step's program with every buffer that it needs. */
export interface BoundStep {
  plan: StepPlan;
  step: LoadedStep;
  bindings: Buffers;
}

export class Job {
  next: Next = 'data';
  /** The main data set's examples, and what a run on them gives. */
  rows = 0;
  results: StepPlan['results'] = [];
  /** Whether it leaves the optimiser's state alone. */
  corrects = false;
  readonly task: Task;
  readonly shards: Record<Role, Buffers> = { main: new Map(), validation: new Map() };
  /** Where the main data set's tensors are. */
  protected tensors: DataPlan = [];
  private readonly boundSteps = new Map<Role, BoundStep>();
  /** The caller's arrays, from which another device can be filled. */
  private readonly data = new Map<Role, Arrays>();
  /** Without it, a private job can only be tried in a dry run. */
  protected credit: PrivateCredit | undefined;
  protected lastBreath = performance.now();

  /** `checkLive` throws once the job should stop. Given only a task, it is a copy of a job that the core has. */
  constructor(
    readonly engine: Engine,
    request: JobRequest | Task,
    private readonly checkLive: () => void,
  ) {
    this.task = typeof request === 'string' ? request : request.task;
    if (typeof request !== 'string') engine.core.call('beginJob', request);
  }

  /** Equal for jobs whose main steps are the same program. */
  get program(): string | undefined {
    return this.boundSteps.get('main')?.plan.program;
  }

  /** Checks a data set and uploads it, in place of any earlier one in that role. */
  async supply(role: Role, given: unknown): Promise<void> {
    const { core } = this.engine;
    const { task } = this;
    const plan = core.call('supply', { task, role, data: describeDataset(given) });
    if (role === 'main') this.tensors = plan;
    await this.upload(role, arraysOf(given), plan, true);
  }

  private async upload(role: Role, arrays: Arrays, plan: DataPlan, checks: boolean): Promise<void> {
    const { core, device } = this.engine;
    const { task } = this;
    this.free(role);
    this.data.set(role, arrays);
    for (const [tensor, { path, needsScan, shards }] of plan.entries()) {
      const values = arrays.get(path.join('.'));
      if (!values) continue;
      const scans = checks && needsScan;
      if (scans && shards.length === 0) core.call('scan', { task, role, tensor, firstRow: 0, values });
      for (const { name, layout, firstRow, rows } of shards) {
        const buffer = device.allocate(layout, Math.max(rows, 1));
        this.shards[role].set(name, buffer);
        const pieceRows = Math.ceil(((scans ? 1 : 16) * CHUNK_VALUES) / layout.columns);
        for (let row = 0; row < rows; row += pieceRows) {
          const [begin, end] = [firstRow + row, firstRow + Math.min(rows, row + pieceRows)];
          const piece = values.subarray(begin * layout.columns, end * layout.columns);
          if (scans) core.call('scan', { task, role, tensor, firstRow: begin, values: piece });
          buffer.write(piece, row);
          await this.breathe();
        }
      }
    }
  }

  /** Loads every program that the job will run, and only then changes the model's optimiser, if it `adopts`. */
  async stage({ adopts = true, creditFor }: Staging = {}): Promise<void> {
    const { core, state } = this.engine;
    const { task } = this;
    const { next, rows, steps, slots, keepsSlots, sampling, corrects } = core.call('stage', { task });
    [this.next, this.rows, this.results, this.corrects] = [next, rows, steps[0]?.results ?? [], corrects];
    if (next !== 'run') return;
    this.credit = sampling && (await creditFor?.(sampling));
    await this.load(steps, slots);
    if (adopts && slots) state.replaceSlots(slots, keepsSlots);
    if (adopts && (slots || keepsSlots)) core.call('adoptOptimizer', { task });
    this.bind();
  }

  /** This job with its data and programs on another device. The core keeps to that one until the next `relocate`. */
  async copyTo(engine: Engine): Promise<Job> {
    const copy = new Job(engine, this.task, this.checkLive);
    const plan = copy.relocate();
    for (const [role, data] of this.data) await copy.upload(role, data, plan[role], false);
    await copy.load(plan.steps);
    copy.bind();
    return copy;
  }

  /** Goes on with a copy's data and programs, once its engine has become the model's. */
  takeOver(copy: Job): void {
    this.relocate();
    this.engine.core.call('adoptOptimizer', { task: this.task });
    Object.assign(this.shards, copy.shards);
    for (const [role, bound] of copy.boundSteps) this.boundSteps.set(role, bound);
  }

  /** Has the core lay the job out for this engine's device. */
  relocate(): Record<Role, DataPlan> & { steps: StepPlan[] } {
    return this.engine.core.call('relocate', { task: this.task });
  }

  /** The best pace of a few runs that the core does not count. They do change the state, for the caller to restore. */
  async dryRun(): Promise<number> {
    const bound = this.boundStep('main');
    const end = performance.now() + DRY_RUN.milliseconds;
    let best = Infinity;
    for (let runs = 0; runs < DRY_RUN.mostRuns && (runs < DRY_RUN.leastRuns || performance.now() < end); runs++) {
      await this.breathe();
      await this.execute(bound, { msPerStep: bound.step.msPerStep, isDryRun: true });
      best = Math.min(best, bound.step.msPerStep);
    }
    return best;
  }

  private async load(steps: StepPlan[], slots: TensorPlan[] = []): Promise<void> {
    const { state, programs } = this.engine;
    const held = [...state.bindings().map(([name]) => name), ...slots.map(({ name }) => name)];
    for (const plan of steps) {
      const shared = new Set([...held, ...this.shards[plan.holder].keys()]);
      const step = await programs.acquire(plan.program, shared, () => this.compile(plan.role, programs.known));
      const earlier = this.boundSteps.get(plan.role);
      if (earlier) earlier.step.users--;
      this.boundSteps.set(plan.role, { plan, step, bindings: new Map() });
    }
    this.checkLive();
  }

  protected bind(): void {
    const { state } = this.engine;
    for (const bound of this.boundSteps.values()) {
      bound.bindings = new Map([...state.bindings(), ...this.shards[bound.plan.holder], ...bound.step.buffers]);
    }
  }

  /** With `listings`, wasm kernels come with their source too. */
  compile(role: Role, schedules: Schedules, listings = false): Program {
    return this.engine.core.call('compile', { task: this.task, role, schedules, listings });
  }

  boundStep(role: Role): BoundStep {
    const bound = this.boundSteps.get(role);
    if (!bound) throw new HomegradError('internal', 'a job ran before it was staged');
    return bound;
  }

  /** Runs as many steps as the core plans, or a single one, and reads their results back once. */
  async run(single = false): Promise<RunOutcome> {
    const { task } = this;
    const bound = this.boundStep(this.next === 'validate' ? 'validation' : 'main');
    const { plan, step } = bound;
    const { results, examples, milliseconds } = await this.execute(bound, { msPerStep: single ? 0 : step.msPerStep });
    const forCore = results.filter((_, i) => !plan.results[i]?.path);
    const report = this.engine.core.call('finishRun', { task, results: forCore });
    const speed = { examplesPerSecond: (1000 * examples) / milliseconds, msPerStep: step.msPerStep };
    const progress = report.progress && { ...report.progress, ...speed };
    return { ...(await this.follow(report)), progress, results, examples };
  }

  private async execute(
    bound: BoundStep,
    request: RunRequest,
  ): Promise<Pick<RunOutcome, 'results' | 'examples'> & { milliseconds: number }> {
    const { plan, step } = bound;
    const start = performance.now();
    const run = plan.isPrivate ? this.queuePrivately(bound, request) : this.queue(bound, this.planRun(request));
    const results = await this.readResults(bound);
    // A browser's clock is coarse, and may not have moved.
    const milliseconds = Math.max(performance.now() - start, 0.01);
    if (step.msPerStep === 0) step.setupMs += milliseconds;
    step.msPerStep = milliseconds / run.steps;
    return { results, examples: run.examples, milliseconds };
  }

  protected planRun(request: RunRequest): RunPlan {
    return this.engine.core.call('planRun', { task: this.task, ...request });
  }

  protected queue({ step, bindings }: BoundStep, run: RunPlan): RunPlan {
    if (this.task === 'fit' || this.task === 'learn') this.engine.state.revision++;
    for (const name in run.tables) step.buffers.get(name)?.write(run.tables[name]);
    step.executable.run(bindings, run.steps);
    return run;
  }

  protected readResults({ plan, step }: BoundStep): Promise<Float32Array<ArrayBuffer>[]> {
    return Promise.all(
      plan.results.map(({ name }) => step.buffers.get(name)?.read() ?? Promise.resolve(new Float32Array())),
    );
  }

  private queuePrivately(bound: BoundStep, request: RunRequest): Pick<RunPlan, 'steps' | 'examples'> {
    const { core } = this.engine;
    const { task, credit } = this;
    // A dry run is undone before anything can see it, so it costs nothing.
    const mostSteps = request.isDryRun ? Number.MAX_SAFE_INTEGER : (credit?.steps ?? 0);
    const noiseMultiplier = credit?.noiseMultiplier ?? 1;
    const steps = core.call('planPrivately', { task, ...request, mostSteps, noiseMultiplier });
    if (!request.isDryRun) credit?.spend(steps);
    for (let examples = 0; ;) {
      const passes = core.call('drawPasses', { task });
      examples += this.queue(bound, passes).examples;
      if (!passes.hasMore) return { steps, examples };
    }
  }

  /** Lets messages and input in if the job has held the thread for long, and stops if it has been told to. */
  async breathe(): Promise<void> {
    if (performance.now() - this.lastBreath >= SLICE_MILLISECONDS) {
      await nextTask();
      this.lastBreath = performance.now();
    }
    this.checkLive();
  }

  end(): void {
    for (const { step } of this.boundSteps.values()) step.users--;
    this.data.clear();
    this.dropData();
    this.engine.core.call('endJob', { task: this.task });
  }

  protected dropData(): void {
    this.free('main');
    this.free('validation');
  }

  /** Acts on what the core says follows from a piece of work. */
  protected follow({ next, epoch }: JobReport): Outcome | Promise<Outcome> {
    this.next = next;
    return { epoch };
  }

  private free(role: Role): void {
    for (const shard of this.shards[role].values()) shard.dispose();
    this.shards[role].clear();
  }
}
