// Files whose kind of data is not known yet: one file, a zip, a list of files or a folder.

import { isFile, toBlob } from '../base/source.js';
import type { FileCollection, ListedFile } from './image/files.js';

/** What `sourceOf` gives. */
export interface DataSource {
  /** What it was made from. A path stays a path. */
  readonly given: FileCollection;
  /** The name of the one file, or else empty. */
  readonly name: string;
  /** The one file, which may be a zip. A folder or a list of several has none. */
  readonly file: Blob | undefined;
  /** Every file of the folder, the list or the file named `.zip`, at any depth. Any other file gives none. */
  list(): Promise<ListedFile[]>;
  /** The files at the top of the folder or the list, or for the path of a file, all those in its folder. */
  neighbours(): Promise<ListedFile[]>;
}

const node = (globalThis as { process?: Partial<NodeJS.Process> }).process;
const [fs, paths] = [node?.getBuiltinModule?.('node:fs'), node?.getBuiltinModule?.('node:path')];

/** In Node, the file at a path, if there is one. A plain file is read a piece at a time, and a pipe whole. */
export async function fileAt(path: string): Promise<Blob | undefined> {
  const found = await fs?.promises.stat(path).catch(() => undefined);
  if (!fs || !found || found.isDirectory()) return undefined;
  return found.isFile() ? fs.openAsBlob(path) : new Blob([await fs.promises.readFile(path)]);
}

async function filesIn(folder: string): Promise<ListedFile[]> {
  if (!fs || !paths) return [];
  const entries = await fs.promises.readdir(folder, { withFileTypes: true });
  return entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => ({ path: name, open: () => fs.openAsBlob(paths.join(folder, name)) }));
}

async function onlyFileOf(given: FileCollection): Promise<{ name: string; file: Blob | undefined }> {
  if (typeof given === 'string') return { name: paths?.basename(given) ?? '', file: await fileAt(given) };
  const items = Symbol.iterator in Object(given) && !isFile(given) ? [...(given as Iterable<object>)] : [given];
  const { name = '', data = items[0] } = (items[0] ?? {}) as { name?: string; data?: unknown };
  return { name, file: items.length === 1 && isFile(data) ? await toBlob(data, 'sourceOf') : undefined };
}

/**
 * Wraps files for `kindOfSource` and a kind's `open`. It reads none of them.
 *
 * @example
 * const kind = await kindOfSource(await sourceOf(input.files));
 */
export async function sourceOf(given: FileCollection): Promise<DataSource> {
  const { name, file } = await onlyFileOf(given);
  let listed: Promise<ListedFile[]> | undefined;
  const list = async (): Promise<ListedFile[]> => {
    if (file && !/\.zip$/i.test(name)) return [];
    return (listed ??= (await import('./image/files.js')).listFiles(file ?? given));
  };
  const neighbours = async (): Promise<ListedFile[]> => {
    if (typeof given === 'string' && paths) return filesIn(file ? paths.dirname(given) : given);
    return (await list()).filter(({ path }) => !path.includes('/'));
  };
  return { given, name: file ? name : '', file, list, neighbours };
}
