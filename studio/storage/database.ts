// Projects in IndexedDB. Each change is one transaction, which commits whole or not at all.

import { HomegradError } from 'homegrad';

import type { StoredKind } from '../base/project.js';
import type { History, Step } from './history.js';

const DATABASE = 'homegrad-studio';
const VERSION = 2;

/** Small, so that the list of projects reads no data. */
export interface Entry {
  id: string;
  kind: StoredKind;
  name: string;
  sample: boolean;
  savedAt: number;
  /** Whoever opened it last. A write by anyone else is refused, even where the browser has no locks. */
  writer?: string;
  /** When it was deleted. It can be restored until it is erased. */
  deletedAt?: number;
}

export interface Contents {
  kind: StoredKind;
  name: string;
  /** Missing until the first change. */
  state?: object;
  files: Map<string, Blob>;
}

/** Safari's private windows refuse a Blob. Version 1 stored Blobs, which are read as they are. */
interface StoredFile {
  bytes: ArrayBuffer;
  type: string;
  /** The name that it had on the user's disk. */
  fileName?: string;
}

/** A history's steps by their ids, and the size of each file that only they name. */
interface Journal {
  undo: string[];
  redo: string[];
  replaced: [name: string, bytes: number][];
}

/** `files` go by [the project's id, name], `steps` by [the project's id, their own], and the rest by the project's id. */
const STORES = ['entries', 'states', 'files', 'journals', 'steps'] as const;
type Stores = Record<(typeof STORES)[number], IDBObjectStore>;

export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** An array sorts after every string. */
const within = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

async function namesIn(store: IDBObjectStore, id: string): Promise<string[]> {
  return (await result<[string, string][]>(store.getAllKeys(within(id)))).map(([, name]) => name);
}

/** Before the transaction, which would end while a Blob is read. */
async function pack(files: Change['files']): Promise<[string, StoredFile | undefined][]> {
  const packed: [string, StoredFile | undefined][] = [];
  for (const [name, blob] of files ?? []) {
    const bytes = await blob?.arrayBuffer().catch((cause: unknown) => Promise.reject(explain(cause)));
    packed.push([name, bytes && { bytes, type: blob?.type ?? '', fileName: (blob as Partial<File>).name }]);
  }
  return packed;
}

function unpack(file: StoredFile | Blob): Blob {
  if (file instanceof Blob) return file;
  const { bytes, type, fileName } = file;
  return fileName === undefined ? new Blob([bytes], { type }) : new File([bytes], fileName, { type });
}

function result<T>(request: IDBRequest): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result as T);
    request.onerror = () => reject(request.error ?? new Error('the request failed'));
  });
}

let connection: Promise<IDBDatabase> | undefined;

async function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open(DATABASE, VERSION);
  request.onupgradeneeded = () => {
    for (const name of STORES)
      if (!request.result.objectStoreNames.contains(name)) request.result.createObjectStore(name);
  };
  const database = await result<IDBDatabase>(request);
  // A later version, in another tab, cannot upgrade the database while this one has it open.
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

export const isFull = (error: unknown): boolean => error instanceof HomegradError && error.code === 'storageFull';

function explain(cause: unknown): HomegradError {
  if (cause instanceof HomegradError) return cause;
  const { name, message } = cause as Error;
  if (name === 'QuotaExceededError') {
    return new HomegradError(
      'storageFull',
      'there is no room to save; delete and erase a project, erase a project’s history, or free some space',
      { cause },
    );
  }
  if (name === 'VersionError') {
    return new HomegradError('unsupportedVersion', 'a newer studio saved these projects; reload to get it', { cause });
  }
  return new HomegradError('storageUnavailable', `the browser’s storage failed (${message})`, { cause });
}

/** `work` may wait only for its own requests. A full quota shows at the end, as an abort. */
async function transact<T>(mode: IDBTransactionMode, work: (stores: Stores) => Promise<T> | T): Promise<T> {
  try {
    const database = await (connection ??= connect()).catch((error: unknown) => {
      connection = undefined;
      throw error;
    });
    const transaction = database.transaction(STORES, mode);
    const failure = new Promise<Error | null>((resolve) => {
      transaction.oncomplete = () => resolve(null);
      transaction.onabort = () => resolve(transaction.error ?? new Error('the transaction was aborted'));
    });
    let value: T;
    try {
      value = await work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])) as Stores);
    } catch (error) {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    }
    const error = await failure;
    if (error) throw error;
    return value;
  } catch (cause) {
    throw explain(cause);
  }
}

export async function listEntries(): Promise<Entry[]> {
  const found = await transact('readonly', ({ entries }) => result<Entry[]>(entries.getAll()));
  return found.sort((a, b) => b.savedAt - a.savedAt);
}

/** If a project has that `id`, it stays as it is. */
export async function insert({ kind, name, state, files }: Contents, sample = false, id = newId()): Promise<string> {
  const packed = await pack(files);
  return transact('readwrite', async (stores) => {
    if (await result<number>(stores.entries.count(id))) return id;
    stores.entries.add({ id, kind, name, sample, savedAt: Date.now() } satisfies Entry, id);
    if (state) stores.states.add(state, id);
    for (const [file, stored] of packed) stores.files.add(stored, [id, file]);
    return id;
  });
}

export function amend(id: string, patch: Partial<Entry>): Promise<void> {
  return transact('readwrite', async ({ entries }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (entry) entries.put({ ...entry, ...patch }, id);
  });
}

/** A project as it was when this tab became the one that may change it. */
export interface Claim {
  entry: Entry;
  state?: object;
  history: History;
  replaced: Journal['replaced'];
  files: string[];
}

/** Gives nothing if there is no such project. */
export async function claim(id: string): Promise<Claim | undefined> {
  // With no room even for this, the project opens under its last writer's name, so that room can be made.
  await amend(id, { writer: newId() }).catch((error: unknown) => {
    if (!isFull(error)) throw error;
  });
  return transact('readonly', async ({ entries, states, files, journals, steps }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (!entry) return undefined;
    const { undo = [], redo = [], replaced = [] } = (await result<Journal | undefined>(journals.get(id))) ?? {};
    const read = (ids: string[]): Promise<Step[]> =>
      Promise.all(ids.map((step) => result<Step>(steps.get([id, step]))));
    const history = { undo: await read(undo), redo: await read(redo) };
    const state = await result<object | undefined>(states.get(id));
    return { entry, state, history, replaced, files: await namesIn(files, id) };
  });
}

export interface Change {
  name?: string;
  state?: object;
  /** Without a blob, the file is deleted. */
  files?: Map<string, Blob | undefined>;
  /** The steps that it does not list are deleted, and with null all of them. */
  history?: Journal | null;
  /** Those of the history that are not stored yet. */
  steps?: Step[];
}

export async function write({ entry: { id, writer } }: Claim, change: Change): Promise<void> {
  const { name, state, history } = change;
  const packed = await pack(change.files);
  return transact('readwrite', async ({ entries, states, files, journals, steps }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (!entry || entry.writer !== writer) {
      throw new HomegradError('busy', 'the project was opened or deleted in another tab');
    }
    if (name !== undefined) entries.put({ ...entry, name, savedAt: Date.now() }, id);
    if (state) states.put(state, id);
    for (const [file, stored] of packed) {
      if (stored) files.put(stored, [id, file]);
      else files.delete([id, file]);
    }
    if (history === undefined) return;
    if (history) journals.put(history, id);
    else journals.delete(id);
    const listed = new Set(history ? [...history.undo, ...history.redo] : []);
    for (const step of await namesIn(steps, id)) if (!listed.has(step)) steps.delete([id, step]);
    for (const step of change.steps ?? []) steps.put(step, [id, step.id]);
  });
}

export function readFile(id: string, name: string): Promise<Blob | undefined> {
  return transact('readonly', async ({ files }) => {
    const file = await result<StoredFile | Blob | undefined>(files.get([id, name]));
    return file && unpack(file);
  });
}

/** What the user has removed or replaced is left out, unless it is asked for. */
export function readContents(id: string, extent?: 'with history'): Promise<Contents> {
  return transact('readonly', async ({ entries, states, files, journals }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (!entry) throw new HomegradError('storageUnavailable', 'the project has been deleted');
    const leftOut = new Map(extent ? [] : (await result<Journal | undefined>(journals.get(id)))?.replaced);
    const blobs = new Map<string, Blob>();
    // One at a time, since a browser limits the size of one answer.
    for (const name of await namesIn(files, id)) {
      if (!leftOut.has(name)) blobs.set(name, unpack(await result<StoredFile | Blob>(files.get([id, name]))));
    }
    return {
      kind: entry.kind,
      name: entry.name,
      state: await result<object | undefined>(states.get(id)),
      files: blobs,
    };
  });
}

export function remove(id: string): Promise<void> {
  return transact('readwrite', ({ entries, states, files, journals, steps }) => {
    for (const store of [entries, states, journals]) store.delete(id);
    for (const store of [files, steps]) store.delete(within(id));
  });
}
