// The helper threads, which all the models of one thread share, and the calling thread's side of a shared kernel.

import { fileLocations } from '../../base/core/files.js';
import { nodeModule } from '../../base/core/node.js';
import { spawn } from '../../base/core/spawn.js';
import { HomegradError } from '../../base/errors.js';
import { AdaptiveThreading } from './adaptive-threading.js';
import type { KernelFunction } from './kernels.js';
import type { HelperMessage, SharedProgram } from './work-stealing.js';
import { CallWords, Control, laneStart, laneWord, spin, takeItems } from './work-stealing.js';

/** A helper counts as dead once its items are this late, plus a thousand times what the whole kernel should take. */
const PATIENCE_MILLISECONDS = 10_000;
const NAP_MILLISECONDS = 50;

interface Helper {
  postMessage(message: HelperMessage): void;
  terminate(): unknown;
}

/** One call of a kernel. */
export interface SharedCall {
  kernel: number;
  table: number;
  workItems: number;
  microseconds: number;
}

const sharedWords = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));

function startHelper(onFailure: (reason: string) => void): Helper {
  const script = fileLocations().helper;
  const node = typeof Worker === 'undefined' ? nodeModule('node:worker_threads') : undefined;
  if (!node) {
    const worker = spawn(script, 'homegrad-helper');
    worker.onerror = (event) => {
      event.preventDefault();
      onFailure(event.message || `${script} did not load`);
    };
    return worker;
  }
  // The process's own flags, such as --input-type, need not suit this script.
  const worker = new node.Worker(new URL(script), { execArgv: [] });
  worker.on('error', (error: Error) => {
    onFailure(error.message);
  });
  worker.on('exit', () => {
    onFailure('it was ended');
  });
  worker.unref();
  return worker;
}

/** A set of helpers, and the programs that they have been sent. */
class Pool {
  readonly control = sharedWords(Control.words);
  readonly ids = new Map<SharedProgram, number>();
  /** Every memory that the helpers have seen. */
  readonly memories = new WeakSet<WebAssembly.Memory>();
  /** Why the pool stopped, if it was not told to. */
  failure: string | undefined;
  private helpers: Helper[] = [];
  private lastId = 0;

  constructor(readonly threads: number) {
    const fail = (reason: string): void => {
      if (this.helpers.length > 0) this.stop(reason);
    };
    try {
      while (this.helpers.length < threads - 1) this.helpers.push(startHelper(fail));
      this.send((thread) => ({ control: this.control, thread }));
    } catch (error) {
      this.stop(String(error));
    }
  }

  /** The program's number among the helpers. They join in once its message has arrived. */
  introduce(program: SharedProgram): number {
    const known = this.ids.get(program);
    if (known) return known;
    const id = ++this.lastId;
    this.ids.set(program, id);
    this.memories.add(program.memory);
    this.send(() => ({ id, program }));
    return id;
  }

  forget(program: SharedProgram): void {
    const id = this.ids.get(program);
    if (id && this.ids.delete(program)) this.send(() => ({ id }));
  }

  stop(failure?: string): void {
    this.failure = failure;
    // A browser ends a worker at once only if it is in its event loop, so the helpers are told to expect a message.
    this.announceMessage();
    for (const helper of this.helpers.splice(0)) helper.terminate();
  }

  signal(): void {
    Atomics.add(this.control, Control.signal, 1);
    Atomics.notify(this.control, Control.signal);
  }

  private send(messageFor: (thread: number) => HelperMessage): void {
    this.announceMessage();
    try {
      this.helpers.forEach((helper, index) => {
        helper.postMessage(messageFor(index + 1));
      });
    } catch (error) {
      this.stop(String(error));
    }
  }

  private announceMessage(): void {
    Atomics.add(this.control, Control.messages, 1);
    this.signal();
  }
}

let pool: Pool | undefined;

/** Why the calling thread has been left to work alone, if it has. */
export const poolFailure = (): string | undefined => pool?.failure;

/**
 * Ends the helpers if they have seen this memory. It is freed only once every thread has collected its garbage, which
 * a sleeping thread never does. Another model's next kernel starts new helpers, and does not wait for them.
 */
export function release(memory: WebAssembly.Memory): void {
  if (!pool?.memories.has(memory)) return;
  pool.stop();
  pool = undefined;
}

/** Runs a program's kernels on the calling thread and on whichever helpers are ready. */
export class ParallelProgram {
  readonly threading = new AdaptiveThreading();
  private readonly program: SharedProgram;

  constructor(
    program: Omit<SharedProgram, 'callWords'>,
    private readonly kernels: KernelFunction[],
  ) {
    this.program = { ...program, callWords: sharedWords(laneWord(program.scratch.length)) };
  }

  /** Returns, or throws, only when no helper is at work any more. */
  run({ kernel, table, workItems, microseconds }: SharedCall, step: number, time: number): void {
    const { callWords, scratch } = this.program;
    const threads = scratch.length;
    if (!pool || (pool.threads < threads && !pool.failure)) {
      pool?.stop();
      pool = new Pool(threads);
    }
    Atomics.store(pool.control, Control.program, pool.introduce(this.program));
    callWords[CallWords.kernel] = kernel;
    callWords[CallWords.table] = table;
    callWords[CallWords.step] = step;
    callWords[CallWords.time] = time;
    callWords[CallWords.trapped] = 0;
    callWords[CallWords.items] = callWords[CallWords.pending] = workItems;
    for (let lane = 0; lane < threads; lane++) {
      const items = laneStart(lane + 1, workItems, threads) - laneStart(lane, workItems, threads);
      Atomics.store(callWords, laneWord(lane), items);
    }
    pool.signal();
    const trap = takeItems(this.program, this.kernels, 0);
    if (!awaitItems(callWords, PATIENCE_MILLISECONDS + microseconds)) {
      pool.stop('it stopped in the middle of a kernel');
      const cure = 'create the model again, or load a saved copy';
      throw new HomegradError('deviceLost', `a helper thread stopped in the middle of a step; ${cure}`);
    }
    if (callWords[CallWords.trapped]) throw trap instanceof Error ? trap : new Error('it trapped in a helper thread');
  }

  dispose(): void {
    pool?.forget(this.program);
  }
}

/** Waits for the items that helpers have taken, and tells whether they came in time. */
function awaitItems(callWords: Int32Array, patience: number): boolean {
  for (let pending; (pending = Atomics.load(callWords, CallWords.pending)) > 0;) {
    const start = performance.now();
    // A page's own thread may not sleep.
    if (!spin(callWords, CallWords.pending, pending) && typeof document === 'undefined') {
      Atomics.wait(callWords, CallWords.pending, pending, NAP_MILLISECONDS);
    }
    // Time in which the whole machine or tab was suspended does not count against a helper.
    patience -= Math.min(performance.now() - start, 20 * NAP_MILLISECONDS);
    if (patience < 0) return false;
  }
  return true;
}
