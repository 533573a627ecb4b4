// Watches whether sharing a program's steps among threads pays. On busy cores it does not, and one thread takes over.

/** The steps of a trial of the other way. Its first is not timed, since it wakes threads and moves data between caches. */
const TRIAL_STEPS = 8;
/** The steps between trials, which double while the verdict stands. */
const [LEAST_STEPS, MOST_STEPS_ALONE, MOST_STEPS_SHARED] = [64, 512, 2048];
/** The present way is judged by its latest steps. */
const RECENT_STEPS = 32;
/** Helpers that are still starting neither gain nor cost, so a tie goes to them. */
const MARGIN = 1.05;

export class AdaptiveThreading {
  private prefersSharing = true;
  private interval = LEAST_STEPS;
  private steps = 0;
  private presentMs = 0;
  private trialMs = 0;

  /** Whether to share the next step. Either way gives the same bits. */
  get shares(): boolean {
    return this.prefersSharing === this.steps < this.interval;
  }

  /** Takes the time of a step that was run as `shares` said. */
  note(milliseconds: number): void {
    const intoTrial = this.steps++ - this.interval;
    if (intoTrial > 0) this.trialMs += milliseconds / (TRIAL_STEPS - 1);
    else if (intoTrial < 0 && intoTrial >= -RECENT_STEPS) this.presentMs += milliseconds / RECENT_STEPS;
    if (intoTrial === TRIAL_STEPS - 1) this.judge();
  }

  private judge(): void {
    const [shared, alone] = this.prefersSharing ? [this.presentMs, this.trialMs] : [this.trialMs, this.presentMs];
    const verdict = shared <= MARGIN * alone;
    const most = verdict ? MOST_STEPS_SHARED : MOST_STEPS_ALONE;
    this.interval = verdict === this.prefersSharing ? Math.min(2 * this.interval, most) : LEAST_STEPS;
    this.prefersSharing = verdict;
    this.steps = this.presentMs = this.trialMs = 0;
  }
}
