// A fit's stream, read at most one chunk ahead. It can keep the chunks since the last snapshot, to give them again.

import { closeStream, openStream, type StreamIterator } from '../../base/stream.js';
import { HomegradError } from '../../base/errors.js';
import { copyDataset } from '../arguments.js';
import type { Bookmark, TrainingCore } from '../core.js';
import { NO_CHUNKS, type StreamIdentity, withChunk } from './identity.js';
import type { PauseController } from '../pause.js';
import type { Snapshots } from '../snapshots.js';

type Item = IteratorResult<unknown, unknown>;

export class Prefetcher {
  private iterator: StreamIterator | undefined;
  private epochs = 0;
  private ahead: { item: Promise<Item>; settled: boolean } | undefined;
  /** The items since the last snapshot, of which the job has had the first `taken`. */
  private readonly log: Item[] = [];
  private taken = 0;
  /** The chunks that `skipTo` has passed over, and the last of them. */
  skipped = NO_CHUNKS;
  private lastSkipped: unknown;

  /** `check` throws once the fit should stop, and `pace` wakes when it may have. */
  constructor(
    private readonly source: unknown,
    private readonly pace: PauseController,
    private readonly check: () => void,
    private readonly snapshots: Snapshots,
  ) {}

  /**
   * The next chunk of the epoch, or its end. The stream may take for ever, so the fit can stop in the meantime. If it
   * `keeps` the item, that comes again until `accept`. Once it does not, it never may.
   */
  async next(keeps: boolean): Promise<Item> {
    this.check();
    const logged = this.log[this.taken];
    if (logged) return logged;
    this.iterator ??= openStream(this.source, [++this.epochs]);
    const pending = (this.ahead ??= this.pull(this.iterator));
    while (!pending.settled) {
      await this.pace.changed();
      this.check();
    }
    this.ahead = undefined;
    const item = await pending.item;
    if (item.done) this.iterator = undefined;
    if (!keeps) return item;
    // The stream may reuse its arrays.
    const { copy, bytes } = copyDataset(item.value);
    const kept = { done: item.done, value: copy } as Item;
    this.snapshots.count(0, bytes);
    this.log.push(kept);
    return kept;
  }

  /** Passes over what a resumed fit has had of its epoch, and gives the last of those chunks. It may be called again. */
  async skipTo({ epochs, chunks }: Bookmark, core: TrainingCore): Promise<unknown> {
    this.epochs = Math.max(this.epochs, epochs);
    while (this.skipped.chunks < chunks) {
      const item = await this.next(false);
      if (item.done) {
        const message = `fit: the unfinished fit was at chunk ${chunks} of its epoch, but the stream ended before it`;
        throw new HomegradError('invalidData', `${message}; give it the same chunks`);
      }
      this.skipped = withChunk(core, this.skipped, item.value);
      if (this.skipped.chunks === chunks) this.lastSkipped = copyDataset(item.value).copy;
    }
    return this.lastSkipped;
  }

  /** Reads the first epoch, and says whether it is the `expected` one. */
  async gives(expected: StreamIdentity, core: TrainingCore): Promise<boolean> {
    for (let seen = NO_CHUNKS; seen.chunks <= expected.chunks;) {
      const item = await this.next(false);
      if (item.done) return seen.fingerprint === expected.fingerprint;
      seen = withChunk(core, seen, item.value);
    }
    return false;
  }

  /** Notes, in the same turn, that the job has had the item. */
  accept(): void {
    this.taken = Math.min(this.taken + 1, this.log.length);
  }

  /** Drops the items that a new snapshot covers. */
  forget(): void {
    this.log.splice(0, this.taken);
    this.rewind();
  }

  /** Goes back to the last snapshot. */
  rewind(): void {
    this.taken = 0;
  }

  /** Lets the stream make its next chunk during training. It may reuse its arrays, which have been uploaded. */
  readAhead(): void {
    if (this.iterator) this.ahead ??= this.pull(this.iterator);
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
