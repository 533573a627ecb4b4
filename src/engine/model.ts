// The public Model, on a device in this thread. It orders the calls and does the waiting; the core decides the rest.

import type * as api from '../index.js';
import type { Device } from '../backends/device.js';
import { openDevice } from '../backends/open.js';
import { nextTask } from '../backends/tasks.js';
import { loadCore } from '../core/load.js';
import { HomegradError } from '../errors.js';
import { classOf, plain, splitFitOptions } from './arguments.js';
import { Choice } from './choice.js';
import { TrainingCore } from './core.js';
import { type Engine, engineOn } from './engine.js';
import { fit } from './fit.js';
import { Job, type JobRequest } from './job.js';
import type { Mirror } from './mirror.js';
import { Pace } from './pace.js';
import { collectGradients, collectMetrics, collectPredictions } from './sweeps.js';
import { Turns } from './turns.js';

/** The start of a file that holds the longest header: see core/formats/safetensors.h. */
const HEADER_BYTES = 8 + (1 << 21);

/** `createModel`, in the calling thread. */
export async function createLocalModel(spec: api.ModelSpec, options?: api.ModelOptions): Promise<api.Model> {
  return open({ spec: plain(spec, 'spec', 'invalidSpec'), entropy: Math.floor(Math.random() * 2 ** 32) }, options);
}

/** `loadModel`, in the calling thread. */
export async function loadLocalModel(bytes: Uint8Array, options?: api.ModelOptions): Promise<api.Model> {
  if (classOf(bytes) !== 'Uint8Array') {
    const cure = 'give what save() made, or new Uint8Array(buffer)';
    throw new HomegradError('invalidFile', `loadModel: expects a Uint8Array, but got ${classOf(bytes)}; ${cure}`);
  }
  return open({ size: bytes.length }, options, bytes);
}

async function open(source: object, options: unknown = {}, file?: Uint8Array): Promise<api.Model> {
  const request = { ...source, options: plain(options, 'model options', 'invalidOption') };
  const core = new TrainingCore(await loadCore('training'));
  const header = file ? [file.length > HEADER_BYTES ? file.subarray(0, HEADER_BYTES) : file] : [];
  const { backend, half, spec, offsets } = core.call('open', request, ...header).value;
  const wishes = { threads: (options as api.ModelOptions | null)?.threads ?? ('default' as const), half };
  const { device, reason } = await openDevice(backend, wishes);
  try {
    const engine = engineOn(device, core);
    if (file) engine.state.load(file, offsets);
    else engine.state.initialize();
    return new LocalModel(spec, new Choice(reason, backend === 'auto' ? wishes : undefined), engine);
  } catch (error) {
    device.dispose();
    throw error;
  }
}

class LocalModel implements api.Model {
  /** What was last known of the device, which outlives it. */
  #device: Pick<Device, 'target' | 'description'>;
  readonly #choice: Choice;
  #mirror: Mirror | undefined;
  readonly #turns = new Turns();
  readonly #pace = new Pace();
  /** Dropped on disposal, so that a model that is still referred to holds no memory. */
  #engine: Engine | undefined;
  #disposal: Promise<void> | undefined;
  #fitting = false;

  constructor(
    public spec: api.ModelSpec,
    choice: Choice,
    engine: Engine,
  ) {
    this.#choice = choice;
    this.#device = { target: engine.device.target, description: engine.device.description };
    this.#engine = engine;
  }

  get backend(): api.Backend {
    return this.#where.target.backend;
  }

  get backendReason(): string {
    return this.#choice.reason;
  }

  get backendTimings(): readonly api.BackendTiming[] {
    return this.#choice.timings;
  }

  get precision(): api.Precision {
    return this.#where.target.halfStorage ? 'float16' : 'float32';
  }

  get device(): string {
    return this.#where.description;
  }

  get #where(): Pick<Device, 'target' | 'description'> {
    return this.#engine?.device ?? this.#device;
  }

  get paused(): boolean {
    return this.#pace.paused;
  }

  async fit(data: api.Dataset | api.DataStream, options?: api.FitOptions): Promise<api.FitResult> {
    this.#live();
    const parts = splitFitOptions(options);
    this.#refuseDuringFit('fit');
    this.#fitting = true;
    try {
      const host = { pace: this.#pace, turns: this.#turns, choice: this.#choice, live: () => this.#live() };
      return await fit(host, data, parts);
    } finally {
      this.#fitting = false;
      this.#pace.reset();
    }
  }

  learn(data: api.Dataset, options?: api.LearnOptions): Promise<api.Metrics> {
    return this.#withJob({ task: 'learn', options }, data, collectMetrics);
  }

  pause(): Promise<void> {
    this.#pace.paused = true;
    return this.#call(() => undefined);
  }

  resume(): Promise<void> {
    this.#pace.resume();
    return this.#call(() => undefined);
  }

  async step(): Promise<api.Progress | undefined> {
    this.#live();
    return this.#fitting ? this.#pace.requestStep() : undefined;
  }

  setLearningRate(rate: number): Promise<void> {
    return this.#call(({ core }) => {
      core.call('setLearningRate', { rate: plain(rate, 'setLearningRate', 'invalidOption') });
    });
  }

  async setTrainable(layers: Record<string, boolean>): Promise<void> {
    this.#refuseDuringFit('setTrainable');
    const changes = plain(layers, 'setTrainable', 'invalidOption');
    await this.#call(({ core, state }) => {
      const { slots, keepsSlots } = core.call('setTrainable', { changes }).value;
      state.replaceSlots(slots, keepsSlots);
      this.spec = core.call('setTrainable', { changes, commit: true }).value.spec;
    });
  }

  evaluate(data: api.Dataset, options?: api.EvaluateOptions): Promise<api.DetailedMetrics> {
    return this.#withJob({ task: 'evaluate', options }, data, collectMetrics);
  }

  predict(x: api.Tensor, options?: api.PredictOptions): Promise<api.FloatTensor> {
    const work = (engine: Engine): Promise<api.FloatTensor> => {
      return this.#runJob(engine, { task: 'predict', options }, { x }, collectPredictions);
    };
    return this.#call(async (engine) => {
      if (!this.#choice.options || this.backend === 'wasm') return work(engine);
      const module = await import('./mirror.js').catch(() => undefined);
      this.#mirror ??= module && new module.Mirror();
      return this.#mirror?.predict(engine, x, this.#fitting && !this.paused, work) ?? work(engine);
    });
  }

  summary(): Promise<api.Summary> {
    return this.#call(({ core }) => core.call('summary').value);
  }

  async profile(data: api.Dataset, options?: api.FitOptions): Promise<api.Profile> {
    this.#live();
    const parts = splitFitOptions(options);
    this.#refuseDuringFit('profile');
    return this.#call(async (engine) => {
      const { profile } = await import('../tune/profiler.js').catch((cause: unknown) => {
        const message = `could not load the profiler (${String(cause)}); serve all of homegrad's dist folder`;
        throw new HomegradError('backendUnavailable', message, { cause });
      });
      return profile(engine, data, parts, () => this.#live());
    });
  }

  getGradients(data: api.Dataset): Promise<Record<string, api.FloatTensor>> {
    return this.#withJob({ task: 'getGradients' }, data, collectGradients);
  }

  getWeights(): Promise<Record<string, api.FloatTensor>> {
    return this.#call(({ state }) => state.getWeights());
  }

  setWeights(weights: Record<string, api.Tensor>): Promise<void> {
    return this.#call(({ state }) => state.setWeights(weights));
  }

  save(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#call(({ state }) => state.save());
  }

  dispose(): Promise<void> {
    return (this.#disposal ??= this.#turns.take(() => {
      this.#device = { target: this.#where.target, description: this.device };
      this.#mirror?.dispose();
      this.#mirror = undefined;
      this.#engine?.device.dispose();
      this.#engine = undefined;
      this.#pace.wake();
    }));
  }

  #live(): Engine {
    if (this.#engine && !this.#disposal) return this.#engine;
    throw new HomegradError('disposed', 'this model has been disposed of; create or load a new one');
  }

  #refuseDuringFit(call: string): void {
    if (this.#fitting)
      throw new HomegradError('busy', `${call}: the model is already training; await or abort that first`);
  }

  /** Any call but fit. During a fit it ends in a later task, or a loop of such calls would starve the training. */
  async #call<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    const result = await this.#turns.take(() => work(this.#live()));
    if (this.#fitting) await nextTask();
    return result;
  }

  /** Runs a whole job in one turn, so that no other call changes the weights in the middle of it. */
  #withJob<T>(request: JobRequest, data: unknown, work: (job: Job) => Promise<T>): Promise<T> {
    return this.#call((engine) => this.#runJob(engine, request, data, work));
  }

  async #runJob<T>(
    engine: Engine,
    { task, options = {} }: JobRequest,
    data: unknown,
    work: (job: Job) => Promise<T>,
  ): Promise<T> {
    const request = { task, options: plain(options, `${task} options`, 'invalidOption') };
    const job = new Job(engine, request, () => this.#live());
    try {
      await job.supply('main', data);
      await job.stage();
      return await work(job);
    } finally {
      job.end();
    }
  }
}
