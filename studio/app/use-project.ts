// Opens a saved project for as long as its screen is up, and as long as no other tab has it.

import { type Signal, useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';

import { secureThePage } from '../offline/install.js';
import { type OpenProject, openProject } from '../storage/open-project.js';
import { holding } from '../storage/tabs.js';
import { loadKind } from './kinds.js';
import type { ProjectModule, StoredKind } from './project.js';

export type Opening =
  | { is: 'loading' | 'elsewhere' | 'missing' }
  | { is: 'failed'; error: unknown }
  | { is: 'open'; opened: OpenProject; module: ProjectModule<object>; isSecured: boolean };

async function keepOpen(kind: StoredKind, id: string, opening: Signal<Opening>, signal: AbortSignal): Promise<void> {
  const isSecured = await secureThePage();
  const module = await loadKind(kind);
  const onTaken = (): void => void (opening.value = { is: 'elsewhere' });
  // After it has let another tab have the project, this one waits for it again.
  while (!signal.aborted && opening.value.is !== 'missing') {
    let onWanted = (): void => undefined;
    const ended = new Promise<void>((resolve) => signal.addEventListener('abort', (onWanted = () => resolve())));
    await holding(id, { signal, onTaken, onWanted }, async () => {
      const opened = await openProject(id, module.initial);
      if (opened?.project.kind === kind) {
        opening.value = { is: 'open', opened, module, isSecured };
        await ended;
        onTaken();
      } else opening.value = { is: 'missing' };
      await opened?.close();
    });
  }
}

export function useProject(kind: StoredKind, id: string): Opening {
  const opening = useSignal<Opening>({ is: 'loading' });
  useEffect(() => {
    const stop = new AbortController();
    keepOpen(kind, id, opening, stop.signal).catch((error: unknown) => (opening.value = { is: 'failed', error }));
    return () => stop.abort();
  }, []);
  return opening.value;
}
