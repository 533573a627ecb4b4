// Finds the file of points among a folder's files, and the image that each of its entries names.

import { HomegradError } from '../../index.js';
import { type FileCollection, type ListedFile, listFiles, looksLikeImage } from '../image/files.js';
import { bytesOf } from '../../base/source.js';

/** How much of a file's start is searched for a table's header, and of either end for COCO's keys. */
const SNIFFED_BYTES = 2 ** 16;

async function holdsPoints(file: ListedFile): Promise<boolean> {
  if (!/\.(json|csv|tsv)$/i.test(file.path)) return false;
  const blob = await file.open();
  const ends = await bytesOf(new Blob([blob.slice(0, SNIFFED_BYTES), blob.slice(-SNIFFED_BYTES)]));
  // Without its zeros, UTF-16 reads as ASCII.
  const text = new TextDecoder().decode(ends).replaceAll('\0', '');
  if (/\.json$/i.test(file.path)) return text.includes('"keypoints"');
  const names = (line: string, axis: string): boolean =>
    new RegExp(`(^|[^a-z])${axis}([^a-z]|$)`, 'i').test(line) || new RegExp(`[a-z]${axis.toUpperCase()}\\b`).test(line);
  return text
    .split(/[\r\n]+/, 20)
    .some((line) => names(line, 'x') && names(line, 'y') && !/\.(png|jpe?g|webp)/i.test(line));
}

async function filesOfPoints(files: readonly ListedFile[]): Promise<ListedFile[]> {
  const found: ListedFile[] = [];
  for (const file of files) if (await holdsPoints(file)) found.push(file);
  return found;
}

/** The paths of the files that seem to hold points for the images beside them. */
export async function findAnnotations(input: FileCollection): Promise<string[]> {
  const files = await listFiles(input);
  if (!files.some(({ path }) => looksLikeImage(path))) return [];
  return (await filesOfPoints(files)).map(({ path }) => path);
}

const fold = (path: string): string => path.normalize('NFC').toLowerCase().replaceAll('\\', '/');

/** Every way to end a path, longest first: `a/b.png`, then `b.png`. */
const endings = (path: string): string[] =>
  fold(path)
    .split('/')
    .map((_, i, parts) => parts.slice(i).join('/'));

export async function chooseAnnotations(files: readonly ListedFile[], path: string | undefined): Promise<ListedFile> {
  const exact = files.filter((file) => file.path === path);
  const named = exact.length > 0 ? exact : files.filter((file) => path && endings(file.path).includes(fold(path)));
  const found = path === undefined ? await filesOfPoints(files) : named;
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    const paths = found.slice(0, 5).map((file) => file.path);
    const message = `several files hold points (${paths.join(', ')}); choose one with the option annotations`;
    throw new HomegradError('invalidData', message);
  }
  if (path !== undefined) throw new HomegradError('invalidOption', `annotations: there is no file "${path}"`);
  const expected = 'a COCO keypoints JSON, or a CSV with the columns image, joint, x and y';
  throw new HomegradError('invalidData', `no file of points is among the images; add ${expected}`);
}

/**
 * Looks images up by the names that the file at `from` gives them, which may come from another machine. The files that
 * share the longest ending with a name are its matches, whatever the letter case or a missing extension.
 */
export function imageFinder(files: readonly ListedFile[], from: string): (name: string) => ListedFile[] {
  const folder = from.slice(0, from.lastIndexOf('/') + 1);
  const byEnding = new Map<string, ListedFile[]>();
  for (const file of files.filter(({ path }) => looksLikeImage(path))) {
    for (const ending of [...endings(file.path), ...endings(file.path.replace(/\.\w+$/, ''))]) {
      const matches = byEnding.get(ending) ?? [];
      matches.push(file);
      byEnding.set(ending, matches);
    }
  }
  return (name) => {
    const matches =
      endings(name)
        .map((ending) => byEnding.get(ending))
        .find(Boolean) ?? [];
    const beside = matches.filter(({ path }) => path === folder + name);
    const below = matches.filter(({ path }) => path.startsWith(folder));
    return [beside, below].find(({ length }) => length > 0) ?? matches;
  };
}
