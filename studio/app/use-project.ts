// Opens a saved project for as long as its screen is up, and as long as no other tab has it.

import { type Signal, useSignal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';

import { secureThePage } from '../offline/install.js';
import { claim } from '../storage/database.js';
import { type OpenProject, openProject } from '../storage/open-project.js';
import { holding } from '../storage/tabs.js';
import { loadKind } from './load-kind.js';
import type { ProjectModule, StoredKind } from '../base/project.js';

export type Opening =
  | { is: 'loading' | 'elsewhere' | 'missing' | 'deleted' }
  | { is: 'failed'; error: unknown }
  | { is: 'open'; opened: OpenProject; module: ProjectModule<object>; isSecured: boolean };

async function keepOpen(kind: StoredKind, id: string, opening: Signal<Opening>, signal: AbortSignal): Promise<void> {
  const isSecured = await secureThePage();
  const module = await loadKind(kind);
  const onTaken = (): void => void (opening.value = { is: 'elsewhere' });
  // After it has let another tab have the project, this one waits for it again.
  while (!signal.aborted && opening.value.is !== 'missing' && opening.value.is !== 'deleted') {
    let letGo = (): void => undefined;
    const ended = new Promise<void>((resolve) => signal.addEventListener('abort', (letGo = () => resolve())));
    const onWanted = async (): Promise<boolean> => {
      if (opening.value.is === 'open' && (await opening.value.opened.risk())) return false;
      letGo();
      return true;
    };
    await holding(id, { signal, onTaken, onWanted }, async () => {
      const found = await claim(id);
      if (found?.entry.kind !== kind) return void (opening.value = { is: 'missing' });
      if (found.entry.deletedAt) return void (opening.value = { is: 'deleted' });
      const opened = openProject(found, module);
      opening.value = { is: 'open', opened, module, isSecured };
      await ended;
      onTaken();
      await opened.close();
    });
  }
}

export function useProject(kind: StoredKind, id: string): [Opening, reopen: () => void] {
  const [attempt, setAttempt] = useState(0);
  const opening = useSignal<Opening>({ is: 'loading' });
  useEffect(() => {
    opening.value = { is: 'loading' };
    const stop = new AbortController();
    keepOpen(kind, id, opening, stop.signal).catch((error: unknown) => (opening.value = { is: 'failed', error }));
    return () => stop.abort();
  }, [attempt]);
  return [opening.value, () => setAttempt(attempt + 1)];
}
