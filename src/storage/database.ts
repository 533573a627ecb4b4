// IndexedDB as promises. A transaction commits whole or not at all, whatever other tabs do.

export interface Database<Store extends string> {
  name: string;
  version: number;
  stores: readonly Store[];
}

function open({ name, version, stores }: Database<string>): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const store of stores) request.result.createObjectStore(store);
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
export async function transact<Store extends string, T>(
  description: Database<Store>,
  mode: IDBTransactionMode,
  work: (stores: Record<Store, IDBObjectStore>) => IDBRequest<T>,
): Promise<T> {
  const database = await open(description);
  try {
    const transaction = database.transaction([...description.stores], mode, { durability: 'strict' });
    const stores = Object.fromEntries(description.stores.map((name) => [name, transaction.objectStore(name)]));
    return await new Promise((resolve, reject) => {
      try {
        const request = work(stores as Record<Store, IDBObjectStore>);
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
