// A peer's line to its coordinator. When the connection is lost it dials again, with growing pauses.

import { HomegradError } from '../index.js';
import type { Channel, Dial } from './channel.js';
import { deferred, hasCode } from './waiting.js';
import { type FromCoordinator, readFromCoordinator, type Received, type ToCoordinator, writeMessage } from './wire.js';

const FIRST_PAUSE_MILLISECONDS = 200;
const LONGEST_PAUSE_MILLISECONDS = 5000;
const GREETING_MILLISECONDS = 60_000;

/** The coordinator will not have this peer. */
export class Refused extends HomegradError {
  constructor(readonly refusal: Received<FromCoordinator, 'refused'>) {
    super(refusal.cause === 'version' ? 'unsupportedVersion' : 'refused', refusal.message.replace(/\p{Cc}/gu, ' '));
  }
}

export interface ChannelHandlers {
  /** Sent first on every connection. */
  hello: Extract<ToCoordinator, { type: 'hello' }>;
  /** What it throws ends the line. */
  onMessage(message: Received<FromCoordinator>): void;
  onLost?(): void;
  /** The line has ended for good, after `open` had resolved. */
  onError?(error: unknown): void;
}

export class ReconnectingChannel {
  bytesSent = 0;
  bytesReceived = 0;
  /** The connection of the moment. An answer belongs on the one that carried its request. */
  channel: Channel | undefined;
  private readonly ended = new AbortController();
  private readonly opened = deferred();
  private wasAdmitted = false;
  private failures = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly dial: Dial,
    private readonly handlers: ChannelHandlers,
  ) {}

  /** Resolves at the first `admit`. Until then, a failure is not tried again. */
  open(): Promise<void> {
    void this.connect();
    return this.opened.promise;
  }

  /** Notes that the greeting is over. */
  admit(): void {
    clearTimeout(this.timer);
    this.wasAdmitted = true;
    this.failures = 0;
    this.opened.resolve();
  }

  send(header: ToCoordinator, ...payload: ArrayBufferView[]): void {
    if (!this.channel) return;
    const frame = writeMessage(header, ...payload);
    this.bytesSent += frame.length;
    this.channel.send(frame);
  }

  close(): void {
    const { channel } = this;
    this.channel = undefined;
    this.ended.abort();
    clearTimeout(this.timer);
    channel?.close();
    this.opened.reject(new HomegradError('aborted', 'the signal was aborted'));
  }

  private async connect(): Promise<void> {
    let channel: Channel;
    try {
      channel = await this.dial(this.ended.signal);
    } catch (error) {
      return hasCode(error, 'unreachable') ? this.retry(error) : this.fail(error);
    }
    if (this.ended.signal.aborted) return channel.close();
    const lose = (why?: string): void => {
      if (this.channel !== channel) return;
      this.channel = undefined;
      channel.close();
      if (this.wasAdmitted) this.handlers.onLost?.();
      this.retry(new HomegradError('unreachable', `the coordinator closed the connection${why ? ` (${why})` : ''}`));
    };
    this.channel = channel;
    channel.onClose = (_code, reason) => lose(reason);
    channel.onFrame = (frame) => {
      if (this.channel === channel) this.receive(frame);
    };
    this.timer = setTimeout(() => lose('it did not answer'), GREETING_MILLISECONDS);
    this.send(this.handlers.hello);
  }

  private receive(frame: Uint8Array): void {
    this.bytesReceived += frame.length;
    try {
      const message = readFromCoordinator(frame);
      if (message.type === 'refused') throw new Refused(message);
      this.handlers.onMessage(message);
    } catch (error) {
      this.fail(error);
    }
  }

  private retry(error: unknown): void {
    clearTimeout(this.timer);
    if (!this.wasAdmitted || this.ended.signal.aborted) return this.fail(error);
    const pause = Math.min(LONGEST_PAUSE_MILLISECONDS, FIRST_PAUSE_MILLISECONDS * 2 ** this.failures++);
    // A whole class loses its coordinator in the same instant, and should not return in one.
    this.timer = setTimeout(() => void this.connect(), pause * (0.5 + Math.random() / 2));
  }

  private fail(error: unknown): void {
    if (this.ended.signal.aborted) return;
    this.opened.reject(error);
    this.close();
    if (this.wasAdmitted) this.handlers.onError?.(error);
  }
}
