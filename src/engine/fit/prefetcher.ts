// A fit's stream, epoch after epoch, read at most one chunk ahead.

import { closeStream, openStream, type StreamIterator } from '../../base/stream.js';
import type { PauseController } from '../pause.js';

/** A chunk, or the end of an epoch. */
export type Item = IteratorResult<unknown, unknown>;

export class Prefetcher {
  private iterator: StreamIterator | undefined;
  private ahead: Promise<Item> | undefined;

  /** It begins after `epochs`. `check` throws once the fit should stop, and `pause` wakes when it may have. */
  constructor(
    private readonly source: unknown,
    private epochs: number,
    private readonly pause: PauseController,
    private readonly check: () => void,
  ) {}

  /** The stream may take for ever, so the fit can stop in the meantime. The next call then gets the same item. */
  async next(): Promise<Item> {
    this.check();
    this.iterator ??= openStream(this.source, [++this.epochs]);
    const item = await this.pause.waitFor((this.ahead ??= pull(this.iterator)), this.check);
    this.ahead = undefined;
    if (item.done) this.iterator = undefined;
    return item;
  }

  /** Lets the stream make its next chunk during training. It may reuse its arrays, which have been uploaded. */
  readAhead(): void {
    if (!this.iterator) return;
    // An error waits for the next call.
    (this.ahead ??= pull(this.iterator)).catch(() => undefined);
  }

  close(): void {
    closeStream(this.iterator);
  }
}

async function pull(iterator: StreamIterator): Promise<Item> {
  return iterator.next();
}
