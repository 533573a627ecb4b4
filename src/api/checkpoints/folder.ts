// Checkpoints as model files in a folder, under Node. A write goes to a temporary file, to the disk, then into place.

import { codeOf, unlessMissing } from '../../storage/failure.js';
import { nodeProcess } from '../../storage/state-folder.js';
import type { CheckpointInfo, Store } from './store.js';

const SUFFIX = '.safetensors';
/** Holds the id of the process that is writing it. */
const TEMPORARY = /^\.homegrad-(\d+)-[a-z0-9]+\.tmp$/;

/** Gives nothing in a browser. */
export function folderStore(given: string): Store | undefined {
  const node = nodeProcess();
  if (!node) return undefined;
  const fs = node.getBuiltinModule('node:fs/promises');
  const path = node.getBuiltinModule('node:path');
  const folder = path.resolve(given);
  const fileOf = (name: string): string => path.join(folder, name + SUFFIX);
  const files = async (): Promise<string[]> => (await fs.readdir(folder).catch(unlessMissing)) ?? [];

  const isRunning = (id: number): boolean => {
    try {
      return node.kill(id, 0);
    } catch (error) {
      return codeOf(error) !== 'ESRCH';
    }
  };

  /** Removes what killed processes left half written. */
  const sweep = async (): Promise<void> => {
    for (const file of await files()) {
      const writer = TEMPORARY.exec(file)?.[1];
      if (writer && !isRunning(Number(writer))) await fs.rm(path.join(folder, file), { force: true });
    }
  };

  const flush = async (target: string, flags: string, bytes?: Uint8Array): Promise<void> => {
    const handle = await fs.open(target, flags);
    try {
      if (bytes) await handle.writeFile(bytes);
      await handle.sync();
    } finally {
      await handle.close();
    }
  };

  return {
    description: folder,

    async list() {
      const found: CheckpointInfo[] = [];
      for (const file of await files()) {
        const name = file.slice(0, -SUFFIX.length);
        if (!file.endsWith(SUFFIX)) continue;
        const status = await fs.stat(fileOf(name)).catch(unlessMissing);
        if (status?.isFile()) found.push({ name, bytes: status.size, savedAt: status.mtime });
      }
      return found;
    },

    read: (name) => fs.readFile(fileOf(name)).catch(unlessMissing),

    async write(name, bytes) {
      await fs.mkdir(folder, { recursive: true });
      await sweep().catch(() => undefined);
      const temporary = path.join(folder, `.homegrad-${node.pid}-${Math.random().toString(36).slice(2)}.tmp`);
      try {
        await flush(temporary, 'wx', bytes);
        await fs.rename(temporary, fileOf(name));
      } finally {
        await fs.rm(temporary, { force: true });
      }
      // This makes the new name outlast a power cut. Windows cannot open a folder.
      await flush(folder, 'r').catch(() => undefined);
    },

    delete: (name) => fs.rm(fileOf(name), { force: true }),
  };
}
