// What the parts of one fit share: its arguments and its result, its turns at the model, and its recovery.

import type { FitRecord } from '../../base/core/commands.js';
import type { FitResult, ModelEvent } from '../../base/types/results.js';
import type { FitArguments } from '../arguments.js';
import type { ModelContext } from '../context.js';
import type { Engine } from '../engine.js';
import type { Job } from '../job.js';
import { abortedError } from '../mutex.js';
import { Failures } from '../recovery.js';
import type { FitIdentity } from './identity.js';

export interface FitObserver {
  onRollback(event: ModelEvent): void;
  close(): void;
}

/** Unwinds a fit whose job has gone with its device, to where it begins another. */
class RolledBack extends Error {}

export class FitContext {
  /** Set by a callback that ends the fit early. */
  hasStopped = false;
  /** Whether a job goes on from the model's latest fit: from the start if it resumes, or else from its first snapshot. */
  continues: boolean;
  /** The epochs in the model's history when the fit began. */
  readonly epochsBefore: number;
  job: Job | undefined;
  readonly failures = new Failures();
  /** The model's count, as the fit last saw it. */
  private rollbacks: number;

  constructor(
    readonly model: ModelContext,
    readonly data: unknown,
    readonly options: FitArguments,
    readonly identity: FitIdentity,
    readonly resumed: FitRecord | undefined,
    readonly result: FitResult,
  ) {
    this.continues = resumed !== undefined;
    this.epochsBefore = resumed?.before ?? model.metadata.epochs;
    this.rollbacks = model.recovery.rollbacks;
  }

  /** Throws once the fit should stop, or begin again. */
  readonly check = (): void => {
    this.checkWanted();
    if (this.rollbacks !== this.model.recovery.rollbacks) throw new RolledBack();
  };

  /** Each piece of work takes a turn of its own, so that other calls come in between. */
  readonly inTurn = <T>(work: (engine: Engine) => T | Promise<T>): Promise<T> =>
    this.model.mutex.run(() => {
      this.check();
      return work(this.model.live());
    }, this.options.signal);

  /** A turn on the model's own device. If the GPU fails, the model is back before another call can see it. */
  onDevice<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    const terms = { check: this.checkWanted, failures: this.failures, retries: this.check };
    return this.inTurn((engine) => this.model.recovery.attempt(engine, () => work(engine), terms));
  }

  /** Waits for a benchmark or tuning, which meets errors of other devices in its turns and lets only the model's own out. */
  aside<T>(work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) =>
      this.onDevice(() => {
        throw error;
      }),
    );
  }

  /** Runs `train`, and again after each rollback. */
  async withRecovery(train: () => Promise<void>, observer: FitObserver): Promise<void> {
    const { recovery, pause } = this.model;
    const { signal } = this.options;
    signal?.addEventListener('abort', pause.wake);
    recovery.onEvent = (event) => {
      observer.onRollback(event);
      pause.wake();
    };
    try {
      for (let isDone = false; !isDone; this.rollbacks = recovery.rollbacks) {
        try {
          await train();
          isDone = true;
        } catch (error) {
          if (!(error instanceof RolledBack)) throw error;
        }
      }
      // An abort during the last run counts like any other.
      if (signal?.aborted) throw abortedError(signal);
    } finally {
      signal?.removeEventListener('abort', pause.wake);
      recovery.onEvent = undefined;
      this.job?.end();
      observer.close();
    }
  }

  private readonly checkWanted = (): void => {
    this.model.live();
    if (this.options.signal?.aborted) throw abortedError(this.options.signal);
  };
}
