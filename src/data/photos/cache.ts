// Keeps downloaded weights: in a folder under Node, and in the Cache API elsewhere. A cache that fails is only empty.

import { nodeProcess } from '../../storage/state-folder.js';

export interface Shelf {
  read(): Promise<Blob | undefined>;
  write(file: Blob): Promise<void>;
}

const CACHE = 'homegrad-backbones';

export function shelfFor(name: string, url: string): Shelf {
  const node = nodeProcess();
  const shelf = node ? fileShelf(node, name) : browserShelf(url);
  return { read: () => shelf.read().catch(() => undefined), write: (file) => shelf.write(file).catch(() => undefined) };
}

function browserShelf(url: string): Shelf {
  return {
    read: async () => (await (await caches.open(CACHE)).match(url))?.blob(),
    write: async (file) => (await caches.open(CACHE)).put(url, new Response(file)),
  };
}

function fileShelf(node: NodeJS.Process, name: string): Shelf {
  const [fs, os] = [node.getBuiltinModule('node:fs/promises'), node.getBuiltinModule('node:os')];
  const { HOMEGRAD_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = node.env;
  const root = HOMEGRAD_CACHE_DIR || `${XDG_CACHE_HOME || LOCALAPPDATA || `${os.homedir()}/.cache`}/homegrad`;
  const path = `${root}/backbones/${name.replace('/', '--')}.safetensors`;
  return {
    read: async () => new Blob([await fs.readFile(path)]),
    async write(file) {
      // Another process sees the whole file or none.
      const draft = `${path}.${node.pid}.tmp`;
      try {
        await fs.mkdir(`${root}/backbones`, { recursive: true });
        await fs.writeFile(draft, new Uint8Array(await file.arrayBuffer()));
        await fs.rename(draft, path);
      } finally {
        await fs.rm(draft, { force: true });
      }
    },
  };
}
