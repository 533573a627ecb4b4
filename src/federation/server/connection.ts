// One WebSocket as a channel of the coordinator, held to the limits on time, size and rate.

import type { Duplex } from 'node:stream';
import type { Channel } from '../channel.js';
import type { Peer } from '../coordinator/types.js';
import type { WebSocket } from '../node-socket.js';
import type { Intake, Turn } from './intake.js';
import type { Limits } from './limits.js';
import { Outbox } from './outbox.js';

/** RFC 6455, section 7.4.1. */
export const CloseCode = { normal: 1000, goingAway: 1001, notBinary: 1003, policy: 1008, tooLarge: 1009 } as const;
const LONGEST_REASON = 123;
/** The header of a client's ping or pong. */
const CONTROL_HEADER = 6;
/** The time that a refused sender has to read why. */
const GRACE_MS = 1000;

/** A browser sends a large frame in fragments, each with a header. */
const onTheWire = (bytes: number): number => bytes * 1.01 + 256;

function shortened(reason: string): string {
  const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(LONGEST_REASON));
  return reason.slice(0, read);
}

export class Connection {
  private readonly channel: Channel;
  private readonly peer: Peer;
  private readonly outbox: Outbox;
  private readonly timers = new Set<NodeJS.Timeout>();
  private state: 'open' | 'closing' | 'refused' = 'open';
  /** Bytes read in all, and since the last whole frame. */
  private received = 0;
  private unfinished = 0;
  /** The most that the unfinished frame may take. A limit that falls does not apply to what is already on its way. */
  private mayTake = 0;
  private turn?: Turn;
  private turnBeats = 0;
  private allowance: number;
  private allowanceAt = performance.now();
  private isSlowed = false;
  private atLastBeat = { received: 0, progress: 0 };
  private silentBeats = 0;
  private stalledBeats = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
    private readonly intake: Intake,
    private readonly limits: Limits,
    accept: (channel: Channel) => Peer,
  ) {
    this.allowance = limits.frameBurst;
    this.outbox = new Outbox(socket, limits.backlogBytes);
    this.channel = { send: (frame) => this.send(frame), close: (code, reason) => this.close(code, reason) };
    this.peer = accept(this.channel);

    // The library's own listener comes between these two, and gives the frames that a chunk completes.
    stream.prependListener('data', (chunk: Buffer) => this.count(chunk.length));
    stream.on('data', () => this.checkUnfinished());
    socket.on('message', (data, isBinary) => this.onMessage(data as Buffer, isBinary));
    socket.on('ping', (data) => this.onControl(data));
    socket.on('pong', (data) => this.onControl(data));
    // `close` follows.
    socket.on('error', () => undefined);
    socket.on('close', () => this.onClosed());
    this.after(limits.admissionMs, () => {
      // A token that came in time may still be unread, if this process was busy.
      setImmediate(() => this.admitted || this.refuse(CloseCode.policy, 'no token came in time'));
    });
  }

  get admitted(): boolean {
    return this.peer.admitted;
  }

  /** Closes after what has been sent is out. */
  close(code: number = CloseCode.normal, reason = ''): void {
    if (this.state !== 'open') return;
    this.state = 'closing';
    this.outbox.whenEmpty(() => this.socket.close(code, shortened(reason)));
  }

  drop(): void {
    this.state = 'refused';
    this.socket.terminate();
  }

  /** Pings, and drops whoever is gone, reads nothing, or sits on a turn. */
  beat(): void {
    const { limits, outbox, received } = this;
    const moved = received - this.atLastBeat.received;
    const isWaiting = this.intake.isWaiting(this.turn);
    const hasRead = outbox.progress > this.atLastBeat.progress;
    this.silentBeats = moved > 0 || isWaiting || (hasRead && !outbox.isEmpty) ? 0 : this.silentBeats + 1;
    this.stalledBeats = hasRead || outbox.isEmpty ? 0 : this.stalledBeats + 1;
    this.turnBeats = this.turn && !isWaiting ? this.turnBeats + 1 : 0;
    this.atLastBeat = { received, progress: outbox.progress };
    const isInTheWay = this.turnBeats > 1 && this.intake.isContended && moved < limits.leastBytesPerBeat;
    if (isInTheWay || Math.max(this.silentBeats, this.stalledBeats) >= limits.silentBeats) this.drop();
    else this.socket.ping();
  }

  private send(frame: Uint8Array): void {
    if (this.state === 'open' && !this.outbox.add(frame)) this.drop();
  }

  private count(bytes: number): void {
    this.received += bytes;
    this.unfinished += bytes;
    this.mayTake = Math.max(this.mayTake, this.peer.maxFrame);
  }

  private checkUnfinished(): void {
    const { limits, unfinished, mayTake } = this;
    if (this.state === 'refused') return;
    if (!this.admitted && this.received > limits.admissionBytes) {
      return this.refuse(CloseCode.tooLarge, `expected a token within ${limits.admissionBytes} bytes`);
    }
    if (unfinished > onTheWire(mayTake)) return this.refuseSize();
    if (unfinished <= limits.smallFrame || this.turn) return;
    this.turn = { bytes: mayTake, begin: () => this.flow() };
    this.intake.ask(this.turn);
    this.flow();
  }

  private onMessage(data: Buffer, isBinary: boolean): void {
    this.unfinished = 0;
    this.endTurn();
    this.spend();
    if (this.state !== 'open') return;
    if (!isBinary) return this.refuse(CloseCode.notBinary, 'expected binary frames');
    if (data.length > Math.max(this.mayTake, this.peer.maxFrame)) return this.refuseSize();
    this.mayTake = 0;
    // An empty frame is a heartbeat. A Buffer's `slice` would not copy, as a reader of bytes expects it to.
    if (data.length > 0) this.channel.onFrame?.(new Uint8Array(data.buffer, data.byteOffset, data.length));
    this.mayTake = this.peer.maxFrame;
  }

  private onControl(data: Buffer): void {
    this.unfinished = Math.max(0, this.unfinished - CONTROL_HEADER - data.length);
    this.spend();
  }

  /** Takes one frame from the allowance. */
  private spend(): void {
    const { framesPerSecond, frameBurst } = this.limits;
    const now = performance.now();
    this.allowance = Math.min(frameBurst, this.allowance + ((now - this.allowanceAt) * framesPerSecond) / 1000) - 1;
    this.allowanceAt = now;
    if (this.allowance < -frameBurst)
      return this.refuse(CloseCode.policy, `more than ${framesPerSecond} frames a second`);
    if (this.allowance >= 0 || this.isSlowed) return;
    this.isSlowed = true;
    this.flow();
    this.after((-1000 * this.allowance) / framesPerSecond, () => {
      this.isSlowed = false;
      this.flow();
    });
  }

  private flow(): void {
    if (this.state === 'refused' || this.isSlowed || this.intake.isWaiting(this.turn)) this.socket.pause();
    else if (this.socket.isPaused) this.socket.resume();
  }

  private endTurn(): void {
    const { turn } = this;
    if (!turn) return;
    [this.turn, this.turnBeats] = [undefined, 0];
    this.intake.end(turn);
    this.flow();
  }

  private refuseSize(): void {
    this.refuse(CloseCode.tooLarge, `expected a frame of at most ${this.mayTake} bytes`);
  }

  /** Says why, and reads no more. */
  private refuse(code: number, reason: string): void {
    if (this.state === 'refused') return;
    this.state = 'refused';
    this.outbox.clear();
    this.endTurn();
    this.socket.close(code, reason);
    this.stream.end();
    this.flow();
    this.after(GRACE_MS, () => this.drop());
  }

  private onClosed(): void {
    this.state = 'refused';
    this.timers.forEach(clearTimeout);
    this.outbox.clear();
    this.endTurn();
    this.channel.onClose?.();
  }

  private after(ms: number, then: () => void): void {
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      then();
    }, ms);
    this.timers.add(timer);
  }
}
