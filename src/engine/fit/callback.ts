// What takes part in a fit beside its steps, and the moments at which each part is called.

import type { ModelEvent } from '../../base/types/results.js';
import type { Outcome } from '../job.js';
import type { FitContext, FitObserver } from './fit-context.js';
import type { FitJob } from './fit-job.js';

/** What one turn of a fit has done: a run of steps, a run of validation, or taking a stream's chunk or its end. */
export interface TurnOutcome extends Outcome {
  /** Whether it was one step, which a caller of `step()` is waiting for. */
  isSingle?: boolean;
  isChunk?: boolean;
}

type Done = void | Promise<void>;

/** A hook that is in a turn has the model to itself. Between turns, other calls come in. */
export interface Callback {
  /** In a turn, once the job is ready. After a rollback there is a new job. */
  onStart?(job: FitJob): Done;
  /** Before a run of steps: what to wait for before asking again, or nothing if it may go ahead. */
  hold?(job: FitJob): Promise<void> | undefined;
  /** In the turn of a run, before the device changes anything. */
  onRunBegin?(job: FitJob): Done;
  /** In the same turn as the work, since any later turn may take a snapshot. */
  onTurnEnd?(job: FitJob, outcome: TurnOutcome): Done;
  /** After each turn, the first included. Only here may the caller's own functions run. */
  betweenTurns?(job: FitJob, outcome: TurnOutcome): Done;
  /** When the job is done or has been stopped. */
  onEnd?(job: FitJob): Done;
  /** In the turn of whichever call has brought the model back after a lost GPU. */
  onRollback?(event: ModelEvent): void;
  /** Once the last snapshot is safe, so that no rollback can follow. */
  onSuccess?(): void;
  /** However the fit has ended. */
  close?(): void;
}

/** Calls each hook in the order of the list. */
export class Callbacks implements FitObserver {
  private readonly list: Callback[];

  constructor(
    private readonly context: FitContext,
    list: (Callback | undefined)[],
  ) {
    this.list = list.filter((callback) => callback !== undefined);
  }

  /** Once a callback has stopped the fit, the others do not hear of the steps that it has undone. */
  async call(
    hook: 'onStart' | 'onRunBegin' | 'onTurnEnd' | 'betweenTurns',
    job: FitJob,
    outcome: TurnOutcome = {},
  ): Promise<void> {
    for (const callback of this.list) {
      const pending = this.context.hasStopped ? undefined : callback[hook]?.(job, outcome);
      if (pending) await pending;
    }
  }

  hold(job: FitJob): Promise<void> | undefined {
    this.context.check();
    for (const callback of this.list) {
      const hold = callback.hold?.(job);
      if (hold) return hold;
    }
    return undefined;
  }

  async end(job: FitJob): Promise<void> {
    for (const callback of this.list) await callback.onEnd?.(job);
    for (const callback of this.list) callback.onSuccess?.();
  }

  onRollback(event: ModelEvent): void {
    for (const callback of this.list) callback.onRollback?.(event);
  }

  close(): void {
    for (const callback of this.list) callback.close?.();
  }
}
