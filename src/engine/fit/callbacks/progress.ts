// The callbacks that face the caller: pausing and single steps, the history, and the caller's own functions.

import type { EpochMetrics, ModelEvent } from '../../../base/types/results.js';
import type { PauseController } from '../../pause.js';
import type { Callback, TurnOutcome } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { FitJob } from '../fit-job.js';

/** Holds the fit while it is paused, and answers the callers of `step()`. */
export function stepping(pause: PauseController): Callback {
  return {
    hold: () => (pause.holds ? pause.changed() : undefined),
    betweenTurns(_job, { isSingle, progress }) {
      if (isSingle) pause.answer(progress);
    },
  };
}

/** Steps and epochs that are taken again after a rollback are reported once. */
export class Reporter {
  private readonly events: ModelEvent[] = [];
  private readonly reported: Record<'steps' | 'epochs' | 'findings', number>;

  constructor(private readonly context: FitContext) {
    this.reported = { steps: 0, epochs: context.result.history.length, findings: 0 };
  }

  readonly steps: Callback = {
    onRollback: (event) => void this.events.push(event),
    betweenTurns: (_job, { progress }) => {
      const { onEvent, onProgress } = this.context.options;
      for (const event of this.events.splice(0)) onEvent?.(event);
      if (!progress || progress.step <= this.reported.steps) return;
      this.reported.steps = progress.step;
      onProgress?.(progress);
    },
  };

  readonly epochs: Callback = {
    onTurnEnd: (job, outcome) => this.record(job, outcome),
    betweenTurns: () => this.report(),
    onSuccess: () => this.report(),
  };

  private record(job: FitJob, { epoch }: TurnOutcome): void {
    if (!epoch) return;
    const { result, epochsBefore, model } = this.context;
    const metrics: EpochMetrics = { epoch: epoch.number, ...epoch.metrics };
    result.history.splice(epoch.number - 1, Infinity, metrics);
    if (epoch.best > 0 && !job.spoilt) result.bestEpoch = epoch.best;
    // The model's history is saved, and a private epoch's metrics are exact.
    const { epsilon } = metrics;
    const kept = epsilon === undefined ? structuredClone(metrics) : { loss: NaN, epsilon };
    const inLife = epochsBefore + epoch.number;
    if (inLife > model.metadata.epochs) model.metadata.history.push({ ...kept, epoch: inLife });
  }

  private report(): void {
    const { result, options } = this.context;
    const { onEpoch, onFinding } = options;
    for (const metrics of result.history.slice(this.reported.epochs)) {
      this.reported.epochs++;
      onEpoch?.(metrics);
    }
    for (const finding of result.findings.slice(this.reported.findings)) {
      this.reported.findings++;
      onFinding?.(finding);
    }
  }
}
