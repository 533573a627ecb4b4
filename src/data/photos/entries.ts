// Lists the photos in any input, and gives files the labels of their folders.

import { HomegradError } from '../../index.js';
import { type FileCollection, listFiles, looksLikeImage } from '../image/files.js';
import { isFile } from '../../base/source.js';
import { isImageSource } from '../image/read.js';
import type { ImageSource } from '../image/types.js';
import type { LabelledImage, PhotoInput, SkippedFile } from './types.js';

/** A photo that has not been read yet. */
export interface Entry {
  name: string;
  label?: string;
  group?: string;
  heldOut?: boolean;
  open(): ImageSource | Promise<ImageSource>;
}

export interface Listing {
  entries: Entry[];
  skipped: SkippedFile[];
}

const PART = /^(train(ing)?|val(id(ation)?)?|test(ing)?)$/i;
const OTHER_FILE = /\.[a-z][a-z\d]{1,4}$/i;

/** macOS spells accents apart from their letters, and a name may end in a space that nobody sees. */
const tidy = (label: string): string => label.normalize().trim();

const isLabelled = (item: unknown): item is LabelledImage => 'image' in Object(item);
const isDirect = (item: unknown): boolean => isLabelled(item) || (isImageSource(item) && !isFile(item));

/** Keeps the order of a list. An image with no name is numbered from `firstNumber`. */
export async function listEntries(input: PhotoInput, firstNumber = 1): Promise<Listing> {
  const isList = typeof input === 'object' && !isFile(input) && Symbol.iterator in Object(input);
  const items = isList ? [...(input as Iterable<unknown>)] : [input];
  const listing: Listing = { entries: [], skipped: [] };
  const files: Entry[] = [];
  for (const [i, item] of items.entries()) {
    const name = `photo ${firstNumber + i}`;
    if (isDirect(item)) {
      listing.entries.push(directEntry(isLabelled(item) ? item : { image: item as ImageSource }, name));
      continue;
    }
    const file = isFile(item) && !('name' in item) ? { name, data: item } : item;
    for (const listed of await listFiles((isList ? [file] : item) as FileCollection)) {
      const entry = { name: listed.path, open: () => listed.open() };
      const isOther = OTHER_FILE.test(entry.name) && !looksLikeImage(entry.name);
      if (isOther) listing.skipped.push({ name: entry.name, reason: 'the name is not that of an image' });
      else [files, listing.entries].forEach((list) => list.push(entry));
    }
  }
  labelByFolder(files);
  return listing;
}

function directEntry({ image, label, group, name }: Partial<LabelledImage>, fallback: string): Entry {
  name ??= (image as Partial<File> | undefined)?.name ?? fallback;
  if (!isImageSource(image)) throw new HomegradError('invalidData', `${name}: its "image" is not a file or an image`);
  if (label !== undefined && typeof label !== 'string') {
    throw new HomegradError('invalidData', `${name}: its label must be a string, but is ${String(label)}`);
  }
  return { name, label: label && tidy(label), ...(group !== undefined && { group }), open: () => image };
}

/** The class is the first folder in which the paths differ, after any level of `train` and `test`. */
function labelByFolder(files: Entry[]): void {
  const paths = files.map(({ name }) => name.split('/').slice(0, -1));
  if (paths.length === 0) return;
  let depth = 0;
  while (depth < paths[0].length && paths.every((path) => path[depth] === paths[0][depth])) depth++;
  // All in one folder, which is then their class.
  if (paths.every((path) => path.length === depth)) depth = Math.max(depth - 1, 0);
  const isInPart = (path: string[]): boolean => PART.test(path.at(depth) ?? '');
  const isHeld = (path: string[]): boolean => !/^train/i.test(path[depth]);
  const inParts = paths.filter((path) => isInPart(path) && path.length > depth + 1);
  // Among other classes, a folder `train` with none for testing holds trains.
  const hasParts =
    inParts.length > 0 &&
    (paths.every((path) => isInPart(path) || path.length === depth) || new Set(inParts.map(isHeld)).size === 2);
  for (const [i, path] of paths.entries()) {
    const isPart = hasParts && isInPart(path);
    files[i].label = tidy(path.at(isPart ? depth + 1 : depth) ?? '');
    if (isPart) files[i].heldOut = isHeld(path);
  }
}

/** Moves to `skipped` the entries for which there is a reason. */
export function without({ entries, skipped }: Listing, reasonFor: (entry: Entry) => string | undefined): Listing {
  const more = entries.flatMap((entry) => {
    const reason = reasonFor(entry);
    return reason ? [{ name: entry.name, reason }] : [];
  });
  return { entries: entries.filter((entry) => !reasonFor(entry)), skipped: [...skipped, ...more] };
}

export function unlabelled({ label }: Entry): string | undefined {
  return label ? undefined : 'it has no class; put it in a folder named after one, or give it a label';
}
