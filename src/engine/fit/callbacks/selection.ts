// Watches the first epoch of a fit under 'auto', and has the back ends timed once the training ahead would repay it.

import { freeUploaded } from '../../../base/copies.js';
import { isStream } from '../../../base/stream.js';
import type { Callback, TurnOutcome } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { FitJob } from '../fit-job.js';
import { canBeLost } from '../../snapshots.js';

export class SelectionCallback implements Callback {
  /** The `Outlook` of core/train/backend_selection.h. */
  private readonly seen = { msPerStep: Infinity, steps: 0, isLastChance: false };
  private isWatching: boolean;

  constructor(private readonly context: FitContext) {
    this.isWatching = context.model.selector.hasChoice;
  }

  /** Whether a stream's next chunk may be needed on another device. A benchmark comes by the second epoch's first. */
  mayUploadAgain(job: FitJob): boolean {
    const { model, result } = this.context;
    return canBeLost(job.engine) || (model.selector.hasChoice && result.history.length < 2);
  }

  async betweenTurns(job: FitJob, { progress, epoch, isChunk }: TurnOutcome): Promise<void> {
    const { seen, context } = this;
    if (progress) [seen.msPerStep, seen.steps] = [Math.min(seen.msPerStep, progress.msPerStep), progress.step];
    if (epoch) seen.isLastChance = true;
    const isStreamed = isStream(context.data);
    // A stream's arrays are sure to be intact only just after their upload. A paused fit is left alone.
    if ((isChunk ?? !isStreamed) && !context.model.pause.paused) await this.consider(job);
    if (isStreamed || this.mayMove(job) || canBeLost(job.engine)) return;
    [context.data, context.options.validation].forEach(freeUploaded);
  }

  private mayMove(job: FitJob): boolean {
    return this.isWatching && this.context.model.selector.budgetToExceed(job) < Infinity;
  }

  private async consider(job: FitJob): Promise<void> {
    const { seen, context } = this;
    if (!this.mayMove(job) || seen.steps === 0 || job.next !== 'run') return;
    const { model, check, inTurn } = context;
    const { engine } = job;
    const budget = engine.core.call('benchmarkBudget', seen);
    // A stream's budget grows as it goes on, so its benchmark may be repeated within the fit.
    const isOpen =
      budget <= model.selector.budgetToExceed(job) ||
      (await context.aside(model.selector.select({ engine, job, check, inTurn }, { pace: seen.msPerStep, budget })));
    this.isWatching = isOpen && !seen.isLastChance;
  }
}
