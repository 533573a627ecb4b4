// Slow work that a later request replaces.

import type { WorkOptions } from 'homegrad/data';
import { useEffect, useRef, useState } from 'preact/hooks';

export interface Work<Request, Result> {
  /** The latest request, whatever became of it. */
  request?: Request;
  result?: Result;
  error?: unknown;
  busy: boolean;
  progress?: { done: number; total: number };
}

type Job<Request, Result> = (request: Request, work: Required<WorkOptions>) => Promise<Result>;

/** Runs `job` on request. A new request aborts the one before, and so does leaving the screen. */
export function useWork<Request, Result>(
  job: Job<Request, Result>,
): Work<Request, Result> & { run: (request: Request) => void } {
  const [state, setState] = useState<Work<Request, Result>>({ busy: false });
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const run = (request: Request): void => {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    const show = (next: Work<Request, Result>): void => {
      if (!signal.aborted) setState({ request, ...next });
    };
    show({ busy: true });
    job(request, { signal, onProgress: (progress) => show({ busy: true, progress }) }).then(
      (result) => show({ busy: false, result }),
      (error: unknown) => show({ busy: false, error }),
    );
  };
  return { ...state, run };
}
