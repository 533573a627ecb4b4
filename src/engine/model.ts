// The public Model, on a device in this thread. Each call's work is in a file of its own.

import { HomegradError } from '../base/errors.js';
import type * as doctor from '../base/types/doctor.js';
import { EXPORT_STATE, IMPORT_STATE } from '../base/handover-keys.js';
import type * as api from '../base/types/model.js';
import type { Profile } from '../base/types/profile.js';
import type * as results from '../base/types/results.js';
import { memberOf, splitFitOptions } from './arguments.js';
import type { ModelContext } from './context.js';
import { diagnoseOnRequest } from './diagnostics/run.js';
import { fit } from './fit/fit.js';
import { exportState, type Handover, importState } from './handover.js';
import { measure, predict } from './inference.js';
import { learn, setLearningRate } from './learn.js';
import { canBeLost } from './snapshots.js';
import { getWeights, save, setTrainable, setWeights } from './weights.js';

export class LocalModel implements api.Model {
  readonly #context: ModelContext;
  readonly labels: api.Model['labels'];
  readonly preprocessing: api.Model['preprocessing'];
  readonly history: api.Model['history'];

  constructor(
    public spec: api.ModelSpec,
    context: ModelContext,
  ) {
    this.#context = context;
    ({ labels: this.labels, preprocessing: this.preprocessing, history: this.history } = context.metadata);
  }

  get backend(): api.Backend {
    return this.#context.device.target.backend;
  }

  get backendReason(): string {
    return this.#context.selector.reason;
  }

  get backendTimings(): readonly api.BackendTiming[] {
    return this.#context.selector.timings;
  }

  get precision(): api.Precision {
    return this.#context.device.target.halfStorage ? 'float16' : 'float32';
  }

  get device(): string {
    return this.#context.device.description;
  }

  get privacy(): api.Model['privacy'] {
    return this.#context.privacy.guarantee;
  }

  get paused(): boolean {
    return this.#context.pause.paused;
  }

  get events(): readonly results.ModelEvent[] {
    return this.#context.recovery.events;
  }

  async fit(data: unknown, options?: unknown): Promise<results.FitResult> {
    const model = this.#context;
    model.live();
    const parts = splitFitOptions(options);
    model.refuseDuringFit('fit');
    model.fitting = memberOf(parts.json, 'privacy') === undefined ? 'plain' : 'private';
    try {
      return await fit(model, data, parts);
    } finally {
      model.fitting = undefined;
      model.pause.reset();
    }
  }

  learn(data: unknown, options?: unknown): Promise<results.Metrics> {
    return learn(this.#context, data, options);
  }

  pause(): Promise<void> {
    const model = this.#context;
    model.pause.paused = true;
    // What the caller sees of a paused model must not be rolled back.
    return model.onDevice(async (engine) => {
      if (model.fitting && canBeLost(engine)) await model.recovery.snapshots.take(engine, { verifies: true });
    });
  }

  resume(): Promise<void> {
    this.#context.pause.resume();
    return this.#context.inTurn(() => undefined);
  }

  async step(): Promise<results.Progress | undefined> {
    this.#context.live();
    return this.#context.fitting && this.#context.pause.requestStep();
  }

  setLearningRate(rate: number): Promise<void> {
    return setLearningRate(this.#context, rate);
  }

  async setTrainable(layers: Record<string, boolean>): Promise<void> {
    this.spec = await setTrainable(this.#context, layers);
  }

  evaluate(data: unknown, options?: unknown): Promise<results.DetailedMetrics> {
    return measure(this.#context, 'evaluate', data, options);
  }

  predict<Answer>(x: unknown, options?: unknown): Promise<Answer> {
    return predict(this.#context, x, options);
  }

  getGradients(data: unknown): Promise<Record<string, api.FloatTensor>> {
    return measure(this.#context, 'getGradients', data);
  }

  getInputGradients(data: unknown, options?: unknown): Promise<api.TensorOrByName> {
    return measure(this.#context, 'getInputGradients', data, options);
  }

  summary(): Promise<results.Summary> {
    return this.#context.inTurn(({ core }) => core.call('summary').summary);
  }

  async profile(data: unknown, options?: unknown): Promise<Profile> {
    const model = this.#context;
    model.live();
    const parts = splitFitOptions(options);
    model.refuseDuringFit('profile');
    return model.onDevice(async (engine) => {
      const { profile } = await import('./tuning/profiler.js').catch((cause: unknown) => {
        const message = `could not load the profiler (${String(cause)}); serve all of homegrad's dist folder`;
        throw new HomegradError('backendUnavailable', message, { cause });
      });
      return profile(engine, data, parts, model.live);
    });
  }

  examine(data: unknown, options?: unknown): Promise<doctor.Examination> {
    return diagnoseOnRequest(this.#context, 'examine', data, options);
  }

  checkGradients(data: unknown, options?: unknown): Promise<doctor.GradientCheck> {
    return diagnoseOnRequest(this.#context, 'checkGradients', data, options);
  }

  findLearningRate(data: unknown, options?: unknown): Promise<doctor.LearningRateSearch> {
    return diagnoseOnRequest(this.#context, 'findLearningRate', data, options);
  }

  getWeights(): Promise<Record<string, api.FloatTensor>> {
    return getWeights(this.#context);
  }

  setWeights(weights: Record<string, api.Tensor>, options?: unknown): Promise<api.WeightsReport> {
    return setWeights(this.#context, weights, options);
  }

  save(options?: unknown): Promise<Uint8Array<ArrayBuffer>> {
    return save(this.#context, options);
  }

  [EXPORT_STATE](known?: string[]): Promise<Handover | undefined> {
    return exportState(this.#context, this.spec, known);
  }

  [IMPORT_STATE](handover: Handover): Promise<void> {
    return importState(this.#context, handover);
  }

  dispose(): Promise<void> {
    return this.#context.dispose();
  }
}
