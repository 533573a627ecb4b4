// How a private fit's checkpoint knows its data. A model file may be shared, so it holds nothing of private examples:
// their digest stays with the user, in the state folder or in IndexedDB.

import { hex } from '../../base/hex.js';
import { memberOf } from '../../engine/arguments.js';
import { tensorsOf } from '../../engine/dataset.js';
import { nodeProcess, stateFolder } from '../../storage/state-folder.js';
import { databaseStore } from './database.js';

/** Web Crypto hashes a copy, so this bounds the memory that it takes. */
const PIECE_BYTES = 1 << 24;

/** One checkpoint's digest. Methods reject with the platform's own errors. */
export interface DigestKeeper {
  /** Where there is none, it rejects or gives the empty string. */
  read(): Promise<string>;
  write(digest: string): Promise<void>;
  delete(): Promise<void>;
}

/** Gives nothing on an insecure page, which has no Web Crypto. What is not a data set is left for `fit` to refuse. */
export async function digestOf(data: unknown): Promise<string | undefined> {
  if (!(crypto as Partial<Crypto>).subtle) return undefined;
  let digest = '';
  for (const values of tensorsOf(data).map(([, tensor]) => memberOf(tensor, 'data'))) {
    if (!ArrayBuffer.isView(values)) continue;
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    for (let first = 0; first < bytes.length; first += PIECE_BYTES) {
      digest = await sha256(digest + (await sha256(bytes.slice(first, first + PIECE_BYTES))));
    }
  }
  return digest;
}

/** `folder` is the checkpoint's own, as an absolute path. */
export function digestKeeper(folder: string, name: string): DigestKeeper {
  const node = nodeProcess();
  if (!node) {
    // No checkpoint can have such a name.
    const key = `${name}~digest`;
    return {
      read: async () => new TextDecoder().decode(await databaseStore.read(key)),
      write: (digest) => databaseStore.write(key, new TextEncoder().encode(digest)),
      delete: () => databaseStore.delete(key),
    };
  }
  const fs = node.getBuiltinModule('node:fs/promises');
  const path = node.getBuiltinModule('node:path');
  const locate = async (): Promise<string> =>
    path.join(stateFolder(node), 'checkpoint-data', await sha256(path.join(folder, name)));
  return {
    read: async () => fs.readFile(await locate(), 'utf8'),
    async write(digest) {
      const file = await locate();
      await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
      await fs.writeFile(file, digest, { mode: 0o600 });
    },
    delete: async () => fs.rm(await locate(), { force: true }),
  };
}

async function sha256(content: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return hex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
}
