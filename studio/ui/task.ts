// Slow work that a screen starts: whether it is running, how far it is, and how it failed.

import { batch, type Signal, signal } from '@preact/signals';
import { useEffect, useMemo } from 'preact/hooks';

interface Progress {
  done: number;
  total: number;
}

type Work<T> = (tools: { signal: AbortSignal; onProgress: (progress: Progress) => void }) => Promise<T> | T;

export interface Task {
  readonly busy: Signal<boolean>;
  readonly error: Signal<unknown>;
  readonly progress: Signal<Progress | undefined>;
  /** Aborts the work before it. It never rejects: after a failure or an abort it gives nothing. */
  run<T>(this: void, work: Work<T>): Promise<T | undefined>;
  cancel(this: void): void;
}

/** Each change of a progress bar has the browser draw a frame. */
const PROGRESS_MILLISECONDS = 100;

function createTask(): Task {
  const [busy, error, progress] = [signal(false), signal<unknown>(), signal<Progress>()];
  let current: AbortController | undefined;
  const reset = (next?: AbortController): void => {
    current?.abort();
    current = next;
    batch(() => {
      busy.value = next !== undefined;
      error.value = progress.value = undefined;
    });
  };

  async function run<T>(work: Work<T>): Promise<T | undefined> {
    const own = new AbortController();
    reset(own);
    try {
      let due = 0;
      const onProgress = (made: Progress): void => {
        if (own !== current || (performance.now() < due && made.done < made.total)) return;
        progress.value = made;
        due = performance.now() + PROGRESS_MILLISECONDS;
      };
      const result = await work({ signal: own.signal, onProgress });
      return own === current ? result : undefined;
    } catch (cause) {
      if (own === current) error.value = cause;
      return undefined;
    } finally {
      if (own === current) {
        current = progress.value = undefined;
        busy.value = false;
      }
    }
  }
  return { busy, error, progress, run, cancel: () => reset() };
}

/** Its work is aborted when the component goes. */
export function useTask(): Task {
  const task = useMemo(createTask, []);
  useEffect(() => task.cancel, []);
  return task;
}
