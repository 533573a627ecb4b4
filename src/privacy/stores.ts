// Where a ledger is kept: a file under Node, and IndexedDB in a browser.

import { transact } from '../storage/database.js';
import { storageFailure, unlessMissing } from '../storage/failure.js';
import type { Ledger } from './ledger.js';

const DATABASE = { name: 'homegrad-privacy', version: 1, stores: ['ledgers'] } as const;

function inDatabase(name: string): Ledger {
  const description = `the privacy budget "${name}" in IndexedDB`;
  return {
    description,
    read: async () => {
      const lines = transact(
        DATABASE,
        'readonly',
        ({ ledgers }) => ledgers.get(name) as IDBRequest<string[] | undefined>,
      );
      return (await lines.catch(storageFailure(`could not read ${description}`))) ?? [];
    },
    async append(line) {
      await transact(DATABASE, 'readwrite', ({ ledgers }) => {
        const request = ledgers.get(name) as IDBRequest<string[] | undefined>;
        request.onsuccess = () => ledgers.put([...(request.result ?? []), line], name);
        return request;
      }).catch(storageFailure(`could not write ${description}`));
    },
  };
}

/** Node's modules are reached without an import, which would trouble bundlers. */
function inFile(node: NodeJS.Process, given: string, name: string): Ledger {
  const fs = node.getBuiltinModule('node:fs/promises');
  const path = node.getBuiltinModule('node:path');
  const folder = path.resolve(given);
  const file = path.join(folder, `${name}.budget.jsonl`);
  const description = `the privacy budget ${file}`;

  const flush = async (target: string, flags: string, text?: string): Promise<void> => {
    const handle = await fs.open(target, flags, 0o600);
    try {
      if (text) await handle.writeFile(text);
      await handle.sync();
    } finally {
      await handle.close();
    }
  };

  const append = async (line: string): Promise<void> => {
    await fs.mkdir(folder, { recursive: true });
    // The break comes first, so that the line stands alone after an editor's save too.
    await flush(file, 'a', `\n${line}`);
    // This makes a new file outlast a power cut. Windows cannot open a folder.
    await flush(folder, 'r').catch(() => undefined);
  };

  return {
    description,
    async read() {
      const text = fs.readFile(file, 'utf8').catch(unlessMissing);
      return (await text.catch(storageFailure(`could not read ${description}`)))?.split('\n') ?? [];
    },
    append: (line) => append(line).catch(storageFailure(`could not write ${description}`)),
  };
}

export function ledgerAt(name: string, folder: string): Ledger {
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  return process?.getBuiltinModule ? inFile(process as NodeJS.Process, folder, name) : inDatabase(name);
}
