// Checkpoints in IndexedDB.

import { transact } from '../../storage/database.js';
import type { CheckpointInfo, Store } from './store.js';

/** Both stores go by name. `entries` is small, so that a list reads no model. */
const DATABASE = { name: 'homegrad-checkpoints', version: 1, stores: ['entries', 'files'] } as const;

export const databaseStore: Store = {
  description: 'IndexedDB',
  list: () => transact(DATABASE, 'readonly', ({ entries }) => entries.getAll() as IDBRequest<CheckpointInfo[]>),
  read: (name) => transact(DATABASE, 'readonly', ({ files }) => files.get(name) as IDBRequest<Uint8Array<ArrayBuffer>>),

  async write(name, bytes) {
    await transact(DATABASE, 'readwrite', ({ entries, files }) => {
      entries.put({ name, bytes: bytes.length, savedAt: new Date() } satisfies CheckpointInfo, name);
      return files.put(bytes, name);
    });
  },

  delete: (name) =>
    transact(DATABASE, 'readwrite', ({ entries, files }) => {
      entries.delete(name);
      return files.delete(name);
    }),
};
