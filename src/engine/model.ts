// The public Model, on a device in this thread. It orders the calls and does the waiting; the core decides the rest.

import type * as api from '../index.js';
import { openDevice } from '../backends/open.js';
import { nextTask } from '../backends/tasks.js';
import { loadCore } from '../core/load.js';
import { HomegradError } from '../errors.js';
import { classOf, plain, splitFitOptions } from './arguments.js';
import { TrainingCore } from './core.js';
import { fit } from './fit.js';
import { type Engine, Job, type JobRequest } from './job.js';
import { Pace } from './pace.js';
import { Programs } from './programs.js';
import { State } from './state.js';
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
  const { backend, spec, offsets } = core.call('open', request, ...header).value;
  const { device, reason } = await openDevice(backend, (options as api.ModelOptions | null)?.threads ?? 'default');
  try {
    const state = new State(core, device);
    if (file) state.load(file, offsets);
    else state.initialize();
    return new LocalModel(spec, reason, { core, device, state, programs: new Programs(device) });
  } catch (error) {
    device.dispose();
    throw error;
  }
}

class LocalModel implements api.Model {
  readonly backend: api.Backend;
  #device = '';
  readonly #turns = new Turns();
  readonly #pace = new Pace();
  /** Dropped on disposal, so that a model that is still referred to holds no memory. */
  #engine: Engine | undefined;
  #disposal: Promise<void> | undefined;
  #fitting = false;

  constructor(
    public spec: api.ModelSpec,
    readonly backendReason: string,
    engine: Engine,
  ) {
    this.backend = engine.device.target.backend;
    this.#engine = engine;
  }

  get device(): string {
    return (this.#device = this.#engine?.device.description ?? this.#device);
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
      return await fit({ pace: this.#pace, turns: this.#turns, live: () => this.#live() }, data, parts);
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
    return this.#withJob({ task: 'predict', options }, { x }, collectPredictions);
  }

  summary(): Promise<api.Summary> {
    return this.#call(({ core }) => core.call('summary').value);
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
      this.#device = this.device;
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
  #withJob<T>({ task, options = {} }: JobRequest, data: unknown, work: (job: Job) => Promise<T>): Promise<T> {
    return this.#call(async (engine) => {
      const request = { task, options: plain(options, `${task} options`, 'invalidOption') };
      const job = new Job(engine, request, () => this.#live());
      try {
        await job.supply('main', data);
        await job.stage();
        return await work(job);
      } finally {
        job.end();
      }
    });
  }
}
