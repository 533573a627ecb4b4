// Carries out what the core plans for one call that goes through data: uploads it, then runs the steps.

import type { Progress } from '../api/results.js';
import type { Dataset } from '../api/types.js';
import type { Device, DeviceBuffer } from '../backends/device.js';
import { nextTask } from '../backends/tasks.js';
import { HomegradError } from '../errors.js';
import { describeDataset } from './arguments.js';
import type { Next, Report, Role, SweepPlan, Task, TrainingCore } from './core.js';
import { floatsOf, withNumbers } from './core.js';
import type { LoadedStep, Programs } from './programs.js';
import { CHUNK_VALUES, type State } from './state.js';

/** How long a job may hold the thread before it lets other tasks in. */
const SLICE_MILLISECONDS = 25;

/** The parts of a model that a job works with. */
export interface Engine {
  core: TrainingCore;
  device: Device;
  state: State;
  programs: Programs;
}

/** The core checks the options, which are plain JSON. */
export interface JobRequest {
  task: Task;
  options?: unknown;
  streamed?: boolean;
}

export interface Outcome {
  /** Present after a run of the main sweep. */
  progress?: Progress;
  epoch?: Report['epoch'];
}

export interface RunOutcome extends Outcome {
  /** The values of the sweep's results. Predictions fill a whole batch, of which the first `examples` rows count. */
  results: Float32Array<ArrayBuffer>[];
  examples: number;
}

type Buffers = Map<string, DeviceBuffer>;

interface Sweep {
  plan: SweepPlan;
  step: LoadedStep;
  bindings: Buffers;
}

export class Job {
  next: Next = 'data';
  /** The main data set's examples, and what a run on them gives. */
  rows = 0;
  results: SweepPlan['results'] = [];
  private readonly task: Task;
  private readonly pages: Record<Role, Buffers> = { main: new Map(), validation: new Map() };
  private readonly sweeps = new Map<Role, Sweep>();
  private restoreBest: (() => Promise<void>) | undefined;
  private lastBreath = performance.now();

  /** `checkLive` throws once the job should stop. */
  constructor(
    private readonly engine: Engine,
    request: JobRequest,
    private readonly checkLive: () => void,
  ) {
    this.task = request.task;
    engine.core.call('beginJob', request);
  }

  /** Checks a data set and uploads it, in place of any earlier one in that role. */
  async supply(role: Role, given: unknown): Promise<void> {
    const { core, device } = this.engine;
    const { task } = this;
    const plan = core.call('supply', { task, role, data: describeDataset(given) }).value;
    const data = given as Dataset;
    if (data.sampleWeights) core.call('scan', { task, role, tensor: 'sampleWeights' }, data.sampleWeights.data);
    this.free(role);
    for (const tensor of ['y', 'x'] as const) {
      const scans = tensor === 'y' || plan.scansInputs;
      for (const { name, layout, firstRow, rows } of plan[tensor]) {
        const buffer = device.allocate(layout, Math.max(rows, 1));
        this.pages[role].set(name, buffer);
        const pieceRows = Math.ceil(((scans ? 1 : 16) * CHUNK_VALUES) / layout.columns);
        for (let row = 0; row < rows; row += pieceRows) {
          const [begin, end] = [firstRow + row, firstRow + Math.min(rows, row + pieceRows)];
          const piece = data[tensor].data.subarray(begin * layout.columns, end * layout.columns);
          if (scans) core.call('scan', { task, role, tensor, firstRow: begin }, piece);
          buffer.write(piece, row);
          await this.breathe();
        }
      }
    }
  }

  /** Loads every program that the job will run, and only then changes the model's optimiser. */
  async stage(): Promise<void> {
    const { core, state, programs } = this.engine;
    const { task } = this;
    const { next, rows, sweeps, slots, keepsSlots = false } = core.call('stage', { task }).value;
    [this.next, this.rows, this.results] = [next, rows, sweeps[0]?.results ?? []];
    if (next !== 'run') return;
    const held = [...state.bindings().map(([name]) => name), ...(slots ?? []).map(({ name }) => name)];
    for (const plan of sweeps) {
      const shared = new Set([...held, ...this.pages[plan.holder].keys()]);
      const step = await programs.acquire(plan.program, shared, () => {
        const { value, blobs } = core.call('compile', { task, role: plan.role });
        return { ...value, module: blobs[0] ?? new Uint8Array() };
      });
      const earlier = this.sweeps.get(plan.role);
      if (earlier) earlier.step.users--;
      this.sweeps.set(plan.role, { plan, step, bindings: new Map() });
    }
    this.checkLive();
    if (slots) {
      state.replaceSlots(slots, keepsSlots);
      core.call('adoptOptimizer', { task });
    }
    for (const sweep of this.sweeps.values()) {
      sweep.bindings = new Map([...state.bindings(), ...this.pages[sweep.plan.holder], ...sweep.step.buffers]);
    }
  }

  /** Runs as many steps as the core plans, or a single one, and reads their results back once. */
  async run(single = false): Promise<RunOutcome> {
    const { core } = this.engine;
    const { task } = this;
    const sweep = this.sweeps.get(this.next === 'validate' ? 'validation' : 'main');
    if (!sweep) throw new HomegradError('internal', 'a job ran before it was staged');
    const { plan, step, bindings } = sweep;
    const start = performance.now();
    const { value: run, blobs } = core.call('planRun', { task, msPerStep: single ? 0 : step.msPerStep });
    run.tables.forEach((name, i) => step.buffers.get(name)?.write(floatsOf(blobs[i])));
    step.executable.run(bindings, run.steps);
    const read = async (name: string): Promise<Float32Array<ArrayBuffer>> => {
      return (await step.buffers.get(name)?.read()) ?? new Float32Array();
    };
    const results = await Promise.all(plan.results.map(({ name }) => read(name)));
    const report = core.call('finishRun', { task }, ...results.slice(0, plan.reported)).value;
    // A browser's clock is coarse, and may not have moved.
    const milliseconds = Math.max(performance.now() - start, 0.01);
    step.msPerStep = milliseconds / run.steps;

    const speed = { examplesPerSecond: (1000 * run.examples) / milliseconds, msPerStep: step.msPerStep };
    const progress = report.progress && { ...withNumbers(report.progress), ...speed };
    return { ...(await this.follow(report)), progress, results, examples: run.examples };
  }

  /** Notes that the stream has no more chunks in this epoch. */
  endStream(): Promise<Outcome> {
    return this.follow(this.engine.core.call('endStream', { task: this.task }).value);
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
    for (const { step } of this.sweeps.values()) step.users--;
    this.free('main');
    this.free('validation');
    this.engine.core.call('endJob', { task: this.task });
  }

  private async follow({ next, epoch }: Report): Promise<Outcome> {
    this.next = next;
    if (epoch?.keepWeights) this.restoreBest = await this.engine.state.snapshot();
    if (epoch?.restoreWeights) await this.restoreBest?.();
    return { epoch: epoch && withNumbers(epoch) };
  }

  private free(role: Role): void {
    for (const page of this.pages[role].values()) page.dispose();
    this.pages[role].clear();
  }
}
