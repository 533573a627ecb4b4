// The public Model, on a device in this thread. It orders the calls and does the waiting; the core decides the rest.

import type * as api from '../api/types.js';
import { openDevice } from '../backends/open.js';
import { nextTask } from '../backends/tasks.js';
import { loadCore } from '../core/load.js';
import { HomegradError } from '../errors.js';
import { classOf, memberOf, plain, splitFitOptions } from './arguments.js';
import { TrainingCore } from './core.js';
import { type Engine, Job, type JobRequest } from './job.js';
import { Programs } from './programs.js';
import { State } from './state.js';
import { abortedError, Turns } from './turns.js';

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
  const { device, reason } = await openDevice(backend);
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
  readonly device: string;
  readonly #turns = new Turns();
  /** Dropped on disposal, so that a model that is still referred to holds no memory. */
  #engine: Engine | undefined;
  #disposal: Promise<void> | undefined;
  #fitting = false;

  constructor(
    readonly spec: api.ModelSpec,
    readonly backendReason: string,
    engine: Engine,
  ) {
    this.backend = engine.device.target.backend;
    this.device = engine.device.description;
    this.#engine = engine;
  }

  async fit(data: api.Dataset, options?: api.FitOptions): Promise<api.FitResult> {
    this.#live();
    const { onProgress, signal, json } = splitFitOptions(options);
    if (this.#fitting) throw new HomegradError('busy', 'fit: the model is already training; await or abort that first');
    const request: JobRequest = { task: 'fit', x: memberOf(data, 'x'), y: memberOf(data, 'y'), options: json };
    const history: api.EpochMetrics[] = [];
    let job: Job | undefined;
    this.#fitting = true;
    try {
      const started = (job = await this.#inTurn((engine) => this.#start(engine, request, signal), signal));
      while (!started.done) {
        // Each run takes a turn of its own, so that other calls come in between.
        const { progress, wholeEpoch } = await this.#inTurn(() => started.run(), signal);
        if (wholeEpoch) history.push({ epoch: progress.epoch, ...wholeEpoch });
        onProgress?.(progress);
        await nextTask();
      }
      // An abort during the last run counts like any other.
      if (signal?.aborted) throw abortedError(signal);
      return { history };
    } finally {
      this.#fitting = false;
      if (this.#engine) job?.end();
    }
  }

  evaluate(data: api.Dataset): Promise<api.Metrics> {
    return this.#withJob({ task: 'evaluate', x: memberOf(data, 'x'), y: memberOf(data, 'y') }, async (job) => {
      for (;;) {
        const { wholeEpoch } = await job.run();
        if (wholeEpoch) return wholeEpoch;
        await job.pause();
      }
    });
  }

  predict(x: api.Tensor): Promise<api.FloatTensor> {
    return this.#withJob({ task: 'predict', x }, async (job) => {
      const rows = job.plan.x.reduce((sum, page) => sum + page.rows, 0);
      const columns = job.plan.output.reduce((product, size) => product * size, 1);
      const data = new Float32Array(rows * columns);
      for (let row = 0; row < rows;) {
        const { result, examples } = await job.run();
        data.set(result.subarray(0, examples * columns), row * columns);
        row += examples;
        await job.pause();
      }
      return { shape: [rows, ...job.plan.output], data };
    });
  }

  getWeights(): Promise<Record<string, api.FloatTensor>> {
    return this.#call(({ state }) => state.getWeights());
  }

  setWeights(weights: Record<string, api.Tensor>): Promise<void> {
    return this.#call(({ state }) => {
      state.setWeights(weights);
    });
  }

  save(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#call(({ state }) => state.save());
  }

  dispose(): Promise<void> {
    return (this.#disposal ??= this.#turns.take(() => {
      this.#engine?.device.dispose();
      this.#engine = undefined;
    }));
  }

  #live(): Engine {
    if (this.#engine && !this.#disposal) return this.#engine;
    throw new HomegradError('disposed', 'this model has been disposed of; create or load a new one');
  }

  #inTurn<T>(work: (engine: Engine) => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#turns.take(() => work(this.#live()), signal);
  }

  /** Any call but fit. During a fit it ends in a later task, or a loop of such calls would starve the training. */
  async #call<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    const result = await this.#inTurn(work);
    if (this.#fitting) await nextTask();
    return result;
  }

  async #start(engine: Engine, request: JobRequest, signal?: AbortSignal): Promise<Job> {
    const job = new Job(engine, request, () => {
      this.#live();
      if (signal?.aborted) throw abortedError(signal);
    });
    try {
      await job.prepare();
      return job;
    } catch (error) {
      job.end();
      throw error;
    }
  }

  /** Runs a whole job in one turn, so that all of it sees the same weights. */
  #withJob<T>(request: JobRequest, work: (job: Job) => Promise<T>): Promise<T> {
    return this.#call(async (engine) => {
      const job = await this.#start(engine, request);
      try {
        return await work(job);
      } finally {
        job.end();
      }
    });
  }
}
