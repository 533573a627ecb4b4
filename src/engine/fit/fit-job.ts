// The job of a fit, which also keeps what the loss monitor has seen and early stopping's weights.

import { type Next, type Report, withNumbers } from '../core.js';
import { Job, type Outcome, type RunOutcome } from '../job.js';
import type { FitAccountant } from '../privacy/fit-accountant.js';
import { firstNonFinite, type Values } from '../state.js';

export class FitJob extends Job {
  symptoms: NonNullable<Report['symptoms']> = {};
  isWild = false;
  /** A tensor in which early stopping has met a NaN or an infinity. */
  spoilt: string | undefined;
  /** Those of the best epoch so far, if early stopping will want them. */
  bestWeights: Values | undefined;
  declare credit: FitAccountant | undefined;

  /** Takes a fit that has just been staged to the last snapshot, whose tensors are on the device already. */
  seek({ next, bestWeights }: { next: Next; bestWeights?: Values }): void {
    this.engine.core.call('rollBack', { withFit: true });
    this.engine.core.call('adoptOptimizer', { task: this.task });
    [this.next, this.bestWeights, this.symptoms, this.spoilt] = [next, bestWeights, {}, undefined];
  }

  override async run(single = false): Promise<RunOutcome> {
    const outcome = await super.run(single);
    return { ...outcome, progress: outcome.progress && { ...outcome.progress, ...this.spent } };
  }

  /** Ends a fit's training here. What it has done of an epoch counts as one. */
  cutShort(): Promise<Outcome> {
    return this.follow(this.engine.core.call('cutShort', { task: this.task }).value);
  }

  /** Notes that the stream has no more chunks in this epoch. */
  endStream(): Promise<Outcome> {
    return this.follow(this.engine.core.call('endStream', { task: this.task }).value);
  }

  protected override async follow({ next, epoch, symptoms = {}, isWild = false }: Report): Promise<Outcome> {
    [this.next, this.symptoms, this.isWild] = [next, symptoms, isWild];
    const { state } = this.engine;
    if (epoch?.keepWeights || epoch?.restoreWeights) {
      // A GPU can give a finite loss, and even the best one, for weights that are NaN.
      const values = await state.read(epoch.keepWeights ? 'weights' : 'all');
      this.spoilt ??= firstNonFinite(values);
      if (!this.spoilt && epoch.keepWeights) this.bestWeights = values;
      else if (!this.spoilt && this.bestWeights) state.write(this.bestWeights);
    }
    return { epoch: epoch && withNumbers({ ...epoch, metrics: { ...epoch.metrics, ...this.spent } }) };
  }

  private get spent(): { epsilon: number } | undefined {
    return this.credit && { epsilon: this.credit.report.epsilon };
  }
}
