// The job of a fit, which also keeps what the loss monitor has seen and early stopping's weights.

import type { JobReport, StreamIdentity } from '../../base/core/commands.js';
import { isStream } from '../../base/stream.js';
import { memberOf } from '../arguments.js';
import { type Sampling } from '../core.js';
import type { Engine } from '../engine.js';
import { Job, type Outcome, type RunOutcome } from '../job.js';
import type { FitAccountant } from '../privacy/fit-accountant.js';
import { firstNonFinite } from '../state.js';
import type { FitContext } from './fit-context.js';
import { withChunk } from './identity.js';

export class FitJob extends Job {
  /** The fit's steps so far, those before it was resumed included. */
  steps = 0;
  symptoms: NonNullable<JobReport['symptoms']> = {};
  /** Whether the loss is far above where it began. */
  isWild = false;
  /** A tensor in which early stopping has met a NaN or an infinity. */
  spoilt: string | undefined;
  /** The chunks so far, while a stream is in its first epoch. */
  private firstEpoch: StreamIdentity | undefined;
  declare protected credit: FitAccountant | undefined;

  /** It takes the place of the fit's earlier job. */
  constructor(
    engine: Engine,
    private readonly context: FitContext,
    private readonly creditFor: (sampling: Sampling) => Promise<FitAccountant>,
  ) {
    const { json } = context.options;
    // The model's own optimiser has any rate that was set during the fit.
    const options = context.continues ? { ...(json as object), optimizer: undefined } : json;
    context.job?.end();
    super(engine, { task: 'fit', options, streamed: isStream(context.data) }, context.check);
    context.job = this;
  }

  /** Takes its data, or the chunk that a stream is in if there is one, and becomes the model's latest fit. */
  async start(examples: unknown): Promise<void> {
    const { engine, context } = this;
    const { validation, json } = context.options;
    if (validation) await this.supply('validation', validation);
    if (examples !== undefined || !isStream(context.data)) await this.take(examples);
    if (context.continues) {
      engine.core.call('resumeFit');
    } else {
      if (memberOf(json, 'resetOptimizer') === true) engine.state.resetOptimizer();
      engine.core.call('startFit', { identity: context.identity, epochsBefore: context.epochsBefore });
      engine.bestWeights = undefined;
    }
    // A new fit of a whole data set is where staging has left it.
    if (context.continues || isStream(context.data)) this.readProgress();
  }

  /** Uploads a data set or a chunk, and readies the steps that go through it. */
  async take(examples: unknown): Promise<void> {
    const { core } = this.engine;
    await this.supply('main', examples);
    this.firstEpoch &&= withChunk(core, this.firstEpoch, examples);
    if (this.firstEpoch) core.call('noteChunk', this.firstEpoch.fingerprint);
    await this.stage({ creditFor: this.creditFor });
  }

  /** Goes back to the last snapshot, on the same device. */
  async rollBack(): Promise<void> {
    await this.context.model.recovery.snapshots.rollBack(this.engine);
    [this.symptoms, this.spoilt] = [{}, undefined];
    this.readProgress();
  }

  override async run(single = false): Promise<RunOutcome> {
    // What has been done of an epoch counts as one.
    if (this.next === 'run' && this.credit?.report.exhausted) {
      const outcome = await this.follow(this.engine.core.call('cutShort'));
      return { ...outcome, results: [], examples: 0 };
    }
    const outcome = await super.run(single);
    return { ...outcome, progress: outcome.progress && { ...outcome.progress, ...this.spent } };
  }

  /** Notes that the stream has no more chunks in this epoch. */
  endStream(): Promise<Outcome> {
    this.firstEpoch = undefined;
    return this.follow(this.engine.core.call('endStream'));
  }

  protected override async follow({ next, progress, epoch, symptoms = {}, isWild }: JobReport): Promise<Outcome> {
    [this.next, this.steps, this.symptoms, this.isWild] = [next, progress?.step ?? this.steps, symptoms, isWild];
    const { engine } = this;
    if (epoch?.keepWeights || epoch?.restoreWeights) {
      // A GPU can give a finite loss, and even the best one, for weights that are NaN.
      const values = await engine.state.read(epoch.keepWeights ? 'weights' : 'all');
      this.spoilt ??= firstNonFinite(values);
      if (!this.spoilt && epoch.keepWeights) engine.bestWeights = values;
      else if (!this.spoilt && engine.bestWeights) engine.state.write(engine.bestWeights);
    }
    if (next === 'done') engine.bestWeights = undefined;
    return { epoch: epoch && { ...epoch, metrics: { ...epoch.metrics, ...this.spent } } };
  }

  private get spent(): { epsilon: number } | undefined {
    return this.credit && { epsilon: this.credit.report.epsilon };
  }

  private readProgress(): void {
    const progress = this.engine.core.call('getState', {}).fit?.progress;
    if (!progress) return;
    [this.next, this.steps] = [progress.next, progress.steps];
    this.firstEpoch = progress.epochs === 0 ? progress.stream : undefined;
  }
}
