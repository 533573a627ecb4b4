// A project while this tab has it open. Every change is written at once, in the order that it was made.

import { effect, signal } from '@preact/signals';
import { HomegradError } from 'homegrad';

import type { Project } from '../app/project.js';
import { type Change, claim, newId, readContents, readFile, write } from './database.js';
import { exportContents } from './projects.js';
import { announceChange } from './tabs.js';

export type OpenProject = NonNullable<Awaited<ReturnType<typeof openProject>>>;

/** Gives nothing if there is no such project. */
export async function openProject(id: string, initial: object) {
  const writer = newId();
  const found = await claim(id, writer);
  if (!found) return undefined;
  const name = signal(found.entry.name);
  const state = signal({ ...structuredClone(initial), ...found.state });
  /** How many writes are under way. */
  const writing = signal(0);
  /** Why the latest state is not in storage. */
  const failure = signal<unknown>();
  let saved = { name: name.value, state: state.value };
  const closers: (() => Promise<void>)[] = [];
  let queue: Promise<unknown> = Promise.resolve();
  let [isQueued, isClosed] = [false, false];

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = queue.then(work);
    queue = done.catch(() => undefined);
    return done;
  }

  function store(change: () => Change): Promise<void> {
    if (isClosed) return Promise.reject(new HomegradError('aborted', 'the project has been closed'));
    writing.value = writing.peek() + 1;
    return inTurn(() => write(id, writer, change())).finally(() => writing.value--);
  }

  /** Changes made while it waits for its turn go with it. */
  function save(): void {
    if (isQueued || isClosed) return;
    isQueued = true;
    let latest = saved;
    store(() => {
      isQueued = false;
      latest = { name: name.value, state: state.value };
      // Through JSON, so that it comes back from storage exactly as it would from a project file.
      const text = latest.state === saved.state ? undefined : JSON.stringify(latest.state);
      return { name: latest.name, state: text ? (JSON.parse(text) as object) : undefined };
    }).then(
      () => ([saved, failure.value] = [latest, undefined]),
      (error: unknown) => (failure.value = error),
    );
  }

  const stopSaving = effect(() => {
    const now = { name: name.value, state: state.value };
    if (now.name !== saved.name || now.state !== saved.state || writing.peek() > 0) save();
  });
  const warn = (event: Event): void => void (failure.value && event.preventDefault());
  addEventListener('beforeunload', warn);

  const project: Project<object> = {
    id,
    kind: found.entry.kind,
    name,
    state,
    sample: found.entry.sample && !found.state,
    update: (patch) => void (state.value = { ...state.peek(), ...patch }),
    putFile: (file, blob) => store(() => ({ file: { name: file, blob } })),
    deleteFile: (file) => store(() => ({ file: { name: file } })),
    onClose: (work) => void closers.push(work),
    getFile: (file) => inTurn(() => readFile(id, file)),
  };

  return {
    project,
    writing,
    failure,
    save,
    /** With the state as it is in this tab, so that a full quota loses none of it. */
    async export(this: void): Promise<void> {
      const contents = await inTurn(() => readContents(id));
      await exportContents({ ...contents, name: name.value, state: state.value });
    },
    async close(): Promise<void> {
      await Promise.allSettled(closers.map((work) => work()));
      if (failure.value) save();
      while (writing.peek() > 0) await queue;
      isClosed = true;
      stopSaving();
      removeEventListener('beforeunload', warn);
      announceChange();
    },
  };
}
