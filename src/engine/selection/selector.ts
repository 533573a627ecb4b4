// A model's back end under 'auto': when a fit puts it on trial, and what there is to say about it.

import type { Backend, BackendTiming } from '../../base/types/model.js';
import { type DeviceOptions, gpusHere, openRival } from '../../backends/open.js';
import type { Job, Outcome } from '../job.js';
import type { TrialHost } from './benchmark.js';

/** Follows a fit until it has been put on trial, or its first epoch is over. */
export interface Scout {
  /** Whether there may yet be a trial, which would upload the fit's data again. */
  watches(job: Job): boolean;
  note(outcome: Outcome): void;
  /** Holds the trial if the time has come. The arrays that the job was last given must be intact. */
  consider(host: TrialHost): Promise<void>;
}

export class BackendSelector {
  timings: BackendTiming[] = [];
  /** The training program that the timings are of. */
  private judged: string | undefined;
  /** The budget that another trial of that program must exceed. It is finite only if the last one ran out of time. */
  private retryBudget = Infinity;
  private readonly givenUp = new Set<Backend>();

  /** Without `options` the back end was named, and is never changed. */
  constructor(
    public reason: string,
    readonly options?: DeviceOptions,
  ) {}

  /** Notes that the model had to leave a back end, which no later trial will offer it. */
  giveUp(backend: Backend, reason: string): void {
    this.givenUp.add(backend);
    this.reason = reason;
  }

  /** For one fit, or nothing if there is no choice. */
  scout(): Scout | undefined {
    const { options } = this;
    if (!options || gpusHere().length === 0) return undefined;
    const seen = { msPerStep: Infinity, steps: 0, isLastChance: false };
    let watching = true;
    const budgetToExceed = (job: Job): number => (job.program === this.judged ? this.retryBudget : 0);
    const watches = (job: Job): boolean => watching && budgetToExceed(job) < Infinity;
    return {
      watches,
      note({ progress, epoch }) {
        if (progress) [seen.msPerStep, seen.steps] = [Math.min(seen.msPerStep, progress.msPerStep), progress.step];
        if (epoch) seen.isLastChance = true;
      },
      consider: async (host) => {
        const { engine, job } = host;
        if (!watches(job) || seen.steps === 0 || job.next !== 'run') return;
        const budget = engine.core.call('trialBudget', { task: 'fit', ...seen }).value;
        const isDue = budget > budgetToExceed(job);
        // A stream's budget grows as it goes on, so its trial may be repeated within the fit.
        const isOpen = !isDue || (await this.decide(host, { pace: seen.msPerStep, budget }, options));
        watching = isOpen && !seen.isLastChance;
      },
    };
  }

  /** Holds a trial, and tells whether one with more time could end otherwise. */
  private async decide(
    host: TrialHost,
    terms: { pace: number; budget: number },
    options: DeviceOptions,
  ): Promise<boolean> {
    // A page that has gone offline trains on where it is.
    const trial = await import('./benchmark.js').catch(() => undefined);
    if (!trial) return false;
    const rivals = ['wasm' as const, ...gpusHere()].filter(
      (name) => name !== host.engine.device.target.backend && !this.givenUp.has(name),
    );
    const { timings, reason, ranOut } = await trial.holdTrial(host, rivals, terms, (name) => openRival(name, options));
    [this.timings, this.reason, this.judged] = [timings, reason, host.job.program];
    this.retryBudget = ranOut ? 2 * terms.budget : Infinity;
    return ranOut;
  }
}
