// The order in which an executor makes a program's calls: some once, and those of a loop at each of its trips.

import { itemAt } from './layout.js';
import type { Loop, Program } from './program.js';

/** A loop, or a run of calls between loops, with each call as an executor has prepared it. */
export interface Block<T> extends Omit<Loop, 'firstCall' | 'endCall'> {
  calls: T[];
}

export interface Performer<T> {
  perform(call: T, step: number, time: number): void;
  /** Hands the device what has been queued. */
  flush(): void;
}

const ONCE = { firstTime: 0, trips: 1, direction: 1, blocks: 1, flushesFirst: false, tripsPerFlush: 2 } as const;

/** `calls` has an item for each of the program's calls. */
export function blocksOf<T>({ loops }: Program, calls: T[]): Block<T>[] {
  const blocks: Block<T>[] = [];
  let next = 0;
  for (const { firstCall, endCall, ...loop } of loops) {
    blocks.push({ ...ONCE, calls: calls.slice(next, firstCall) }, { ...loop, calls: calls.slice(firstCall, endCall) });
    next = endCall;
  }
  return [...blocks, { ...ONCE, calls: calls.slice(next) }];
}

export function performStep<T>(blocks: readonly Block<T>[], step: number, performer: Performer<T>): void {
  for (const { calls, firstTime, trips, direction, flushesFirst, tripsPerFlush } of blocks) {
    if (flushesFirst) performer.flush();
    for (let trip = 0; trip < trips; trip++) {
      for (const call of calls) performer.perform(call, step, firstTime + trip * direction);
      if ((trip + 1) % tripsPerFlush === 0) performer.flush();
    }
  }
}

/** Gives the call with this number in the program, and the time of each of its repetitions, which go round its loop. */
export function findCall<T>(blocks: readonly Block<T>[], index: number): { call: T; timeOf: (i: number) => number } {
  for (let block = 0; ; block++) {
    const { calls, firstTime, trips, direction } = itemAt(blocks, block);
    if (index < calls.length) return { call: itemAt(calls, index), timeOf: (i) => firstTime + (i % trips) * direction };
    index -= calls.length;
  }
}

/** How often a step makes each call. */
export function tripsOf(program: Program): number[] {
  return blocksOf(program, program.calls).flatMap(({ calls, trips }) => calls.map(() => trips));
}
