// The frames that wait for one reader. They are views of what all readers share, and go out a piece at a time, so that
// TLS never holds a copy of the whole model for each of them.

import type { WebSocket } from '../node-socket.js';

const PIECE_BYTES = 64 * 2 ** 10;

export class Outbox {
  private frames: Uint8Array[] = [];
  /** How much of the first frame has gone. */
  private offset = 0;
  private bytes = 0;
  private largest = 0;
  private onEmpty?: () => void;
  /** The pieces that the system has taken. */
  progress = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly backlogBytes: number,
  ) {}

  get isEmpty(): boolean {
    return this.frames.length === 0;
  }

  /** Gives false if the reader is too far behind. */
  add(frame: Uint8Array): boolean {
    this.bytes += frame.length;
    this.largest = Math.max(this.largest, frame.length);
    if (this.bytes > this.backlogBytes + 4 * this.largest) return false;
    if (this.frames.push(frame) === 1) this.sendPiece();
    return true;
  }

  whenEmpty(then: () => void): void {
    if (this.isEmpty) then();
    else this.onEmpty = then;
  }

  clear(): void {
    this.frames = [];
  }

  private sendPiece(): void {
    const [frame] = this.frames;
    const piece = frame.subarray(this.offset, this.offset + PIECE_BYTES);
    const fin = this.offset + piece.length === frame.length;
    this.socket.send(piece, { binary: true, fin }, (error) => {
      if (error || this.isEmpty) return;
      this.progress++;
      this.bytes -= piece.length;
      this.offset = fin ? 0 : this.offset + piece.length;
      if (fin) this.frames.shift();
      if (!this.isEmpty) return this.sendPiece();
      this.largest = 0;
      this.onEmpty?.();
    });
  }
}
