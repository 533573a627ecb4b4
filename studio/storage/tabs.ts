// Lets one tab at a time have a project, and carries the news between tabs.

import { signal } from '@preact/signals';

/** A tab that has just closed or reloaded may hold its lock a little longer. */
const PATIENCE_MILLISECONDS = 700;

/** Only a secure context has locks. Without them, the database alone keeps an earlier tab from writing. */
const locks = (navigator as Partial<Navigator>).locks;
const channel = new BroadcastChannel('homegrad-studio');
const holders = new Map<string, () => void>();

/** Grows whenever any tab changes the list of projects. */
export const listChanges = signal(0);

channel.onmessage = ({ data }: MessageEvent<{ wanted?: string }>) => {
  if (data.wanted) holders.get(data.wanted)?.();
  else listChanges.value++;
};

export function announceChange(): void {
  listChanges.value++;
  channel.postMessage({});
}

/** Asks the tab that has the project to save it and let go. */
export const askFor = (id: string): void => channel.postMessage({ wanted: id });

interface Waiting {
  signal: AbortSignal;
  /** Another tab has the project, and the wait goes on. */
  onTaken: () => void;
  /** Another tab asks for the project. */
  onWanted?: () => void;
}

/** Runs `work` when no other tab has the project. It rejects if `signal` ends the wait. */
export async function holding<T>(id: string, waiting: Waiting, work: () => Promise<T>): Promise<T> {
  const timer = setTimeout(waiting.onTaken, PATIENCE_MILLISECONDS);
  const held = async (): Promise<T> => {
    clearTimeout(timer);
    if (waiting.onWanted) holders.set(id, waiting.onWanted);
    return work().finally(() => holders.delete(id));
  };
  try {
    return await (locks ? locks.request(`homegrad-studio ${id}`, { signal: waiting.signal }, held) : held());
  } finally {
    clearTimeout(timer);
  }
}
