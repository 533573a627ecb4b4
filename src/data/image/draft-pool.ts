// Shares the drafts of a run of large JPEG files among threads. They need no shared memory, and end when left idle.

import { locate } from '../../base/core/files.js';
import { prepareCore } from '../../base/core/load.js';
import { nodeModule } from '../../base/core/node.js';
import { spawn } from '../../base/core/spawn.js';
import type { DraftMessage } from './draft-worker.js';

type Pixels = Uint8Array<ArrayBuffer> | undefined;

const MOST_THREADS = 4;
/** A smaller image is not worth a message, nor are a few large ones worth a thread. */
const [LEAST_PIXELS, LEAST_RUN] = [2 ** 20, 4];
const IDLE_MILLISECONDS = 2000;

const threads = new Set<DraftThread>();
const run = { length: 0, latest: 0 };
/** Once a thread has failed, as where a policy forbids workers, no other is tried. */
let hasFailed = false;

class DraftThread {
  readonly waiting: ((pixels?: Pixels) => void)[] = [];
  private readonly worker: {
    postMessage(message: DraftMessage): void;
    terminate(): unknown;
    ref?(): void;
    unref?(): void;
  };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    // Vite would turn a small file into a data URL, which a Content-Security-Policy may not allow in a worker.
    const script = locate(new URL('./draft-worker.js?no-inline', import.meta.url));
    const node = typeof Worker === 'undefined' ? nodeModule('node:worker_threads') : undefined;
    if (node) {
      const worker = (this.worker = new node.Worker(new URL(script), { execArgv: [] }));
      worker.on('message', (pixels: Pixels) => this.receive(pixels));
      worker.on('error', () => this.fail());
    } else {
      const worker = (this.worker = spawn(script, 'homegrad-drafts'));
      worker.onmessage = ({ data }: MessageEvent<Pixels>) => this.receive(data);
      worker.onerror = (event) => {
        event.preventDefault();
        this.fail();
      };
    }
    threads.add(this);
  }

  ask(message: DraftMessage): Promise<Pixels> {
    clearTimeout(this.timer);
    this.worker.ref?.();
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      try {
        this.worker.postMessage(message);
      } catch {
        this.fail();
      }
    });
  }

  private receive(pixels: Pixels): void {
    this.waiting.shift()?.(pixels);
    if (this.waiting.length > 0) return;
    this.worker.unref?.();
    this.timer = setTimeout(() => this.end(), IDLE_MILLISECONDS);
    (this.timer as { unref?(): void }).unref?.();
  }

  private fail(): void {
    hasFailed = true;
    this.end();
  }

  private end(): void {
    threads.delete(this);
    this.worker.terminate();
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}

/** The least busy thread, or a new one while there is a core for it. */
function chooseThread(): DraftThread | undefined {
  const { navigator } = globalThis as Partial<typeof globalThis>;
  const cores = navigator?.hardwareConcurrency ?? nodeModule('node:os')?.availableParallelism() ?? 1;
  if (hasFailed || cores < 2) return undefined;
  const best = [...threads].sort((a, b) => a.waiting.length - b.waiting.length).at(0);
  if (best?.waiting.length === 0 || threads.size >= Math.min(cores, MOST_THREADS)) return best;
  try {
    return new DraftThread();
  } catch {
    hasFailed = true;
    return undefined;
  }
}

/** The reply to `resizeDraft`, or nothing where the calling thread should run that itself. */
export async function draftElsewhere(request: DraftMessage['request']): Promise<Pixels> {
  if (request.width * request.height < LEAST_PIXELS) return undefined;
  const now = performance.now();
  [run.length, run.latest] = [now - run.latest < IDLE_MILLISECONDS ? run.length + 1 : 1, now];
  const module = run.length > LEAST_RUN && (await prepareCore('data'));
  return module ? chooseThread()?.ask({ module, request }) : undefined;
}
