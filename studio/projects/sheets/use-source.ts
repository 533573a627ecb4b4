// A project's data file, and the table that is read from it.

import { readTable, type ReadTableOptions, type Table, type WorkOptions } from 'homegrad/data';
import { useEffect, useRef } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { newId } from '../../storage/database.js';
import { readForSetup, readInPlaceOf } from './carry-over.js';
import type { Reading, SheetState } from './state.js';
import { useWork, type Work } from './use-work.js';

const t = messages({
  en: {
    load: (name: string) => `load ${name}`,
    replace: (old: string, name: string) => `replace ${old} with ${name}`,
    reread: 'change how the file is read',
  },
  zh: {
    load: (name: string) => `载入 ${name}`,
    replace: (old: string, name: string) => `用 ${name} 替换 ${old}`,
    reread: '更改文件的读取方式',
  },
});

interface Loaded {
  /** The stored file and the options that it was read with. */
  key: string;
  file: File;
  table: Table;
}

/** A file to read, or one that is still to be fetched. A sample brings its own set-up. */
export interface Offer<Setup> {
  file: File | (() => Promise<File>);
  read: Reading;
  setup?: Setup;
  /** The project has this file already, under this name. */
  storedAs?: string;
}

export interface Source<Setup> extends Work<Offer<Setup>, void> {
  file: File | undefined;
  table: Table | undefined;
  /** The project takes the file and the options only if they can be read, so a mistake loses nothing. */
  offer: (offer: Offer<Setup>) => void;
  reread: (read: Reading) => void;
}

const keyOf = (storedAs: string | undefined, read: ReadTableOptions): string => JSON.stringify([storedAs, read]);

/** `suit` gives a set-up for a table, keeping what still applies of the one before. */
export function useSource<Setup>(
  project: Project<SheetState<Setup>>,
  suit: (table: Table, earlier?: Setup) => Setup | Promise<Setup>,
): Source<Setup> {
  const loaded = useRef<Loaded>(undefined);

  const replace = async (file: File, offer: Offer<Setup>, options: Required<WorkOptions>): Promise<void> => {
    const earlier = { table: loaded.current?.table, read: offer.setup ? {} : project.state.peek().read };
    const { table, read } = await readInPlaceOf(earlier, file, offer.read, options);
    const setup = offer.setup ?? (await suit(table, project.state.peek().setup));
    const storedAs = `data-${newId()}`;
    await project.putFile(storedAs, file);
    if (options.signal.aborted) await project.deleteFile(storedAs);
    options.signal.throwIfAborted();

    loaded.current = { key: keyOf(storedAs, read), file, table };
    const { file: old } = project.state.peek();
    const stored = { name: file.name, storedAs, isSample: offer.setup !== undefined };
    const patch = { file: stored, read, setup };
    if (old) project.change(() => t.replace(old.name, file.name), patch);
    else project.update(patch);
  };

  const { run, ...work } = useWork(async (offer: Offer<Setup>, options) => {
    const { storedAs, read } = offer;
    const key = keyOf(storedAs, read);
    if (key === loaded.current?.key) return;
    const file = offer.file instanceof File ? offer.file : await offer.file();
    if (!storedAs) {
      return project.importing(
        () => t.load(file.name),
        () => replace(file, offer, options),
      );
    }
    const table = await readTable(file, { ...read, ...options });
    const stored = project.state.peek();
    const isAsStored = key === keyOf(stored.file?.storedAs, stored.read);
    const other = isAsStored ? await readForSetup(file, { table, read }, stored.setup, options) : undefined;
    const setup = isAsStored ? undefined : await suit(table, stored.setup);
    options.signal.throwIfAborted();
    loaded.current = { key: keyOf(storedAs, other?.read ?? read), file, table: other?.table ?? table };
    if (other) project.update({ read: other.read });
    if (!isAsStored) project.change(() => t.reread, { read, setup });
  });

  const { file, read } = project.state.value;
  const key = keyOf(file?.storedAs, read);
  const reread = (options: Reading): void => {
    if (!file) return;
    const stored = async (): Promise<File> => {
      const blob = await project.getFile(file.storedAs);
      if (!blob) throw new Error(`the browser no longer has ${file.name}; choose the file again`);
      return new File([blob], file.name);
    };
    run({ file: stored, read: options, storedAs: file.storedAs });
  };
  // After a reload, an undo, or a change in another tab. It ends any reading that began before.
  useEffect(() => reread(read), [key]);

  const current = loaded.current?.key === key ? loaded.current : undefined;
  return { ...work, file: current?.file, table: current?.table, offer: run, reread };
}
