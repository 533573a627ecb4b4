// How threads share out a kernel's work items. The calling thread and its helpers both run this code.
//
// Each thread has a lane: an equal run of the items, so that it tends to meet the same rows in one kernel after
// another. It takes half of what is left there until nothing is, and then does the same in the other lanes. So items
// never wait for a thread that is asleep, slow or not yet started.

import type { BlockLoop, KernelFunction } from './kernels.js';

/** The words that a pool's threads share. `signal` changes whenever there is news: work, or a message. */
export const Control = { signal: 0, program: 1, messages: 2, words: 3 } as const;

/** The words of one program. They describe the present call, and do not change while any of its items is pending. */
export const CallWords = { kernel: 0, table: 1, step: 2, items: 3, time: 4, trapped: 5, pending: 16 } as const;

/** The word that counts the items left in a lane. Each has a cache line to itself. */
export const laneWord = (lane: number): number => 16 * (2 + lane);
export const laneStart = (lane: number, items: number, threads: number): number => Math.floor((items * lane) / threads);

/** All that a thread needs to work on a program. */
export interface SharedProgram {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  loops: BlockLoop[];
  callWords: Int32Array;
  /** The address of each thread's scratch memory. The calling thread is the first. */
  scratch: number[];
}

/** What a helper is sent: first its place in the pool, then programs to learn, or with no `program` to forget. */
export type HelperMessage = { control: Int32Array; thread: number } | { id: number; program?: SharedProgram };

/** Works on the present call until no item is left to take. Gives what a kernel threw, if one did. */
export function takeItems({ callWords, scratch }: SharedProgram, kernels: KernelFunction[], thread: number): unknown {
  const threads = scratch.length;
  const word = (index: number): number => Atomics.load(callWords, index);
  let trap: unknown;
  for (let visited = 0; visited < threads; visited++) {
    const lane = (thread + visited) % threads;
    for (let left; (left = word(laneWord(lane))) > 0;) {
      const taken = Math.ceil(left / 2);
      if (Atomics.compareExchange(callWords, laneWord(lane), left, left - taken) !== left) continue;
      // The call is read only now, since until the items were ours it could have been replaced by the next.
      const begin = laneStart(lane + 1, word(CallWords.items), threads) - left;
      try {
        const kernel = kernels[word(CallWords.kernel)];
        kernel?.(
          word(CallWords.table),
          word(CallWords.step),
          begin,
          begin + taken,
          scratch[thread] ?? 0,
          word(CallWords.time),
        );
      } catch (error) {
        trap = error;
        Atomics.store(callWords, CallWords.trapped, 1);
      }
      if (Atomics.sub(callWords, CallWords.pending, taken) === taken && thread > 0)
        Atomics.notify(callWords, CallWords.pending);
    }
  }
  return trap;
}

/** Long enough to bridge the small kernels between two large ones, and the pause between two runs of steps. */
const SPIN_MILLISECONDS = 0.5;

/** Watches a word for a moment, which is far quicker than being woken. Tells whether it changed from `value`. */
export function spin(words: Int32Array, index: number, value: number): boolean {
  const end = performance.now() + SPIN_MILLISECONDS;
  do {
    for (let tries = 0; tries < 200; tries++) if (Atomics.load(words, index) !== value) return true;
  } while (performance.now() < end);
  return false;
}
