// Projects in IndexedDB. Each change is one transaction, which commits whole or not at all.

import { HomegradError } from 'homegrad';

import type { StoredKind } from '../app/project.js';

const DATABASE = 'homegrad-studio';
const VERSION = 1;

/** Small, so that the list of projects reads no data. */
export interface Entry {
  id: string;
  kind: StoredKind;
  name: string;
  sample: boolean;
  savedAt: number;
  /** Whoever opened it last. A write by anyone else is refused, even where the browser has no locks. */
  writer?: string;
}

export interface Contents {
  kind: StoredKind;
  name: string;
  /** Missing until the first change. */
  state?: object;
  files: Map<string, Blob>;
}

/** `entries` and `states` go by the project's id, and `files` by [id, name]. */
type Stores = Record<'entries' | 'states' | 'files', IDBObjectStore>;
const STORES = ['entries', 'states', 'files'] as const;

export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** An array sorts after every string. */
const filesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

function result<T>(request: IDBRequest): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result as T);
    request.onerror = () => reject(request.error ?? new Error('the request failed'));
  });
}

let connection: Promise<IDBDatabase> | undefined;

async function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open(DATABASE, VERSION);
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  const database = await result<IDBDatabase>(request);
  // A later version, in another tab, cannot upgrade the database while this one has it open.
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

function explain(cause: unknown): HomegradError {
  if (cause instanceof HomegradError) return cause;
  const { name, message } = cause as Error;
  if (name === 'QuotaExceededError') {
    return new HomegradError('storageFull', 'there is no room to save; delete a project or free some space', { cause });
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
export function insert({ kind, name, state, files }: Contents, sample = false, id = newId()): Promise<string> {
  return transact('readwrite', async (stores) => {
    if (await result<number>(stores.entries.count(id))) return id;
    stores.entries.add({ id, kind, name, sample, savedAt: Date.now() } satisfies Entry, id);
    if (state) stores.states.add(state, id);
    for (const [file, blob] of files) stores.files.add(blob, [id, file]);
    return id;
  });
}

/** Makes `writer` the one who may change the project, and gives it as it is then, if it exists. */
export function claim(id: string, writer: string): Promise<{ entry: Entry; state?: object } | undefined> {
  return transact('readwrite', async ({ entries, states }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (!entry) return undefined;
    entries.put({ ...entry, writer }, id);
    return { entry, state: await result<object | undefined>(states.get(id)) };
  });
}

export interface Change {
  name?: string;
  state?: object;
  /** Without a blob, the file is deleted. */
  file?: { name: string; blob?: Blob };
}

export function write(id: string, writer: string, { name, state, file }: Change): Promise<void> {
  return transact('readwrite', async ({ entries, states, files }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (entry?.writer !== writer) throw new HomegradError('busy', 'the project was opened or deleted in another tab');
    entries.put({ ...entry, name: name ?? entry.name, savedAt: Date.now() }, id);
    if (state) states.put(state, id);
    if (file?.blob) files.put(file.blob, [id, file.name]);
    else if (file) files.delete([id, file.name]);
  });
}

export const readFile = (id: string, name: string): Promise<Blob | undefined> =>
  transact('readonly', ({ files }) => result<Blob | undefined>(files.get([id, name])));

export function readContents(id: string): Promise<Contents> {
  return transact('readonly', async ({ entries, states, files }) => {
    const entry = await result<Entry | undefined>(entries.get(id));
    if (!entry) throw new HomegradError('storageUnavailable', 'the project has been deleted');
    const keys = await result<[string, string][]>(files.getAllKeys(filesOf(id)));
    const blobs = await result<Blob[]>(files.getAll(filesOf(id)));
    const state = await result<object | undefined>(states.get(id));
    return { kind: entry.kind, name: entry.name, state, files: new Map(keys.map(([, name], i) => [name, blobs[i]])) };
  });
}

export function remove(id: string): Promise<void> {
  return transact('readwrite', ({ entries, states, files }) => {
    entries.delete(id);
    states.delete(id);
    files.delete(filesOf(id));
  });
}
