// Checkpoints in IndexedDB. A transaction commits whole or not at all, whatever other tabs do.

import type { CheckpointInfo, Store } from './store.js';

const DATABASE = 'homegrad-checkpoints';
const VERSION = 1;

/** Both stores go by name. `entries` is small, so that a list reads no model. */
type Stores = Record<'entries' | 'files', IDBObjectStore>;

export const databaseStore: Store = {
  description: 'IndexedDB',
  list: () => transact('readonly', ({ entries }) => entries.getAll() as IDBRequest<CheckpointInfo[]>),
  read: (name) => transact('readonly', ({ files }) => files.get(name) as IDBRequest<Uint8Array<ArrayBuffer>>),

  async write(name, bytes) {
    await transact('readwrite', ({ entries, files }) => {
      entries.put({ name, bytes: bytes.length, savedAt: new Date() } satisfies CheckpointInfo, name);
      return files.put(bytes, name);
    });
  },

  delete: (name) =>
    transact('readwrite', ({ entries, files }) => {
      entries.delete(name);
      return files.delete(name);
    }),
};

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, VERSION);
    request.onupgradeneeded = () => {
      for (const name of ['entries', 'files']) request.result.createObjectStore(name);
    };
    request.onsuccess = () => {
      resolve(request.result);
    };
    request.onerror = () => {
      reject(request.error ?? new Error('it did not open'));
    };
  });
}

/** Gives the request's result once the transaction is on the disk. A full quota shows only then, as an abort. */
async function transact<T>(mode: IDBTransactionMode, work: (stores: Stores) => IDBRequest<T>): Promise<T> {
  const database = await open();
  try {
    const transaction = database.transaction(['entries', 'files'], mode, { durability: 'strict' });
    return await new Promise((resolve, reject) => {
      try {
        const request = work({ entries: transaction.objectStore('entries'), files: transaction.objectStore('files') });
        transaction.oncomplete = () => {
          resolve(request.result);
        };
        transaction.onabort = () => {
          reject(transaction.error ?? new Error('the transaction was aborted'));
        };
      } catch (error) {
        // Or the requests before the one that threw would be committed alone.
        transaction.abort();
        throw error;
      }
    });
  } finally {
    database.close();
  }
}
