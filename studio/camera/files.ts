// The files that a user gave, with zips opened, and the zips that go back.

import { HomegradError } from 'homegrad';
import { listFiles as listAll } from 'homegrad/data';

export interface Listed {
  /** With forward slashes. */
  path: string;
  open: () => Promise<Blob>;
}

export interface Skipped {
  name: string;
  reason: string;
}

export const ACCEPTED = 'image/*,.zip';

const AT_ONCE = 12;
const IN_THIS_THREAD = { useWebWorkers: false };

const zipLibrary = () => import('@zip.js/zip.js/lib/zip-core-custom.js');
const byPath = new Intl.Collator('en', { numeric: true }).compare;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** What to call some files: the first folders, zips or files among them. */
export function sourceOf(files: readonly File[]): string {
  const names = [...new Set(files.map((file) => (file.webkitRelativePath || file.name).split('/')[0]))];
  return names.slice(0, 2).join(', ') + (names.length > 2 ? ', …' : '');
}

/** A zip stands for a folder of its own name. Hidden files are left out. */
export async function listFiles(files: readonly File[]): Promise<Listed[]> {
  const listed = await listAll(files);
  if (listed.length === 0) throw new HomegradError('invalidData', 'there is no picture among these files');
  return listed.sort((a, b) => byPath(a.path, b.path));
}

/**
 * Gives each file's result to `use`, in order, and then the files that turned out to be no usable picture. Several are
 * `read` at once, since each waits for the browser at every turn. Those that have begun are used even after an abort.
 */
export async function eachPicture<Item extends { path: string }, Result>(
  items: readonly Item[],
  { signal, onProgress }: { signal: AbortSignal; onProgress: (progress: { done: number; total: number }) => void },
  read: (item: Item) => Promise<Result>,
  use: (result: Result, item: Item) => unknown,
): Promise<Skipped[]> {
  const [skipped, begun]: [Skipped[], Promise<Result>[]] = [[], []];
  try {
    for (const [done, item] of items.entries()) {
      for (const next of signal.aborted ? [] : items.slice(done + begun.length, done + AT_ONCE)) {
        begun.push(read(next));
        // Its failure is thrown in its turn.
        begun.at(-1)?.catch(() => undefined);
      }
      onProgress({ done, total: items.length });
      const reading = begun.shift();
      if (!reading) break;
      await reading
        .then((result) => use(result, item))
        .catch((error: unknown) => {
          if (!(error instanceof HomegradError && ['invalidFile', 'invalidData', 'tooLarge'].includes(error.code))) {
            throw error;
          }
          skipped.push({ name: item.path, reason: error.message });
        });
    }
  } finally {
    await Promise.allSettled(begun);
  }
  signal.throwIfAborted();
  return skipped;
}

/** One part of a path that every file system takes, and that cannot climb out of its folder. */
export function safeName(name: string): string {
  const plain = name.replace(/[\p{Cc}<>:"/\\|?*]|^\.|[. ]$/gu, '_') || '_';
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(plain) ? `_${plain}` : plain;
}

/** Pictures are compressed already, so they are only stored. Files of one path are numbered. */
export async function writeZip(files: readonly Listed[], work: Parameters<typeof eachPicture>[1]): Promise<Blob> {
  const { BlobReader, BlobWriter, ZipWriter } = await zipLibrary();
  const writer = new ZipWriter(new BlobWriter('application/zip'), { ...IN_THIS_THREAD, level: 0 });
  const taken = new Set<string>();
  for (const [done, file] of files.entries()) {
    work.signal.throwIfAborted();
    work.onProgress({ done, total: files.length });
    let { path } = file;
    for (let n = 2; taken.has(path.toLowerCase()); n++) path = file.path.replace(/(\.\w+)?$/, ` (${n})$1`);
    taken.add(path.toLowerCase());
    await writer.add(path, new BlobReader(await file.open()));
  }
  return writer.close();
}
