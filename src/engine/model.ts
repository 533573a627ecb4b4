// The public Model, on a device in this thread. It orders the calls and does the waiting; the core decides the rest.

import type * as api from '../index.js';
import type { Device } from '../backends/device.js';
import { openDevice } from '../backends/open.js';
import { nextTask } from '../backends/tasks.js';
import { loadCore } from '../base/core/load.js';
import { visit } from './diagnostics/visit.js';
import { HomegradError } from '../base/errors.js';
import { classOf, copyDataset, memberOf, plain, readSaveOptions, splitFitOptions } from './arguments.js';
import { Choice } from './choice.js';
import { TrainingCore } from './core.js';
import { type Engine, engineOn } from './engine.js';
import { fit } from './fit.js';
import { Job, type JobRequest } from './job.js';
import { learnIfFinite } from './learn.js';
import type { Mirror } from './mirror.js';
import { Notes } from './notes.js';
import { Pace } from './pace.js';
import { Plan } from './plan.js';
import { Recovery } from './recovery.js';
import { requireSoundMath } from './self-test.js';
import { canBeLost, type Replay } from './snapshots.js';
import { firstNonFinite } from './state.js';
import { collectGradients, collectMetrics, collectPredictions } from './sweeps.js';
import { Turns } from './turns.js';

/** The longest header of a file: see core/formats/safetensors.h. */
const HEADER_BYTES = 1 << 25;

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
  // The core never reads these, and two may be large.
  const kept = { labels: undefined, preprocessing: undefined, privacy: undefined };
  const rest = classOf(options) === 'Object' ? { ...(options as object), ...kept } : options;
  const request = { ...source, options: plain(rest, 'model options', 'invalidOption') };
  const core = new TrainingCore(await loadCore('training'));
  const header = file ? [headerOf(file)] : [];
  const { backend, half, spec, outputs, saved } = core.call('open', request, ...header).value;
  const notes = new Notes(saved.notes ?? {}, options, outputs);
  const plan = Plan.read(notes, saved.notes ?? {});
  const cost = memberOf(options, 'privacy');
  if (cost !== undefined) {
    if (file) throw new HomegradError('invalidOption', 'loadModel: a file keeps its own privacy; leave the option out');
    plan.privacy.carryOver(cost);
  }
  const wishes = {
    threads: (options as api.ModelOptions | null)?.threads ?? ('default' as const),
    half,
    check: requireSoundMath,
  };
  const { device, reason } = await openDevice(backend, wishes);
  try {
    const engine = engineOn(device, core);
    if (file) plan.best = engine.state.load(file, saved);
    else engine.state.initialize();
    const choice = new Choice(reason, backend === 'auto' ? wishes : undefined);
    const recovery = new Recovery(choice, wishes);
    recovery.snapshots.isOff = (options as api.ModelOptions | null)?.experimental?.snapshots === false;
    await recovery.secure(engine);
    return new LocalModel(spec, choice, recovery, plan, engine);
  } catch (error) {
    device.dispose();
    throw error;
  }
}

/** As much of a file's start as the core needs, going by the length that it begins with. */
function headerOf(file: Uint8Array): Uint8Array {
  const length = file.length < 4 ? 0 : new DataView(file.buffer, file.byteOffset).getUint32(0, true);
  const end = 8 + (length > HEADER_BYTES ? 1 : length + 1);
  return file.length > end ? file.subarray(0, end) : file;
}

class LocalModel implements api.Model {
  /** What was last known of the device, which outlives it. */
  #device: Pick<Device, 'target' | 'description'>;
  readonly #choice: Choice;
  readonly #recovery: Recovery;
  readonly #plan: Plan;
  readonly labels: api.Model['labels'];
  readonly preprocessing: api.Model['preprocessing'];
  readonly history: api.Model['history'];
  #mirror: Mirror | undefined;
  readonly #turns = new Turns();
  readonly #pace = new Pace();
  /** Dropped on disposal, so that a model that is still referred to holds no memory. */
  #engine: Engine | undefined;
  #disposal: Promise<void> | undefined;
  #fitting = false;
  #fitsPrivately = false;

  constructor(
    public spec: api.ModelSpec,
    choice: Choice,
    recovery: Recovery,
    plan: Plan,
    engine: Engine,
  ) {
    this.#choice = choice;
    this.#recovery = recovery;
    this.#plan = plan;
    ({ labels: this.labels, preprocessing: this.preprocessing, history: this.history } = plan.notes);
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

  get privacy(): api.Model['privacy'] {
    return this.#plan.privacy.guarantee;
  }

  get paused(): boolean {
    return this.#pace.paused;
  }

  get events(): readonly api.ModelEvent[] {
    return this.#recovery.events;
  }

  async fit(data: api.Dataset | api.DataStream, options?: api.FitOptions): Promise<api.FitResult> {
    this.#live();
    const parts = splitFitOptions(options);
    this.#refuseDuringFit('fit');
    this.#fitting = true;
    this.#fitsPrivately = memberOf(parts.json, 'privacy') !== undefined;
    try {
      const host = {
        pace: this.#pace,
        turns: this.#turns,
        choice: this.#choice,
        recovery: this.#recovery,
        plan: this.#plan,
        live: () => this.#live(),
      };
      return await fit(host, data, parts);
    } finally {
      this.#fitting = this.#fitsPrivately = false;
      this.#pace.reset();
    }
  }

  async learn(data: api.Dataset, options?: api.LearnOptions): Promise<api.Metrics> {
    if (this.#fitsPrivately) this.#refuseDuringFit('learn, which has no privacy');
    const learn = (engine: Engine, examples: unknown, settings: unknown): Promise<api.Metrics> => {
      return this.#runJob(engine, { task: 'learn', options: settings }, examples, (job) => {
        this.#plan.privacy.notePlainStep();
        return learnIfFinite(job);
      });
    };
    const replay = (): { call: Replay; bytes: number } => {
      const [{ copy, bytes }, settings] = [copyDataset(data), plain(options ?? {}, 'learn options', 'invalidOption')];
      return { call: (engine) => learn(engine, copy, settings), bytes };
    };
    return this.#call(async (engine) => {
      const start = performance.now();
      const metrics = await learn(engine, data, options);
      await this.#recovery.snapshots.record(engine, replay, performance.now() - start);
      return metrics;
    });
  }

  pause(): Promise<void> {
    this.#pace.paused = true;
    // What the caller sees of a paused model must not be rolled back.
    return this.#call(async (engine) => {
      if (this.#fitting && canBeLost(engine)) await this.#recovery.snapshots.take(engine, { verifies: true });
    });
  }

  resume(): Promise<void> {
    this.#pace.resume();
    return this.#turn(() => undefined);
  }

  async step(): Promise<api.Progress | undefined> {
    this.#live();
    return this.#fitting ? this.#pace.requestStep() : undefined;
  }

  setLearningRate(rate: number): Promise<void> {
    const call: Replay = ({ core }) =>
      core.call('setLearningRate', { rate: plain(rate, 'setLearningRate', 'invalidOption') });
    return this.#call(async (engine) => {
      call(engine);
      // During a fit, the core gives the snapshot the new rate too.
      const { snapshots } = this.#recovery;
      if (!snapshots.onFitSnapshot) await snapshots.record(engine, () => ({ call, bytes: 0 }));
    });
  }

  async setTrainable(layers: Record<string, boolean>): Promise<void> {
    this.#refuseDuringFit('setTrainable');
    const changes = plain(layers, 'setTrainable', 'invalidOption');
    this.spec = await this.#change(({ core, state }) => {
      const { slots, keepsSlots } = core.call('setTrainable', { changes }).value;
      state.replaceSlots(slots, keepsSlots);
      return core.call('setTrainable', { changes, commit: true }).value.spec;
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
    return this.#turn(({ core }) => core.call('summary').value);
  }

  async profile(data: api.Dataset, options?: api.FitOptions): Promise<api.Profile> {
    this.#live();
    const parts = splitFitOptions(options);
    this.#refuseDuringFit('profile');
    return this.#call(async (engine) => {
      const { profile } = await import('./tuning/profiler.js').catch((cause: unknown) => {
        const message = `could not load the profiler (${String(cause)}); serve all of homegrad's dist folder`;
        throw new HomegradError('backendUnavailable', message, { cause });
      });
      return profile(engine, data, parts, () => this.#live());
    });
  }

  getGradients(data: api.Dataset): Promise<Record<string, api.FloatTensor>> {
    return this.#withJob({ task: 'getGradients' }, data, collectGradients);
  }

  examine(data: api.Dataset, options?: api.ExamineOptions): Promise<api.Examination> {
    return this.#consult('examine', data, options);
  }

  checkGradients(data: api.Dataset, options?: api.GradientCheckOptions): Promise<api.GradientCheck> {
    return this.#consult('checkGradients', data, options);
  }

  findLearningRate(data: api.Dataset, options?: api.LearningRateOptions): Promise<api.LearningRateSearch> {
    return this.#consult('findLearningRate', data, options);
  }

  getWeights(): Promise<Record<string, api.FloatTensor>> {
    return this.#export(({ state }) => state.getWeights());
  }

  setWeights(weights: Record<string, api.Tensor>): Promise<void> {
    return this.#change(({ state }) => state.setWeights(weights));
  }

  async save(options: api.SaveOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const isResumable = readSaveOptions(options);
    return this.#export(async ({ state }) => {
      const { snapshots } = this.#recovery;
      const present = await state.read();
      const spoilt = firstNonFinite(present);
      // A fit that has yet to notice will go back to its snapshot.
      const tensors = spoilt ? snapshots.ofFit : present;
      if (!tensors) {
        throw new HomegradError('invalidWeights', `save: ${spoilt} holds a NaN or an infinity; load an earlier file`);
      }
      snapshots.spoilt ??= spoilt;
      const atSnapshot = tensors !== present;
      const { fit, best } = isResumable ? this.#plan.capture(atSnapshot) : {};
      const notes = { ...this.#plan.notes.texts(), fit, privacy: this.#plan.privacy.text() };
      return state.save(tensors, notes, best, atSnapshot);
    });
  }

  dispose(): Promise<void> {
    return (this.#disposal ??= this.#turns.take(() => {
      this.#device = { target: this.#where.target, description: this.device };
      this.#mirror?.dispose();
      this.#mirror = undefined;
      this.#recovery.snapshots.clear();
      this.#plan.best = undefined;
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
  async #turn<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    const result = await this.#turns.take(() => work(this.#live()));
    if (this.#fitting) await nextTask();
    return result;
  }

  /** A call that uses the device. If a GPU fails, `work` is done again once the model is back. */
  #call<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    return this.#turn((engine) => this.#recovery.attempt(engine, () => work(engine), { check: () => this.#live() }));
  }

  /** A call whose change no rollback may undo. */
  #change<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    return this.#call(async (engine) => {
      const result = await work(engine);
      await this.#recovery.secure(engine);
      return result;
    });
  }

  /** A call that only reads the state, and so works even when the GPU is gone for good. */
  #export<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    return this.#turn((engine) => this.#recovery.read(engine, work, () => this.#live()));
  }

  /** Calls the doctor, with a job that only checks and holds the data. */
  #consult<T>(reason: string, data: unknown, options: unknown = {}): Promise<T> {
    return this.#call(async (engine) => {
      const details = plain(options, `${reason} options`, 'invalidOption');
      const job = new Job(engine, { task: 'evaluate', options: {} }, () => this.#live());
      try {
        await job.supply('main', data);
        return await visit<T>(job, { reason, details });
      } finally {
        job.end();
      }
    });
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
