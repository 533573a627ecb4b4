// A project's data file, and the table that is read from it.

import { readTable, type ReadTableOptions, type Table } from 'homegrad/data';
import { useEffect, useRef } from 'preact/hooks';
import type { Project } from '../../app/project.js';
import type { Reading, SheetState } from './state.js';
import { useWork, type Work } from './use-work.js';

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
  suit: (table: Table, earlier?: Setup) => Setup,
): Source<Setup> {
  const loaded = useRef<Loaded>(undefined);
  const { run, ...work } = useWork(async (offer: Offer<Setup>, options) => {
    const file = offer.file instanceof File ? offer.file : await offer.file();
    const table = await readTable(file, { ...offer.read, ...options });
    const storedAs = offer.storedAs ?? `data-${Date.now()}`;
    if (!offer.storedAs) await project.putFile(storedAs, file);
    if (options.signal.aborted) return offer.storedAs ? undefined : project.deleteFile(storedAs);

    const before = project.state.peek();
    const key = keyOf(storedAs, offer.read);
    loaded.current = { key, file, table };
    if (key === keyOf(before.file?.storedAs, before.read)) return;
    const setup = offer.setup ?? suit(table, before.setup);
    const stored = offer.storedAs ? before.file : { name: file.name, storedAs, isSample: offer.setup !== undefined };
    project.update({ file: stored, read: offer.read, setup });
    if (before.file && before.file.storedAs !== storedAs) await project.deleteFile(before.file.storedAs);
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
  // After a reload, or a change in another tab.
  useEffect(() => {
    if (loaded.current?.key !== key) reread(read);
  }, [key]);

  const current = loaded.current?.key === key ? loaded.current : undefined;
  return { ...work, file: current?.file, table: current?.table, offer: run, reread };
}
