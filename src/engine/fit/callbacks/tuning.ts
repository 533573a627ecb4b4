// Watches the first epoch of a fit, and loads the tuner once the training ahead would repay it.

import type { Device } from '../../../backends/device.js';
import { HomegradError } from '../../../base/errors.js';
import type { Progress } from '../../../base/types/results.js';
import type { Callback, TurnOutcome } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { Job } from '../../job.js';
import type { LoadedStep } from '../../programs.js';
import type { Pacer } from '../../tuning/dry-run.js';

/** What has been seen of one loaded step. */
interface StepTimes {
  loaded: LoadedStep;
  runs: number;
  steps: number;
  trainedMs: number;
  stepMs: number;
  /** What the tuner has found that it needs of training ahead. */
  neededMs: number;
}

export class TuningCallback implements Callback {
  private times: StepTimes | undefined;
  private device: Device | undefined;

  constructor(private readonly context: FitContext) {}

  /** It follows each run of the first epoch, so that nothing compiles later. */
  async betweenTurns(job: Job, { progress, epoch }: TurnOutcome): Promise<void> {
    // A run says nothing of a device that the fit has moved to since.
    const hasMoved = this.device !== job.engine.device;
    this.device = job.engine.device;
    if (hasMoved || progress?.epoch !== 1) return;
    await this.context.aside(this.consider(job, progress, epoch !== undefined || job.next !== 'run'));
  }

  private async consider(job: Job, { step, totalSteps, msPerStep }: Progress, endsEpoch: boolean): Promise<void> {
    const { engine } = job;
    const {
      model: { pause },
      inTurn,
      check,
    } = this.context;
    const bound = job.boundStep('main');
    const loaded = bound.step;
    if (loaded.isTuned || pause.paused) return;
    if (this.times?.loaded !== loaded) {
      this.times = { loaded, runs: 0, steps: step, trainedMs: 0, stepMs: Infinity, neededMs: 0 };
    }
    const { times } = this;
    times.trainedMs += (step - times.steps) * msPerStep;
    times.steps = step;
    times.stepMs = Math.min(times.stepMs, msPerStep);

    // A stream is expected to go on for as long as it has lasted.
    const remainingMs = times.stepMs * (Number.isFinite(totalSteps) ? totalSteps - step : step);
    const costs = { compileMs: loaded.compileMs, setupMs: loaded.setupMs, stepMs: times.stepMs, remainingMs };
    const seen = { runs: ++times.runs, trainedMs: times.trainedMs, isLastChance: endsEpoch };
    if (remainingMs < times.neededMs || !engine.core.call('shouldTune', { ...costs, ...seen })) return;

    times.neededMs = Infinity;
    const pacer: Pacer = (work) => job.breathe().then(() => inTurn(work));
    const wait = <T>(pending: Promise<T>): Promise<T> => pause.waitFor(pending, check);
    const tuner = await wait(import('../../tuning/tuner.js').catch(() => undefined));
    try {
      if (tuner) times.neededMs = await tuner.tune({ engine, job, bound, pacer, wait }, costs);
    } catch (error) {
      // A device that has no room for the timing, or refuses one of its kernels, trains on with what it has.
      if (!(error instanceof HomegradError && ['tooLarge', 'internal'].includes(error.code))) throw error;
    }
  }
}
