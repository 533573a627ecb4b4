// Stand-ins for the ways in which a browser's storage refuses, and a look at what it holds.

/** As Safari's private windows do, IndexedDB refuses a value with a Blob or a File anywhere in it. */
export function refuseBlobs() {
  const holdsBlob = (value) => {
    if (value instanceof Blob) return true;
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return false;
    return (value instanceof Map || value instanceof Set ? [...value] : Object.values(value)).some(holdsBlob);
  };
  for (const method of ['add', 'put']) {
    const real = IDBObjectStore.prototype[method];
    IDBObjectStore.prototype[method] = function (value, key) {
      if (holdsBlob(value)) throw new DOMException('Error preparing Blob/File data to be stored', 'UnknownError');
      return real.call(this, value, key);
    };
  }
}

/** Until the page reloads or this is called again, IndexedDB has no room for any value. It can still delete. */
export const fillStorage = (page, isFull = true) =>
  page.evaluate((full) => {
    globalThis.realPut ??= IDBObjectStore.prototype.put;
    const refuse = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
    IDBObjectStore.prototype.put = full ? refuse : globalThis.realPut;
  }, isFull);

/** Every record of the studio's database, as text. */
export const storedRecords = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('homegrad-studio'));
    const stores = [...database.objectStoreNames].map((name) => database.transaction(name).objectStore(name));
    const values = await Promise.all(stores.map((store) => result(store.getAll())));
    database.close();
    const spell = (_, value) => (value instanceof ArrayBuffer ? new TextDecoder().decode(value) : value);
    return values.flat().map((value) => JSON.stringify(value, spell));
  });

/** Makes version 1 of the database from `{ store: [key, value][] }`, in which a Blob is `{ type, name?, base64 }`. */
export const plantDatabase = (page, dump) =>
  page.evaluate(async (stores) => {
    const revive = ({ type, name, base64 }) => {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      return name ? new File([bytes], name, { type }) : new Blob([bytes], { type });
    };
    await new Promise((resolve) => (indexedDB.deleteDatabase('homegrad-studio').onsuccess = resolve));
    const request = indexedDB.open('homegrad-studio', 1);
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const store = request.result.createObjectStore(name);
        for (const [key, value] of records) store.add(name === 'files' ? revive(value) : value, key);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, dump);
