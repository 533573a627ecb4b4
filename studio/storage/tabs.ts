// Lets one tab at a time have a project, and carries the news between tabs.

import { signal } from '@preact/signals';

/** A tab that has just closed or reloaded may hold its lock a little longer. */
const PATIENCE_MILLISECONDS = 700;

/** Only a secure context has locks. Without them, the database alone keeps an earlier tab from writing. */
const locks = (navigator as Partial<Navigator>).locks;
const channel = new BroadcastChannel('homegrad-studio');
const holders = new Map<string, () => Promise<boolean>>();
/** The last work of this tab on each project. */
const works = new Map<string, Promise<unknown>>();
const askers = new Map<string, () => void>();

/** Grows whenever any tab changes the list of projects. */
export const listChanges = signal(0);

channel.onmessage = async ({ data: { wanted, kept } }: MessageEvent<{ wanted?: string; kept?: string }>) => {
  if (kept) askers.get(kept)?.();
  else if (!wanted) listChanges.value++;
  else if ((await holders.get(wanted)?.()) === false) channel.postMessage({ kept: wanted });
};

export function announceChange(): void {
  listChanges.value++;
  channel.postMessage({});
}

/** Asks the tab that has the project to save it and let go. `onKept` is called if it will not. */
export function askFor(id: string, onKept: () => void): void {
  askers.set(id, onKept);
  channel.postMessage({ wanted: id });
}

interface Waiting {
  signal: AbortSignal;
  /** Another tab has the project, and the wait goes on. */
  onTaken: () => void;
  /** Another tab asks for the project. It tells whether this one lets go. */
  onWanted?: () => Promise<boolean>;
}

/** Runs `work` when no other tab has the project. It rejects if `signal` ends the wait. */
export async function holding<T>(id: string, waiting: Waiting, work: () => Promise<T>): Promise<T> {
  // This tab may itself still be closing it.
  await Promise.allSettled([works.get(id)]);
  const timer = setTimeout(waiting.onTaken, PATIENCE_MILLISECONDS);
  const held = async (): Promise<T> => {
    clearTimeout(timer);
    if (waiting.onWanted) holders.set(id, waiting.onWanted);
    const done = work().finally(() => holders.delete(id));
    works.set(id, done);
    return done;
  };
  try {
    return await (locks ? locks.request(`homegrad-studio ${id}`, { signal: waiting.signal }, held) : held());
  } finally {
    clearTimeout(timer);
  }
}
