// A wasm device's use of helper threads. The pool's code is loaded only when a program can gain from it.

import type * as Pool from './pool.js';
import type { Threads } from './threads.js';

export class LazyThreadPool {
  readonly threads: number;
  /** Present some time after `start`. */
  pool: typeof Pool | undefined;
  private readonly limit: string;
  private started = false;
  private failure: string | undefined;

  constructor({ count, limit }: Threads) {
    this.threads = count;
    this.limit = limit;
  }

  /** How many threads there are and why no more, for people to read. */
  get description(): string {
    const failure = this.failure ?? this.pool?.poolFailure();
    if (failure) return `1 thread (a helper thread failed: ${failure})`;
    return `${this.threads === 1 ? '1 thread' : `${this.threads} threads for large steps`} (${this.limit})`;
  }

  start(): void {
    if (this.started) return;
    this.started = true;
    import('./pool.js').then(
      (pool) => (this.pool = pool),
      (error: unknown) => (this.failure = String(error)),
    );
  }
}
