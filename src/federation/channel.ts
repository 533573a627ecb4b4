// What carries frames between a coordinator and one peer: a WebSocket, or a pair in memory.

import { nextTask } from '../backends/tasks.js';

/** Whole binary frames, in order. Its user sets both handlers in the task in which it gets the channel. */
export interface Channel {
  /** Never throws, and drops the frame once the channel is closed. The frame may be shared, so it is not changed. */
  send(frame: Uint8Array): void;
  /** Frames that were sent still arrive. `code` is a WebSocket's: 1000, or 4000 and up. */
  close(code?: number, reason?: string): void;
  /** The frame may start at any offset of its buffer, and is not written to afterwards. */
  onFrame?: (frame: Uint8Array) => void;
  /** Called once, whichever side closed. */
  onClose?: (code?: number, reason?: string) => void;
}

/** Opens a channel to one coordinator, or rejects with `unreachable`. */
export type Dial = (signal: AbortSignal) => Promise<Channel>;

/** Two ends in memory. Each frame arrives in a task of its own, and is not copied. */
export function channelPair(): [Channel, Channel] {
  let isOpen = true;
  const end = (other: () => Channel): Channel => ({
    send(frame) {
      if (isOpen) void nextTask().then(() => other().onFrame?.(frame));
    },
    close() {
      if (!isOpen) return;
      isOpen = false;
      for (const side of pair) void nextTask().then(() => side.onClose?.());
    },
  });
  const pair: [Channel, Channel] = [end(() => pair[1]), end(() => pair[0])];
  return pair;
}
