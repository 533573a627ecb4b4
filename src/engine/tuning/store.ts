// Keeps the tuner's choices across sessions: in a cache file in Node, and in IndexedDB elsewhere. Nothing here fails.

import type { Schedules } from '../programs.js';
import { VERSION } from '../../base/version.js';

/** A later format takes another name, so that releases that share a machine leave each other's choices alone. */
const NAME = 'schedules-v1';
const MAX_DEVICES = 16;
const MAX_KERNELS = 2048;
/** A disk or a database that takes longer is not worth the wait. */
const PATIENCE_MILLISECONDS = 1000;

/** One text, which outlives the session. */
interface Shelf {
  /** The browser or runtime, and what is known of the processor. */
  host: string;
  read(): Promise<unknown>;
  write(text: string): Promise<unknown>;
}

interface NodeProcess {
  version: string;
  env: Record<string, string | undefined>;
  getBuiltinModule(name: 'node:os'): { homedir(): string; cpus(): { model: string }[] };
  getBuiltinModule(name: 'node:fs/promises'): {
    mkdir(path: string, options: { recursive: true }): Promise<unknown>;
    readFile(path: string, encoding: 'utf8'): Promise<string>;
    writeFile(path: string, text: string): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    rm(path: string, options: { force: true }): Promise<void>;
  };
}

export async function recall(deviceKey: string): Promise<Schedules> {
  return (await onShelf(async (shelf) => (await readDevices(shelf)).get(keyOn(shelf, deviceKey)))) ?? {};
}

/** When there are too many, the oldest devices and kernels go. */
export async function remember(deviceKey: string, choices: Schedules): Promise<void> {
  await onShelf(async (shelf) => {
    const [devices, key] = [await readDevices(shelf), keyOn(shelf, deviceKey)];
    const merged = Object.entries({ ...devices.get(key), ...choices }).slice(-MAX_KERNELS);
    devices.delete(key);
    devices.set(key, Object.fromEntries(merged));
    return shelf.write(JSON.stringify({ version: 1, devices: Object.fromEntries([...devices].slice(-MAX_DEVICES)) }));
  });
}

const keyOn = (shelf: Shelf, deviceKey: string): string => `homegrad ${VERSION}; ${shelf.host}; ${deviceKey}`;

function onShelf<T>(work: (shelf: Shelf) => Promise<T>): Promise<T | undefined> {
  const { process } = globalThis as { process?: Partial<NodeProcess> };
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MILLISECONDS);
    void (async () => work(process?.getBuiltinModule ? fileShelf(process as NodeProcess) : databaseShelf()))()
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}

/** Whatever is missing or damaged reads as empty. */
async function readDevices(shelf: Shelf): Promise<Map<string, Schedules>> {
  try {
    const { version, devices } = JSON.parse(String(await shelf.read())) as { version: unknown; devices: object };
    const isChoice = ([key, value]: [string, unknown]): boolean =>
      /^\d+$/.test(key) && /^\d$/.test(JSON.stringify(value));
    const sound = (choices: object): Schedules => Object.fromEntries(Object.entries(choices).filter(isChoice));
    return new Map(
      version === 1 ? Object.entries(devices).map(([key, choices]) => [key, sound(choices as object)]) : [],
    );
  } catch {
    return new Map();
  }
}

function fileShelf(process: NodeProcess): Shelf {
  const [files, os] = [process.getBuiltinModule('node:fs/promises'), process.getBuiltinModule('node:os')];
  const { HOMEGRAD_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const folder = HOMEGRAD_CACHE_DIR || `${XDG_CACHE_HOME || LOCALAPPDATA || `${os.homedir()}/.cache`}/homegrad`;
  const path = `${folder}/${NAME}.json`;
  return {
    host: `Node ${process.version} on ${os.cpus()[0]?.model ?? 'an unnamed processor'}`,
    read: () => files.readFile(path, 'utf8'),
    async write(text) {
      // Another process sees the old file or the new one, never a part.
      const draft = `${path}.${Math.random().toString(36).slice(2)}`;
      await files.mkdir(folder, { recursive: true });
      try {
        await files.writeFile(draft, text);
        await files.rename(draft, path);
      } finally {
        await files.rm(draft, { force: true });
      }
    },
  };
}

function databaseShelf(): Shelf {
  const transact = (mode: IDBTransactionMode, ask: (store: IDBObjectStore) => IDBRequest): Promise<unknown> => {
    return new Promise<IDBDatabase>((resolve, reject) => {
      const opening = indexedDB.open('homegrad-cache');
      opening.onupgradeneeded = () => opening.result.createObjectStore('texts');
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = reject;
    }).then((database) =>
      new Promise((resolve, reject) => {
        const transaction = database.transaction('texts', mode);
        const request = ask(transaction.objectStore('texts'));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      }).finally(() => database.close()),
    );
  };
  return {
    host: navigator.userAgent,
    read: () => transact('readonly', (store) => store.get(NAME)),
    write: (text) => transact('readwrite', (store) => store.put(text, NAME)),
  };
}
