// One call of fit. It does what the job asks for next, a turn at a time, and waits for pauses and for a stream.

import type { EpochMetrics, FitResult } from '../api/results.js';
import { nextTask } from '../backends/tasks.js';
import { freeUploaded } from '../data/copies.js';
import { closeStream, isStream, openStream, type StreamIterator } from '../data/stream.js';
import { HomegradError } from '../errors.js';
import { type FitArguments, memberOf } from './arguments.js';
import type { Choice } from './choice.js';
import { type Engine, Job, type Outcome } from './job.js';
import type { Pace } from './pace.js';
import { Tuning } from './tuning.js';
import { abortedError, type Turns } from './turns.js';

/** What a fit shares with its model's other calls. */
export interface FitHost {
  pace: Pace;
  turns: Turns;
  choice: Choice;
  /** Throws once the model has been disposed of. */
  live: () => Engine;
}

export async function fit(host: FitHost, data: unknown, options: FitArguments): Promise<FitResult> {
  const { pace, turns, live } = host;
  const { onProgress, onEpoch, signal, validation, json } = options;
  const check = (): void => {
    live();
    if (signal?.aborted) throw abortedError(signal);
  };
  // Each piece of work takes a turn of its own, so that other calls come in between.
  const inTurn = <T>(work: (engine: Engine) => T | Promise<T>): Promise<T> => turns.take(() => work(live()), signal);
  const feed = isStream(data) ? new Feed(data, pace, check) : undefined;
  let tuning = new Tuning(inTurn, pace, check);
  const scout = host.choice.scout();
  const result: FitResult = { history: [] };
  let started: Job | undefined;

  const start = async (engine: Engine): Promise<Job> => {
    const job = (started = new Job(engine, { task: 'fit', options: json, streamed: feed !== undefined }, check));
    if (feed && typeof data !== 'function' && Number(memberOf(json, 'epochs')) > 1) {
      const cure = 'for several epochs, pass a function that makes a new one each time';
      throw new HomegradError('invalidData', `fit: an async iterable can be read only once; ${cure}`);
    }
    if (validation) await job.supply('validation', validation);
    if (!feed) await take(job, data);
    return job;
  };

  /** Whether the fit has moved to a faster back end. A paused one is left alone. */
  const moves = async (job: Job): Promise<boolean> => {
    if (!scout || pace.paused) return false;
    const engine = live();
    const { device } = engine;
    await scout.consider({ engine, job, check, inTurn });
    if (engine.device !== device) tuning = new Tuning(inTurn, pace, check);
    return engine.device !== device;
  };

  const advance = async (job: Job): Promise<Outcome> => {
    if (feed && job.next === 'data') {
      const item = await feed.next(result.history.length + 1);
      if (item.done) return inTurn(() => job.endStream());
      await inTurn(() => take(job, item.value));
      // Only now is the chunk sure to be intact.
      await moves(job);
      feed.readAhead();
      return {};
    }
    while (job.next === 'run' && pace.holds) {
      check();
      await pace.changed();
    }
    const single = job.next === 'run' && pace.stepping;
    const outcome = await inTurn(() => job.run(single));
    if (single) pace.answer(outcome.progress);
    return outcome;
  };

  signal?.addEventListener('abort', pace.wake);
  try {
    const job = await inTurn(start);
    while (job.next !== 'done') {
      if (!feed && !scout?.watches(job)) [data, validation].forEach(freeUploaded);
      const { progress, epoch } = await advance(job);
      if (progress) onProgress?.(progress);
      scout?.note({ progress, epoch });
      const moved = !feed && (await moves(job));
      if (!moved && progress?.epoch === 1)
        await tuning.afterRun(job, progress, epoch !== undefined || job.next !== 'run');
      if (epoch) {
        const metrics: EpochMetrics = { epoch: epoch.number, ...epoch.metrics };
        result.history.push(metrics);
        if (epoch.best > 0) result.bestEpoch = epoch.best;
        onEpoch?.(metrics);
      }
      await nextTask();
    }
    // An abort during the last run counts like any other.
    if (signal?.aborted) throw abortedError(signal);
    return result;
  } finally {
    signal?.removeEventListener('abort', pace.wake);
    feed?.close();
    started?.end();
  }
}

async function take(job: Job, data: unknown): Promise<void> {
  await job.supply('main', data);
  await job.stage();
}

type Item = IteratorResult<unknown, unknown>;

/** A stream, read at most one chunk ahead of the one that is on the device. */
class Feed {
  private iterator: StreamIterator | undefined;
  private ahead: { item: Promise<Item>; settled: boolean } | undefined;

  /** `check` throws once the fit should stop, and `pace` wakes when it may have. */
  constructor(
    private readonly source: unknown,
    private readonly pace: Pace,
    private readonly check: () => void,
  ) {}

  /** The next chunk of the epoch, or its end. The stream may take for ever, so the fit can stop in the meantime. */
  async next(epoch: number): Promise<Item> {
    this.check();
    this.iterator ??= openStream(this.source, [epoch]);
    const pending = this.ahead ?? this.pull(this.iterator);
    this.ahead = undefined;
    while (!pending.settled) {
      await this.pace.changed();
      this.check();
    }
    const item = await pending.item;
    if (item.done) this.iterator = undefined;
    return item;
  }

  /** Lets the stream make its next chunk during training. It may reuse its arrays, which have been uploaded. */
  readAhead(): void {
    if (this.iterator) this.ahead = this.pull(this.iterator);
  }

  close(): void {
    closeStream(this.iterator);
  }

  private pull(iterator: StreamIterator): { item: Promise<Item>; settled: boolean } {
    const pending = { item: (async () => iterator.next())(), settled: false };
    const settle = (): void => {
      pending.settled = true;
      this.pace.wake();
    };
    pending.item.then(settle, settle);
    return pending;
  }
}
