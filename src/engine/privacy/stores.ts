// Where ledgers are kept: files under Node, and IndexedDB in a browser.

import { NAME } from '../../storage/arguments.js';
import { transact } from '../../storage/database.js';
import { storageFailure, unlessMissing } from '../../storage/failure.js';
import { askToPersist } from '../../storage/persistence.js';
import { nodeProcess, stateFolder } from '../../storage/state-folder.js';
import { contentsOf, type Ledger } from './ledger.js';
import { merge } from './transfer.js';

const DATABASE = { name: 'homegrad-privacy', version: 1, stores: ['ledgers'] } as const;
const SUFFIX = '.budget.jsonl';

export interface Store {
  /** The record of the budget with that name. */
  open(name: string): Promise<Ledger>;
  /** Says which data is charged to which budget. */
  readonly register: Ledger;
  /** Whether what is stored stays until the user removes it. */
  persist(): Promise<boolean>;
}

function inDatabase(key: string, description: string): Ledger {
  return {
    description,
    read: async () => {
      const lines = transact(
        DATABASE,
        'readonly',
        ({ ledgers }) => ledgers.get(key) as IDBRequest<string[] | undefined>,
      );
      return (await lines.catch(storageFailure(`could not read ${description}`))) ?? [];
    },
    async append(lines) {
      await transact(DATABASE, 'readwrite', ({ ledgers }) => {
        const request = ledgers.get(key) as IDBRequest<string[] | undefined>;
        request.onsuccess = () => ledgers.put([...(request.result ?? []), ...lines], key);
        return request;
      }).catch(storageFailure(`could not write ${description}`));
    },
  };
}

function browserStore(): Store {
  return {
    open: (name) => Promise.resolve(inDatabase(name, `the privacy budget "${name}" in IndexedDB`)),
    register: inDatabase('/register', 'the register of privacy budgets in IndexedDB'),
    persist: askToPersist,
  };
}

function inFile(node: NodeJS.Process, file: string, what = 'the privacy budget'): Ledger {
  const fs = node.getBuiltinModule('node:fs/promises');
  const folder = node.getBuiltinModule('node:path').dirname(file);
  const description = `${what} ${file}`;

  const flush = async (target: string, flags: string, text?: string): Promise<void> => {
    const handle = await fs.open(target, flags, 0o600);
    try {
      // One write, since `writeFile` cuts a long text into pieces between which another process could add a line.
      const { bytesWritten } = text ? await handle.write(text) : { bytesWritten: 0 };
      if (text && bytesWritten < new Blob([text]).size) throw Object.assign(new Error('cut short'), { code: 'ENOSPC' });
      await handle.sync();
    } finally {
      await handle.close();
    }
  };

  const append = async (lines: string[]): Promise<void> => {
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    // The break comes first, so that a line stands alone after an editor's save too.
    await flush(file, 'a', `\n${lines.join('\n')}`);
    // This makes a new file outlast a power cut. Windows cannot open a folder.
    await flush(folder, 'r').catch(() => undefined);
  };

  return {
    description,
    async read() {
      const text = fs.readFile(file, 'utf8').catch(unlessMissing);
      return (await text.catch(storageFailure(`could not read ${description}`)))?.split('\n') ?? [];
    },
    append: (lines) => append(lines).catch(storageFailure(`could not write ${description}`)),
  };
}

function folderStore(node: NodeJS.Process, given: string): Store {
  const path = node.getBuiltinModule('node:path');
  const folder = path.resolve(given);
  return {
    open: (name) => Promise.resolve(inFile(node, path.join(folder, name + SUFFIX))),
    register: inFile(node, path.join(folder, 'register.jsonl'), 'the register of privacy budgets'),
    persist: () => Promise.resolve(true),
  };
}

/** It takes over all that is in `./budgets`, so that one run from a folder lets every other find that spending. */
function userStore(node: NodeJS.Process): Store {
  const [fs, path] = [node.getBuiltinModule('node:fs/promises'), node.getBuiltinModule('node:path')];
  const [store, local] = [folderStore(node, path.join(stateFolder(node), 'budgets')), folderStore(node, 'budgets')];
  const takeOver = async (name: string): Promise<void> =>
    merge(await store.open(name), await contentsOf(await local.open(name)));
  return {
    ...store,
    async open(name) {
      const files = await fs.readdir('budgets').catch((): string[] => []);
      const names = files.filter((file) => file.endsWith(SUFFIX)).map((file) => file.slice(0, -SUFFIX.length));
      // A damaged record stops its own budget, and no other.
      for (const other of names) if (other !== name && NAME.test(other)) await takeOver(other).catch(() => undefined);
      if (names.length > 0) await takeOver(name);
      return store.open(name);
    },
  };
}

export function storeAt(folder?: string): Store {
  const node = nodeProcess();
  if (!node) return browserStore();
  return folder === undefined ? userStore(node) : folderStore(node, folder);
}
