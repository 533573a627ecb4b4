// Gives a fit the chunks of its stream. It keeps those since the last snapshot, since a stream is never asked twice.

import { HomegradError } from '../../../base/errors.js';
import { memberOf } from '../../arguments.js';
import { copyDataset } from '../../dataset.js';
import type { Callback, TurnOutcome } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { FitJob } from '../fit-job.js';
import { NO_CHUNKS, withChunk } from '../identity.js';
import { type Item, Prefetcher } from '../prefetcher.js';
import { readOnce, resumesLatestFit } from '../resume.js';

export class StreamSource implements Callback {
  /** A copy of the chunk that the fit is in, if a new job could need it. */
  chunk: unknown;
  private chunkAtSnapshot: unknown;
  private readonly prefetcher: Prefetcher;
  /** Copies of the items since the last snapshot, of which the job has had the first `taken`. */
  private readonly copies: Item[] = [];
  private taken = 0;
  private skipped = NO_CHUNKS;

  /** Once `needsCopies` has said no, it never says yes. */
  constructor(
    private readonly context: FitContext,
    private readonly needsCopies: (job: FitJob) => boolean,
  ) {
    const { data, options, resumed, model, check } = context;
    if (typeof data !== 'function' && Number(memberOf(options.json, 'epochs')) > 1) {
      throw readOnce('for several epochs, pass a function that makes a new one each time');
    }
    this.prefetcher = new Prefetcher(data, resumed?.progress.epochs ?? 0, model.pause, check);
  }

  /** Passes over what a resumed fit has had of its epoch. It may be called again. */
  async skipToResumed(): Promise<void> {
    const { resumed, model, identity } = this.context;
    const { epochs, chunks = 0, stream } = resumed?.progress ?? {};
    while (this.skipped.chunks < chunks) {
      const item = await this.prefetcher.next();
      if (item.done) {
        const message = `fit: the unfinished fit was at chunk ${chunks} of its epoch, but the stream ended before it`;
        throw new HomegradError('invalidData', `${message}; give it the same chunks`);
      }
      this.skipped = withChunk(model.live().core, this.skipped, item.value);
      if (this.skipped.chunks < chunks) continue;
      if (stream && epochs === 0 && this.skipped.fingerprint !== stream.fingerprint)
        resumesLatestFit(model, identity, true);
      this.chunk = this.chunkAtSnapshot = copyDataset(item.value).copy;
    }
  }

  /** The next chunk of the epoch, or its end. It needs no turn. */
  async next(job: FitJob): Promise<Item> {
    this.context.check();
    const known = this.copies[this.taken];
    if (known) return known;
    const item = await this.prefetcher.next();
    if (!this.needsCopies(job)) return item;
    // The stream may reuse its arrays.
    const { copy, bytes } = copyDataset(item.value);
    const kept = { done: item.done, value: copy } as Item;
    this.context.model.recovery.snapshots.count(0, bytes);
    this.copies.push(kept);
    return kept;
  }

  /** Gives the job the item that `next` gave. It needs a turn. */
  async load(job: FitJob, item: Item): Promise<TurnOutcome> {
    const outcome = item.done ? await job.endStream() : await job.take(item.value).then(() => ({ isChunk: true }));
    const isCopy = this.copies[this.taken] === item;
    if (isCopy) this.taken++;
    if (job.next === 'run') this.chunk = isCopy ? item.value : undefined;
    return outcome;
  }

  /** Only now has the chunk been uploaded to any other device that was tried. */
  betweenTurns(_job: FitJob, { isChunk }: TurnOutcome): void {
    if (isChunk) this.prefetcher.readAhead();
  }

  onSnapshot(): void {
    this.copies.splice(0, this.taken);
    [this.taken, this.chunkAtSnapshot] = [0, this.chunk];
  }

  onRollback(): void {
    [this.taken, this.chunk] = [0, this.chunkAtSnapshot];
  }

  close(): void {
    this.prefetcher.close();
  }
}
