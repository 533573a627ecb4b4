// Decides how many threads a wasm device may use, and which kernels are worth sharing among them.

import type { Block } from '../loops.js';
import type { Kernel } from '../program.js';
import { nodeModule } from '../../base/core/node.js';

/** Further cores are often hyperthreads or slow ones, and the page needs some too. */
const DEFAULT_THREADS = 4;
/** Large kernels have at least this many work items. */
const MAX_THREADS = 16;
/** A shared memory reserves its maximum at once, which phones and 32-bit systems may refuse: 4, 2 and 1 GiB. */
const MAXIMUM_PAGES = [65536, 32768, 16384];

/** Rough rates of one core, in a microsecond. */
const FLOPS = 40_000;
const BYTES = 20_000;
/** Handing out a kernel costs a few microseconds while the helpers are awake. */
const LEAST_KERNEL_MICROSECONDS = 20;
/** A shorter step loses as much to waking the helpers, and to moving weights between caches, as it gains. */
const LEAST_STEP_MICROSECONDS = 600;

export interface Threads {
  count: number;
  /** Why there are no more, for people to read. */
  limit: string;
  /** A shared memory, if there are several threads. */
  memory?: WebAssembly.Memory;
}

export function chooseThreads(most: number | 'default'): Threads {
  const { navigator, crossOriginIsolated } = globalThis as Partial<typeof globalThis>;
  const cores = navigator?.hardwareConcurrency ?? nodeModule('node:os')?.availableParallelism() ?? 1;
  const wanted = most === 'default' ? DEFAULT_THREADS : most;
  const count = Math.min(wanted, cores, MAX_THREADS);
  let limit = 'the most that homegrad uses';
  if (count === cores) limit = 'there are no more cores';
  else if (count === wanted) limit = most === 'default' ? 'the default of the option threads' : 'as asked for';
  if (count === 1) return { count, limit };
  if (crossOriginIsolated === false) return { count: 1, limit: 'the page is not cross-origin isolated' };
  // WebKitGTK has none even on an isolated page.
  if (typeof SharedArrayBuffer === 'undefined') return { count: 1, limit: 'this browser has no SharedArrayBuffer' };
  if (typeof Worker === 'undefined' && !nodeModule('node:worker_threads')) {
    return { count: 1, limit: 'workers cannot be started from here' };
  }
  for (const maximum of MAXIMUM_PAGES) {
    try {
      return { count, limit, memory: new WebAssembly.Memory({ initial: 1, maximum, shared: true }) };
    } catch {
      continue;
    }
  }
  return { count: 1, limit: 'the engine refused a shared memory' };
}

export const microsecondsOf = ({ flops, bytes }: Kernel): number => flops / FLOPS + bytes / BYTES;

/** The calls that gain from several threads, given how often a step makes each. There are none in a short step. */
export function callsToShare<Call extends { workItems: number; microseconds: number }>(
  blocks: readonly Block<Call>[],
): Set<Call> {
  const large = new Set<Call>();
  let total = 0;
  for (const { calls, trips } of blocks) {
    for (const call of calls) {
      if (call.workItems === 1 || call.microseconds < LEAST_KERNEL_MICROSECONDS) continue;
      large.add(call);
      total += call.microseconds * trips;
    }
  }
  return total >= LEAST_STEP_MICROSECONDS ? large : new Set();
}
