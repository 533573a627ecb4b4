// Lists the files of a folder, a zip or a choice that the user made, without reading them.

import { HomegradError } from '../../index.js';
import { type FileSource, isFile, isZip, toBlob } from '../../base/source.js';
import { tagOf } from '../../base/values.js';

/** A file's contents under its path, such as `cats/1.jpg`. */
export interface NamedFile {
  name: string;
  data: FileSource;
}

/** A zip, a list of files, a folder from `showDirectoryPicker`, or in Node the path of a folder or a file. */
export type FileCollection = FileSource | Iterable<FileItem> | FileSystemDirectoryHandle | string;
type FileItem = FileSource | NamedFile | ListedFile;

/** A file that is opened only if it is needed. */
export interface ListedFile {
  /** With forward slashes. */
  path: string;
  open(): Promise<Blob>;
}

const ZIP_LIMITS = { maxBytes: 2 ** 35 };
const MAX_ENTRY_BYTES = 2 ** 28;
const MAX_EAGER_BYTES = 2 ** 24;
const MAX_FILES = 200_000;
const HIDDEN = /(^|\/)(\.[^./]|__MACOSX(\/|$)|(Thumbs\.db|desktop\.ini)$)/i;

export const byPath = new Intl.Collator('en', { numeric: true }).compare;

/** Hidden files are left out. A folder's paths start inside it, and so do those of a zip that is not in a list. */
export async function listFiles(input: FileCollection): Promise<ListedFile[]> {
  const files = (await listAll(input)).filter(({ path }) => !HIDDEN.test(path));
  checkCount(files);
  return files;
}

function checkCount(files: ListedFile[]): void {
  if (files.length > MAX_FILES)
    throw new HomegradError('tooLarge', `there are over ${MAX_FILES} files; use a part of them`);
}

const sorted = (files: ListedFile[]): ListedFile[] => files.sort((a, b) => byPath(a.path, b.path));

async function listAll(input: FileCollection): Promise<ListedFile[]> {
  if (typeof input === 'string') return listPath(input);
  if (isFile(input)) return listOne(input, 'file', false);
  if (tagOf(input) === 'FileSystemDirectoryHandle') {
    return sorted(await listHandle(input as FileSystemDirectoryHandle, '', []));
  }
  if (!(Symbol.iterator in Object(input))) {
    throw new HomegradError('invalidData', "expected a list of files, a zip or a folder; in Node, a folder's path");
  }
  const files: ListedFile[][] = [];
  for (const item of input as Iterable<FileItem>) files.push(await listOne(item, `file ${files.length + 1}`, true));
  return files.flat();
}

/** A zip in a list stands for a folder of its own name. */
async function listOne(item: FileItem, fallback: string, inList: boolean): Promise<ListedFile[]> {
  const named = item as Partial<File & NamedFile & ListedFile> | undefined;
  if (typeof named?.path === 'string' && typeof named.open === 'function') return [item as ListedFile];
  const path = (named?.webkitRelativePath || named?.name || fallback).replaceAll('\\', '/');
  const data = isFile(item) ? item : (named?.data as FileSource);
  if (!isFile(data))
    throw new HomegradError('invalidData', `${path} is not a file; give a File, bytes or { name, data }`);
  const open = (): Promise<Blob> => toBlob(data, path);
  if (/\.(?!zip$)\w+$/i.test(path)) return [{ path, open }];
  if (!(await isZip(await open()))) return [{ path, open }];

  const { openZip } = await import('../zip.js');
  const folder = inList ? `${path.replace(/\.zip$/i, '')}/` : '';
  const entries = await openZip(await open(), ZIP_LIMITS).catch((cause: unknown) => {
    if (!inList || !(cause instanceof HomegradError)) throw cause;
    throw new HomegradError(cause.code, `${path} cannot be unzipped: ${cause.message}`, { cause });
  });
  return sorted(
    entries.map((entry) => ({
      path: folder + entry.name,
      async open() {
        if (entry.size <= MAX_ENTRY_BYTES) return new Blob([await entry.bytes()]);
        throw new HomegradError('tooLarge', 'the file inflates past the limit of 256 MiB');
      },
    })),
  );
}

async function listHandle(
  folder: FileSystemDirectoryHandle,
  prefix: string,
  files: ListedFile[],
): Promise<ListedFile[]> {
  for await (const entry of folder.values()) {
    const path = prefix + entry.name;
    if (HIDDEN.test(path)) continue;
    if (entry.kind === 'directory') await listHandle(entry, `${path}/`, files);
    else files.push({ path, open: () => entry.getFile().catch(unreadable('the file')) });
    checkCount(files);
  }
  return files;
}

const unreadable =
  (what: string) =>
  (cause: unknown): never => {
    throw new HomegradError('invalidFile', `${what} cannot be read (${(cause as Error).message})`, { cause });
  };

async function listPath(root: string): Promise<ListedFile[]> {
  const node = (globalThis as { process?: Partial<NodeJS.Process> }).process;
  const [fs, paths] = [node?.getBuiltinModule?.('node:fs'), node?.getBuiltinModule?.('node:path')];
  if (!fs || !paths) throw new HomegradError('invalidData', 'a path works only in Node; pass the files themselves');
  const open = async (path: string): Promise<Blob> => {
    // Opening a pipe or a device would wait for ever.
    const stats = await fs.promises.stat(path);
    if (!stats.isFile()) throw new Error('it is not a plain file');
    // A Blob of a file is read in small pieces, which takes several times as long.
    return stats.size > MAX_EAGER_BYTES ? fs.openAsBlob(path) : new Blob([await fs.promises.readFile(path)]);
  };
  if (!(await fs.promises.stat(root).catch(unreadable(root))).isDirectory()) {
    return listOne({ name: paths.basename(root), data: await open(root).catch(unreadable(root)) }, root, false);
  }

  const files: ListedFile[] = [];
  const walk = async (prefix: string, above: string[]): Promise<void> => {
    const folder = await fs.promises.realpath(paths.join(root, prefix));
    if (above.includes(folder)) return;
    for (const entry of await fs.promises.readdir(folder, { withFileTypes: true }).catch(unreadable(folder))) {
      const [path, full] = [prefix + entry.name, paths.join(folder, entry.name)];
      if (HIDDEN.test(path)) continue;
      const target = entry.isSymbolicLink() ? await fs.promises.stat(full).catch(() => entry) : entry;
      if (target.isDirectory()) await walk(`${path}/`, [...above, folder]);
      else files.push({ path, open: () => open(full).catch(unreadable('the file')) });
      checkCount(files);
    }
  };
  await walk('', []);
  return sorted(files);
}
