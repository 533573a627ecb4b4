// A model's back end under 'auto': what its benchmarks have shown, and what there is to say about it.

import { type DeviceOptions, gpusHere, openRival } from '../../backends/open.js';
import type { Backend, BackendTiming } from '../../base/types/model.js';
import type { Job } from '../job.js';
import type { BenchmarkHost, BenchmarkTerms } from './benchmark.js';

export class BackendSelector {
  timings: BackendTiming[] = [];
  /** The training program that the timings are of. */
  private timed: string | undefined;
  /** The budget that another benchmark of that program must exceed. It is finite only if the last one ran out of time. */
  private retryBudget = Infinity;
  private readonly givenUp = new Set<Backend>();

  /** Without `options` the back end was named, and is never changed. */
  constructor(
    public reason: string,
    readonly options?: DeviceOptions,
  ) {}

  get hasChoice(): boolean {
    return this.options !== undefined && gpusHere().length > 0;
  }

  /** Notes that the model had to leave a back end, which no later benchmark will offer it. */
  giveUp(backend: Backend, reason: string): void {
    this.givenUp.add(backend);
    this.reason = reason;
  }

  /** The milliseconds that a benchmark of this job must be given more than, to tell anything new. */
  budgetToExceed(job: Job): number {
    return job.program === this.timed ? this.retryBudget : 0;
  }

  /** Moves the fit to the fastest back end, and tells whether a benchmark with more time could end otherwise. */
  async select(host: BenchmarkHost, terms: BenchmarkTerms): Promise<boolean> {
    // A page that has gone offline trains on where it is.
    const module = await import('./benchmark.js').catch(() => undefined);
    if (!module) return false;
    const rivals = ['wasm' as const, ...gpusHere()].filter(
      (name) => name !== host.engine.device.target.backend && !this.givenUp.has(name),
    );
    const { timings, reason, ranOut } = await module.moveToFastest(host, rivals, terms, (name) =>
      openRival(name, this.options),
    );
    [this.timings, this.reason, this.timed] = [timings, reason, host.job.program];
    this.retryBudget = ranOut ? 2 * terms.budget : Infinity;
    return ranOut;
  }
}
