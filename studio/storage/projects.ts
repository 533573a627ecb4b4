// What can be done to a saved project that is not open.

import { HomegradError } from 'homegrad';

import type { StoredKind } from '../app/project.js';
import { download } from '../ui/download.js';
import { claim, type Contents, insert, listEntries, newId, readContents, remove, write } from './database.js';
import { announceChange, holding } from './tabs.js';

export const EXTENSION = '.homegrad';
export const MAX_NAME_LENGTH = 100;

/** Refuses, and does not wait, while another tab has the project open. */
async function change(id: string, work: () => Promise<void>): Promise<void> {
  const stop = new AbortController();
  const onTaken = (): void =>
    stop.abort(new HomegradError('busy', 'the project is open in another tab; close it there'));
  await holding(id, { signal: stop.signal, onTaken }, work);
  announceChange();
}

async function add(contents: Contents, sample?: boolean, givenId?: string): Promise<string> {
  const taken = new Set((await listEntries()).map(({ name }) => name));
  let name = contents.name;
  for (let copy = 2; taken.has(name); copy++) name = `${contents.name} ${copy}`;
  const id = await insert({ ...contents, name }, sample, givenId);
  announceChange();
  return id;
}

export const createProject = (kind: StoredKind, name: string, sample: boolean): Promise<string> =>
  add({ kind, name, files: new Map() }, sample);

export const hasProject = async (id: string): Promise<boolean> =>
  (await listEntries()).some((entry) => entry.id === id);

/** For a project that is found by what it is about, and so has its id from the start. */
export const insertProject = (id: string, contents: Contents): Promise<string> =>
  add({ ...contents, name: contents.name.slice(0, MAX_NAME_LENGTH) }, false, id);

export const renameProject = (id: string, name: string): Promise<void> =>
  change(id, async () => {
    const writer = newId();
    await claim(id, writer);
    await write(id, writer, { name });
  });

/** Its data, models and checkpoints are all among its files. */
export const deleteProject = (id: string): Promise<void> => change(id, () => remove(id));

export async function exportContents(contents: Contents): Promise<void> {
  const { writeProjectFile } = await import('./project-file.js');
  download(contents.name + EXTENSION, await writeProjectFile(contents));
}

export const exportProject = async (id: string): Promise<void> => exportContents(await readContents(id));

/** Always as a new project, so that it overwrites nothing. */
export async function importProject(file: File): Promise<string> {
  const { readProjectFile } = await import('./project-file.js');
  const contents = await readProjectFile(file);
  return add({ ...contents, name: contents.name.slice(0, MAX_NAME_LENGTH) });
}
