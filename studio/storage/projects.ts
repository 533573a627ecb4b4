// What can be done to a saved project that is not open.

import { HomegradError } from 'homegrad';

import type { StoredKind } from '../base/project.js';
import { download } from '../base/download.js';
import { modelFilesOf, withoutRunsOnOtherData } from '../runs/stored.js';
import { amend, type Contents, type Entry, insert, listEntries, newId, readContents, remove } from './database.js';
import { askToPersist } from './persistence.js';
import { announceChange, holding } from './tabs.js';

export const EXTENSION = '.homegrad';
export const MAX_NAME_LENGTH = 100;
/** How long a deleted project can be restored. */
export const DELETED_DAYS = 30;

/** Refuses, and does not wait, while another tab has the project open. */
async function change(id: string, work: () => Promise<void>): Promise<void> {
  const stop = new AbortController();
  const onTaken = (): void =>
    stop.abort(new HomegradError('busy', 'the project is open in another tab; close it there'));
  await holding(id, { signal: stop.signal, onTaken }, work);
  announceChange();
}

async function add(contents: Contents, sample?: boolean, givenId?: string): Promise<string> {
  const taken = new Set((await listEntries()).flatMap(({ name, deletedAt }) => (deletedAt ? [] : name)));
  let name = contents.name;
  for (let copy = 2; taken.has(name); copy++) name = `${contents.name} ${copy}`;
  const id = await insert({ ...contents, name }, sample, givenId);
  if (!sample) askToPersist();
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

/** It changes the writer, so that a tab which has the project open without a lock is told. */
const amendProject = (id: string, patch: Partial<Entry>): Promise<void> =>
  change(id, () => amend(id, { ...patch, writer: newId() }));

export const renameProject = (id: string, name: string): Promise<void> =>
  amendProject(id, { name, savedAt: Date.now() });

export const deleteProject = (id: string): Promise<void> => amendProject(id, { deletedAt: Date.now() });

export const restoreProject = (id: string): Promise<void> => amendProject(id, { deletedAt: undefined });

/** For good, with its data, models, checkpoints and history. */
export const eraseProject = (id: string): Promise<void> => change(id, () => remove(id));

const erasedAt = ({ deletedAt = Infinity }: Entry): number => deletedAt + DELETED_DAYS * 86_400_000;

/** Erases the deleted projects whose time is up, and gives the others. */
export async function listProjects(): Promise<Entry[]> {
  const [entries, now] = [await listEntries(), Date.now()];
  for (const entry of entries) if (erasedAt(entry) <= now) await remove(entry.id);
  return entries.filter((entry) => erasedAt(entry) > now);
}

function toShare(contents: Contents): Contents {
  const state = contents.state && withoutRunsOnOtherData(contents.state);
  if (!state || state === contents.state) return contents;
  const [files, kept] = [new Map(contents.files), modelFilesOf(state)];
  for (const name of modelFilesOf(contents.state ?? {})) if (!kept.includes(name)) files.delete(name);
  return { ...contents, state, files };
}

export async function exportContents(contents: Contents): Promise<void> {
  const { writeProjectFile } = await import('./project-file.js');
  download(contents.name + EXTENSION, await writeProjectFile(toShare(contents)));
}

export const exportProject = async (id: string): Promise<void> => exportContents(await readContents(id));

/** Always as a new project, so that it overwrites nothing. */
export async function importProject(file: File): Promise<{ kind: StoredKind; id: string }> {
  const { readProjectFile } = await import('./project-file.js');
  const contents = await readProjectFile(file);
  return { kind: contents.kind, id: await add({ ...contents, name: contents.name.slice(0, MAX_NAME_LENGTH) }) };
}

/** By its name or, since a download may be renamed, by its contents. */
export async function isProjectFile(file: File): Promise<boolean> {
  if (file.name.toLowerCase().endsWith(EXTENSION)) return true;
  if ((await file.slice(0, 2).text()) !== 'PK') return false;
  return (await import('./project-file.js')).hasManifest(file);
}
