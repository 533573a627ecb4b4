// Carries out what the core plans for one call of fit, evaluate or predict: uploads the data, then runs the steps.

import type { Metrics, Progress, Tensor } from '../api/types.js';
import type { Device, DeviceBuffer } from '../backends/device.js';
import { nextTask } from '../backends/tasks.js';
import { HomegradError } from '../errors.js';
import { classOf, describeTensor } from './arguments.js';
import { type CoreMetrics, floatsOf, type JobPlan, type Task, type TrainingCore } from './core.js';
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

/** The caller's arguments. The core checks them before anything here relies on their types. */
export interface JobRequest {
  task: Task;
  x: unknown;
  y?: unknown;
  options?: unknown;
}

export interface RunOutcome {
  /** The step's result buffer: for a prediction, a whole batch of which the first `examples` rows count. */
  result: Float32Array;
  examples: number;
  progress: Progress;
  /** Present when the run ended an epoch. */
  wholeEpoch: Metrics | undefined;
}

export class Job {
  readonly plan: JobPlan;
  private readonly pages = new Map<string, DeviceBuffer>();
  private bindings = new Map<string, DeviceBuffer>();
  private step: LoadedStep | undefined;
  private stepsDone = 0;
  private lastPause = performance.now();

  /** `checkLive` throws once the job should stop. */
  constructor(
    private readonly engine: Engine,
    private readonly request: JobRequest,
    private readonly checkLive: () => void,
  ) {
    const [x, y] = [describeTensor(request.x, 'x', 'invalidData'), describeTensor(request.y, 'y', 'invalidData')];
    this.plan = engine.core.call('beginJob', { ...request, x, y }).value;
  }

  get done(): boolean {
    return this.stepsDone === this.plan.totalSteps;
  }

  /** Does all that can fail on bad input or for lack of room, and only then changes the model's optimiser. */
  async prepare(): Promise<void> {
    const { core, state, programs } = this.engine;
    const { task } = this.request;
    if (this.done) return;
    await this.upload('y');
    await this.upload('x');
    const shared = [...this.pages, ...state.bindings()].map(([name]) => name);
    shared.push(...this.plan.slots.map(({ name }) => name));
    this.step = await programs.acquire(this.plan.program, new Set(shared), () => {
      const { value, blobs } = core.call('compile', { task });
      return { ...value, module: blobs[0] ?? new Uint8Array() };
    });
    this.checkLive();
    if (task === 'fit') {
      state.replaceSlots(this.plan.slots, this.plan.keepsSlots);
      core.call('adoptOptimizer', { task });
    }
    this.bindings = new Map([...state.bindings(), ...this.pages, ...this.step.buffers]);
  }

  /** Runs as many steps as the core plans, and reads their result back once. */
  async run(): Promise<RunOutcome> {
    const { core } = this.engine;
    const { task } = this.request;
    const { step } = this;
    if (!step) throw new HomegradError('internal', 'a job ran before it was prepared');
    const start = performance.now();
    const { value: run, blobs } = core.call('planRun', { task, msPerStep: step.msPerStep });
    run.tables.forEach((name, i) => step.buffers.get(name)?.write(floatsOf(blobs[i])));
    step.executable.run(this.bindings, run.steps);
    const result = (await step.buffers.get(run.result)?.read()) ?? new Float32Array();
    const report = core.call('finishRun', { task }, task === 'predict' ? new Float32Array() : result).value;
    this.stepsDone = report.step;

    // A browser's clock is coarse, and may not have moved.
    const milliseconds = Math.max(performance.now() - start, 0.01);
    step.msPerStep = milliseconds / run.steps;
    const progress = {
      epoch: report.epoch,
      step: report.step,
      totalSteps: this.plan.totalSteps,
      ...metricsOf(report.run),
      examplesPerSecond: (1000 * run.examples) / milliseconds,
      msPerStep: step.msPerStep,
    };
    return { result, examples: run.examples, progress, wholeEpoch: report.wholeEpoch && metricsOf(report.wholeEpoch) };
  }

  /** Lets messages and input in if the job has held the thread for long, and stops if it has been told to. */
  async pause(): Promise<void> {
    if (performance.now() - this.lastPause >= SLICE_MILLISECONDS) {
      await nextTask();
      this.lastPause = performance.now();
    }
    this.checkLive();
  }

  end(): void {
    if (this.step) this.step.users--;
    for (const page of this.pages.values()) page.dispose();
    this.engine.core.call('endJob', { task: this.request.task });
  }

  private async upload(tensor: 'x' | 'y'): Promise<void> {
    const { core, device } = this.engine;
    for (const { name, layout, firstRow, rows } of this.plan[tensor]) {
      const { data } = this.request[tensor] as Tensor;
      const buffer = device.allocate(layout, rows);
      this.pages.set(name, buffer);
      // Any integer is a valid input.
      const needsScan = tensor === 'y' || classOf(data) === 'Float32Array';
      const chunkRows = Math.ceil(((needsScan ? 1 : 16) * CHUNK_VALUES) / layout.columns);
      for (let row = 0; row < rows; row += chunkRows) {
        const [begin, end] = [firstRow + row, firstRow + Math.min(rows, row + chunkRows)];
        const chunk = data.subarray(begin * layout.columns, end * layout.columns);
        if (needsScan) core.call('scan', { task: this.request.task, tensor, firstRow: begin }, chunk);
        buffer.write(chunk, row);
        await this.pause();
      }
    }
  }
}

function metricsOf(metrics: CoreMetrics): Metrics {
  return { ...metrics, loss: Number(metrics.loss) };
}
