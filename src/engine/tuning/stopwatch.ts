// Times work on a device, whatever the clock's resolution and the cost of waiting for the device.

import type { Timing } from '../../backends/device.js';

/** Does something so many times, and settles when the device has finished. With zero it only waits for the device. */
export type Work = (times: number) => Promise<Timing>;

const MAX_TIMES = 1 << 18;
const MAX_GROWTH = 16;
const MAX_SAMPLE_MILLISECONDS = 200;
/** Browsers round a GPU's timestamps to 0.1 ms. */
const QUERY_SAMPLE_MILLISECONDS = 2;

let tick: number | undefined;

/** The clock's step: up to 1 ms on a page that is not isolated, and far more where fingerprinting is resisted. */
function clockTick(): number {
  const start = performance.now();
  for (let looks = 0; looks < 1e5; looks++) {
    const now = performance.now();
    if (now > start) return now - start;
  }
  return MAX_SAMPLE_MILLISECONDS;
}

/** How long a sample must last to dwarf both the clock's step and a wait of `waitMs`. */
export function sampleMilliseconds(waitMs = 0): number {
  // The least of several, since the thread may have been put aside between two looks.
  tick ??= Math.min(clockTick(), clockTick(), clockTick());
  return Math.min(Math.max(1, 20 * tick, 4 * waitMs), MAX_SAMPLE_MILLISECONDS);
}

export class Stopwatch {
  /** The least that a wait for the idle device has cost. */
  waitMs = Infinity;
  /** How the latest sample was taken. */
  method: Timing['method'] = 'sync';
  private times = 1;

  constructor(private readonly work: Work) {}

  /** The milliseconds for doing the work once, less the wait. It repeats the work until that can be measured. */
  async sample(): Promise<number> {
    if (this.method === 'sync') {
      // The first wait is also for whatever was queued before.
      await this.work(0);
      this.waitMs = Math.min(this.waitMs, (await this.work(0)).milliseconds);
    }
    for (;;) {
      const { milliseconds, method } = await this.work(this.times);
      this.method = method;
      const wanted = method === 'sync' ? sampleMilliseconds(this.waitMs) : QUERY_SAMPLE_MILLISECONDS;
      const spent = method === 'sync' ? Math.max(milliseconds - this.waitMs, 0) : milliseconds;
      if (spent >= wanted || this.times >= MAX_TIMES) return spent / this.times;
      this.times = Math.min(Math.ceil(this.times * Math.min((1.25 * wanted) / spent, MAX_GROWTH)), MAX_TIMES);
    }
  }
}
