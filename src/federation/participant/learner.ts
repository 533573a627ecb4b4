// A participant's work on its own rows: adopting the plan, scoring shared weights and training from them.

import type { DataModel } from '../../data/index.js';
import { HomegradError, type Model, type ModelOptions } from '../../index.js';
import type { SecureContribution } from '../secure/index.js';
import { SCORE_LENGTH } from '../sites/index.js';
import type { OpenSite, TrainingPlan, SiteOptions } from '../sites/types.js';
import type { CheckedTask } from '../types.js';
import { hasCode, messageOf, throwIfAborted } from '../waiting.js';
import { finishedModel, type WeightLayout, sizeOf } from '../weights.js';
import { SoloBaseline } from './solo-baseline.js';
import { type LocalModel, tensorsOf } from './local-model.js';
import type { Report } from './report.js';
import { requireEnough } from './spending.js';
import { blurWeight, type TrainingSetup, trainOnce, type TrainRequest } from './train.js';

export interface LearnerContext {
  task: CheckedTask;
  site: OpenSite;
  /** What the site was opened with. */
  reading: SiteOptions;
  localModel: LocalModel;
}

/** Local training on one request. */
interface LocalRun {
  request: TrainRequest;
  result: Promise<{ update: Float32Array; weight: number; sums: Float64Array }>;
  cancel: AbortController;
}

function isSameWork(a: TrainRequest, b: TrainRequest): boolean {
  const sameOptions = a.round === b.round && a.mu === b.mu && a.learningRate === b.learningRate;
  return sameOptions && a.payload.length === b.payload.length && a.payload.every((byte, i) => byte === b.payload[i]);
}

/** The sums are zeros where there are too few held-out rows, or the score is not finite. */
const isScore = (sums: Float64Array): boolean => sums.some((sum) => sum !== 0);

export class Learner {
  /** Under secure aggregation, whether it has a score to add. A sum of only one or two would not hide them. */
  scores: boolean | undefined;
  private job: LocalRun | undefined;
  private alone: SoloBaseline | undefined;
  private comparing: Promise<unknown> = Promise.resolve();
  private readonly ended = new AbortController();

  private constructor(
    private readonly context: LearnerContext,
    private readonly plan: TrainingPlan,
    private readonly layout: WeightLayout,
    /** None where the privacy budget could not pay for the count of rows. */
    private readonly setup: TrainingSetup | undefined,
    private readonly report: Report,
  ) {}

  /** `onlyFetches` charges no budget, for one who comes when the rounds are over. */
  static async open(
    context: LearnerContext,
    plan: TrainingPlan,
    report: Report,
    options: { alone: boolean; model: ModelOptions; onlyFetches: boolean },
  ): Promise<Learner> {
    const { task, site, localModel, reading } = context;
    const { model, layout } = await localModel.open(plan);
    let setup: TrainingSetup | undefined;
    try {
      if (!(options.onlyFetches && task.privacy)) {
        if (reading.budget) await requireEnough(reading.budget, task, report.status.round + 1);
        setup = { task, plan, rows: await site.adopt(plan), budget: reading.budget };
      }
    } catch (error) {
      if (!hasCode(error, 'budgetSpent')) throw error;
    }
    report.change({ backend: model.backend });
    report.warn(...(setup?.rows.warnings ?? []));
    await report.readBudget(reading.budget, !setup && !options.onlyFetches);
    const learner = new Learner(context, plan, layout, setup, report);
    if (setup && options.alone) learner.alone = new SoloBaseline(setup, options.model);
    if (setup && task.secure && !task.privacy) {
      const { rows } = setup;
      learner.scores = isScore((await localModel.use(plan, undefined, (any) => rows.score(any))).sums);
    }
    return learner;
  }

  get size(): number {
    return sizeOf(this.layout);
  }

  /** The sums that may be sent for these weights, which came of `round` rounds. */
  async score(round: number, payload: Uint8Array): Promise<Float64Array> {
    const sums = await this.context.localModel.use(this.plan, payload, (model) => this.scoreOn(model, round));
    this.compare(round);
    return sums;
  }

  /** A request that comes again, after a reconnection or a restart, finds its work done or under way. */
  async train(request: TrainRequest): Promise<SecureContribution> {
    const { setup } = this;
    if (!setup) throw new HomegradError('budgetSpent', 'the privacy budget is spent');
    if (!this.job || !isSameWork(this.job.request, request)) {
      this.job?.cancel.abort();
      this.job = this.begin(setup, request);
    }
    const { update, weight, sums } = await this.job.result;
    return {
      weight: request.again && setup.task.secure ? blurWeight(weight) : weight,
      update,
      sums: request.scores ? sums : new Float64Array(),
    };
  }

  /** Drops an update that has been sent. A private one is kept, since sending it again costs no budget. */
  forget(request: TrainRequest): void {
    if (!this.context.task.privacy && this.job?.request.round === request.round) this.job = undefined;
  }

  /** Stops any training whose update can no longer be used. */
  cancel(): void {
    this.job?.cancel.abort();
    this.job = undefined;
  }

  /** Resolves once the model that is trained alone has caught up. */
  async compared(): Promise<void> {
    await this.comparing;
  }

  /** A new model with these shared weights. It works after `dispose` too. */
  modelWith(payload: Uint8Array, options: ModelOptions): Promise<DataModel> {
    const { task, reading } = this.context;
    return finishedModel({ task, plan: this.plan }, tensorsOf(this.layout, payload), options, reading);
  }

  async dispose(): Promise<void> {
    this.cancel();
    this.ended.abort();
    await this.alone?.dispose();
  }

  private begin(setup: TrainingSetup, request: TrainRequest): LocalRun {
    const cancel = new AbortController();
    const { signal } = cancel;
    const result = this.context.localModel.use(this.plan, request.payload, async (model, layout) => {
      throwIfAborted(signal);
      const sums = await this.scoreOn(model, request.round - 1);
      try {
        return { sums, ...(await trainOnce(setup, request, { model, layout, signal })) };
      } finally {
        this.report.change({ backend: model.backend });
        await this.report.readBudget(setup.budget);
        this.compare(request.round - 1);
      }
    });
    return { request, result, cancel };
  }

  private async scoreOn(model: Model, round: number): Promise<Float64Array> {
    const { own, sums } = (await this.setup?.rows.score(model)) ?? {};
    if (sums && this.scores !== undefined) this.scores = isScore(sums);
    if (own) this.report.score({ round, shared: own });
    return sums && !this.context.task.privacy ? sums : new Float64Array(SCORE_LENGTH);
  }

  /** Adds the lone model's score to a round's entry, without holding up any answer. */
  private compare(round: number): void {
    const { report, alone, ended } = this;
    const entry = () => report.status.history.find((scores) => scores.round === round);
    if (!alone || !entry() || entry()?.alone) return;
    this.comparing = alone.scoreAt(round, ended.signal).then(
      (score) => {
        const scores = entry();
        if (score && scores) report.score({ ...scores, alone: score });
      },
      (error: unknown) => {
        if (ended.signal.aborted) return;
        report.warn({ code: 'aloneFailed', message: `the model for comparison failed: ${messageOf(error)}` });
      },
    );
  }
}
