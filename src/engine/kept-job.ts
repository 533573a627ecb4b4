// A job on wasm that keeps its buffers and its plan after its call, so that a loop of like calls sets them up once.

import { hasForm, type Outline, outlineOf } from '../base/outline.js';
import type { Tensor } from '../base/types/data.js';
import { memberOf } from './arguments.js';
import { Answer } from './collect.js';
import type { RunPlan } from './core.js';
import { arraysOf, describeDataset } from './dataset.js';
import type { Engine } from './engine.js';
import { Job, type RunRequest, SLICE_MILLISECONDS } from './job.js';
import { canBeLost } from './snapshots.js';
import { isFinite, type State } from './state.js';

/** Setting a job up matters only where it has little data. */
const MOST = { jobs: 8, values: 1 << 18 };

/** Of each model on each device, oldest first. */
const keptJobs = new WeakMap<State, KeptJob[]>();

export class KeptJob extends Job {
  private outline: Outline | undefined;
  private description: unknown;
  /** Those that its step is bound to. */
  private slots: unknown;
  /** predict: all of its runs. learn: the first, while it waits to be taken. */
  private readonly runs: RunPlan[] = [];

  /** The job of an earlier call with arguments like these, unless its program has been unloaded. */
  static find({ state }: Engine, task: 'predict' | 'learn', parameters: unknown[]): KeptJob | undefined {
    for (const job of keptJobs.get(state) ?? []) {
      if (job.task === task && hasForm(parameters, job.outline?.form)) {
        return job.boundStep('main').step.isLoaded ? job : undefined;
      }
    }
    return undefined;
  }

  /** Has a job that has succeeded outlast its `end`, if it is small. It takes the place of any that is like it. */
  keep(parameters: unknown[], data: unknown): void {
    const { engine, task, runs } = this;
    if (this.outline || canBeLost(engine)) return;
    const outline = outlineOf(parameters);
    if (!outline || outline.values > MOST.values) return;
    if (task === 'predict') {
      // The host cannot check padded sequences, and does not pause between the runs that it repeats.
      const isLong = runs.length > 1 && runs.length * this.boundStep('main').step.msPerStep > SLICE_MILLISECONDS;
      if (isLong || memberOf(data, 'lengths') !== undefined) return;
    }
    [this.outline, this.description] = [outline, describeDataset(data)];
    const kept = keptJobs.get(engine.state) ?? [];
    keptJobs.set(engine.state, kept);
    const like = kept.findIndex((job) => job.task === task && hasForm(parameters, job.outline?.form));
    if (like >= 0 || kept.length === MOST.jobs) kept.splice(Math.max(like, 0), 1)[0]?.freeData();
    kept.push(this);
  }

  /**
   * Takes the same runs on new values, without the core: a prediction's plan depends on shapes alone. Gives nothing if a
   * value is wrong, which a new job will then name.
   */
  predictAgain(data: unknown): Promise<unknown> | undefined {
    for (const { path, needsScan, vocabulary, shards } of this.tensors) {
      let tensor = data;
      for (const key of path) tensor = memberOf(tensor, key);
      const values = (tensor as Tensor).data;
      if (needsScan && !(vocabulary > 0 ? areIds(values, vocabulary) : isFinite(values as Float32Array))) return;
      this.shards.main.get(shards[0]?.name ?? '')?.write(values);
    }
    return this.repeatRuns();
  }

  /** Begins it anew, as far as `stage` would. Gives false if the model or the options now ask for another program. */
  learnAgain(data: unknown, options: unknown): boolean {
    const { plan, step } = this.boundStep('main');
    const arrays = arraysOf(data);
    const given = this.tensors.map(({ path }) => arrays.get(path.join('.')));
    const values = given.filter((array, i) => array && this.tensors[i]?.needsScan) as Tensor['data'][];
    const request = { options, data: this.description, values, program: plan.program, msPerStep: step.msPerStep };
    const run = this.engine.core.call('learnAgain', request);
    if (!run) return false;
    given.forEach((array, i) => array && this.shards.main.get(this.tensors[i]?.shards[0]?.name ?? '')?.write(array));
    this.runs[0] = run;
    [this.next, this.lastBreath] = ['run', performance.now()];
    step.users++;
    if (this.slots !== this.engine.state.slots) this.bind();
    this.slots = this.engine.state.slots;
    return true;
  }

  protected override planRun(request: RunRequest): RunPlan {
    if (this.task === 'learn') return this.runs.pop() ?? super.planRun(request);
    const run = super.planRun(request);
    this.runs.push(run);
    return run;
  }

  protected override dropData(): void {
    if (!this.outline) this.freeData();
  }

  private freeData(): void {
    super.dropData();
  }

  private async repeatRuns(): Promise<unknown> {
    const bound = this.boundStep('main');
    const answer = new Answer(this.results, this.rows);
    for (const run of this.runs) {
      this.queue(bound, run);
      answer.add(await this.readResults(bound), run.examples);
    }
    return answer.finish();
  }
}

function areIds(values: Tensor['data'], vocabulary: number): boolean {
  for (const id of values) if (!(id >= 0 && id < vocabulary && Number.isInteger(id))) return false;
  return true;
}
