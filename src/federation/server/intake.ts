// Turns to send a large frame. Updates arrive together, and reading them all at once would hold them all in memory.
// A sender without a turn is not read, so TCP keeps its frame at its own end.

import type { Limits } from './limits.js';

export interface Turn {
  /** The most that the frame may take. */
  bytes: number;
  begin(): void;
}

export class Intake {
  private readonly waiting = new Set<Turn>();
  private readonly running = new Set<Turn>();
  private reserved = 0;

  constructor(private readonly limits: Limits) {}

  get isContended(): boolean {
    return this.waiting.size > 0;
  }

  isWaiting(turn: Turn | undefined): boolean {
    return turn !== undefined && this.waiting.has(turn);
  }

  /** Turns begin in the order of asking, and this one may begin at once. */
  ask(turn: Turn): void {
    this.waiting.add(turn);
    this.advance();
  }

  end(turn: Turn): void {
    this.waiting.delete(turn);
    if (this.running.delete(turn)) this.reserved -= turn.bytes;
    this.advance();
  }

  private advance(): void {
    for (const turn of this.waiting) {
      if (this.running.size >= this.limits.leastTurns && this.reserved + turn.bytes > this.limits.intakeBytes) return;
      this.waiting.delete(turn);
      this.running.add(turn);
      this.reserved += turn.bytes;
      turn.begin();
    }
  }
}
