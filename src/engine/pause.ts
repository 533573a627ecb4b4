// Holds a fit back while it is paused, and lets single steps through.

import type { Progress } from '../base/types/results.js';

export class PauseController {
  paused = false;
  /** The callers of `step` who have not been answered, oldest first. */
  private readonly requests: ((progress?: Progress) => void)[] = [];
  private waiter: (() => void) | undefined;

  /** Whether the next run must be a single step. */
  get stepping(): boolean {
    return this.requests.length > 0;
  }

  get holds(): boolean {
    return this.paused && !this.stepping;
  }

  resume(): void {
    this.paused = false;
    this.wake();
  }

  requestStep(): Promise<Progress | undefined> {
    this.paused = true;
    this.wake();
    return new Promise((resolve) => this.requests.push(resolve));
  }

  answer(progress: Progress | undefined): void {
    this.requests.shift()?.(progress);
  }

  /** Resolves at the next `wake`. Only the fit waits here, and it then looks again at what it was waiting for. */
  changed(): Promise<void> {
    return new Promise((resolve) => (this.waiter = resolve));
  }

  /** Waits for something that needs no turn, but only until `check` throws. */
  async waitFor<T>(pending: Promise<T>, check: () => void): Promise<T> {
    const state = { isSettled: false };
    const settle = (): void => {
      state.isSettled = true;
      this.wake();
    };
    pending.then(settle, settle);
    for (check(); !state.isSettled; check()) await this.changed();
    return pending;
  }

  readonly wake = (): void => {
    this.waiter?.();
  };

  /** A pause ends with its fit. */
  reset(): void {
    this.paused = false;
    for (const request of this.requests.splice(0)) request();
  }
}
