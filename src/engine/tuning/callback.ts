// Watches the first epoch of a fit, and loads the tuner once the training ahead would repay it.

import type { Progress } from '../../base/types/results.js';
import { HomegradError } from '../../base/errors.js';
import type { Pacer } from './dry-run.js';
import type { Job } from '../job.js';
import type { PauseController } from '../pause.js';
import type { LoadedStep } from '../programs.js';

/** What has been seen of one loaded step. */
interface Watch {
  loaded: LoadedStep;
  runs: number;
  steps: number;
  trainedMs: number;
  stepMs: number;
  /** What the tuner has found that it needs of training ahead. */
  neededMs: number;
}

export class Tuning {
  private watch: Watch | undefined;

  /** `check` throws once the fit should stop, and `pace` wakes when it may have. */
  constructor(
    private readonly inTurn: Pacer,
    private readonly pace: PauseController,
    private readonly check: () => void,
  ) {}

  /** Follows each run of the first epoch, so that nothing compiles later. */
  async afterRun(job: Job, { step, totalSteps, msPerStep }: Progress, endsEpoch: boolean): Promise<void> {
    const { engine } = job;
    const sweep = job.sweep('main');
    const loaded = sweep.step;
    if (loaded.isTuned || this.pace.paused) return;
    if (this.watch?.loaded !== loaded) {
      this.watch = { loaded, runs: 0, steps: step, trainedMs: 0, stepMs: Infinity, neededMs: 0 };
    }
    const { watch } = this;
    watch.trainedMs += (step - watch.steps) * msPerStep;
    watch.steps = step;
    watch.stepMs = Math.min(watch.stepMs, msPerStep);

    // A stream is expected to go on for as long as it has lasted.
    const remainingMs = watch.stepMs * (Number.isFinite(totalSteps) ? totalSteps - step : step);
    const costs = { compileMs: loaded.compileMs, setupMs: loaded.setupMs, stepMs: watch.stepMs, remainingMs };
    const seen = { runs: ++watch.runs, trainedMs: watch.trainedMs, isLastChance: endsEpoch };
    if (remainingMs < watch.neededMs || !engine.core.call('shouldTune', { ...costs, ...seen }).value) return;

    watch.neededMs = Infinity;
    const pacer: Pacer = (work) => job.breathe().then(() => this.inTurn(work));
    const tuner = await this.wait(import('./tuner.js').catch(() => undefined));
    try {
      if (tuner) watch.neededMs = await tuner.tune({ engine, job, sweep, pacer, wait: this.wait }, costs);
    } catch (error) {
      // A device that has no room for the trial, or refuses one of its kernels, trains on with what it has.
      if (!(error instanceof HomegradError && ['tooLarge', 'internal'].includes(error.code))) throw error;
    }
  }

  private readonly wait = async <T>(pending: Promise<T>): Promise<T> => {
    const state = { settled: false };
    const settle = (): void => {
      state.settled = true;
      this.pace.wake();
    };
    pending.then(settle, settle);
    for (this.check(); !state.settled; this.check()) await this.pace.changed();
    return pending;
  };
}
