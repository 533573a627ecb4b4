// Does a request's work once, however often the request comes.

import { HomegradError } from '../../base/errors.js';

const REMEMBERED_IDS = 4096;

/** One job runs at a time. Only the latest keeps its outcome, which may be as large as a model. */
export class Repeats<Outcome> {
  private readonly digests = new Map<string, string>();
  private latest?: { id: string; outcome: Promise<Outcome> };
  private isRunning = false;

  /** `digest` stands for all that the request says. A repeat gets the first one's outcome, be it a failure. */
  async once(id: string, digest: string, job: () => Promise<Outcome>): Promise<Outcome> {
    const known = this.digests.get(id);
    if (known !== undefined) {
      if (known !== digest) throw new HomegradError('refused', `the id ${id} was given to another request`);
      if (this.latest?.id === id) return this.latest.outcome;
      throw new HomegradError('refused', `request ${id} has been carried out, and later ones have come since`);
    }
    if (this.isRunning) throw new HomegradError('busy', 'the coordinator is at work on another request');

    this.digests.set(id, digest);
    if (this.digests.size > REMEMBERED_IDS) this.digests.delete(this.digests.keys().next().value!);
    this.isRunning = true;
    this.latest = { id, outcome: job().finally(() => (this.isRunning = false)) };
    return this.latest.outcome;
  }
}
