// Lists the photos in any input. core/data/photos/layout.h gives files their classes.

import type { ReplyOf } from '../../base/core/module.js';
import { checkOptions } from '../../base/options.js';
import { isFile } from '../../base/source.js';
import { HomegradError } from '../../index.js';
import { type FileCollection, type ListedFile, listFiles } from '../image/files.js';
import { coreFor, findLabelFiles, MAX_LABEL_BYTES } from '../image/label-files.js';
import { isImageSource, orReason } from '../image/read.js';
import type { ImageSource } from '../image/types.js';
import * as rules from '../option-rules.js';
import type { LabelledImage, ListedPhoto, ListPhotosOptions, PhotoInput, SkippedFile } from './types.js';

/** A photo that has not been read yet. */
export interface Entry extends ListedPhoto {
  open(): ImageSource | Promise<ImageSource>;
  /** Why it is not to be read. */
  reason?: string | undefined;
}

/** How labels are found. `known` are those of a set that is added to, or of a model. */
type Labelling = ListPhotosOptions & { known?: readonly string[] };

const NO_CLASS = 'it has no class; put it in a folder named after one, or give it a label';

/** macOS spells accents apart from their letters, and a name may end in a space that nobody sees. */
const tidy = (label: string): string => label.normalize().trim();

function directEntry({ image, label = '', group, name }: Partial<LabelledImage>, fallback: string): Entry {
  name ??= (image as Partial<File> | undefined)?.name ?? fallback;
  if (!isImageSource(image)) throw new HomegradError('invalidData', `${name}: its "image" is not a file or an image`);
  if (typeof label !== 'string')
    throw new HomegradError('invalidData', `${name}: its label must be a string, but is ${String(label)}`);
  return { name, label: tidy(label), group, open: () => image };
}

async function layOut(files: ListedFile[], labelling?: Labelling): Promise<ReplyOf<'images', 'layOutPhotos'>> {
  if (!labelling) {
    const reasons = (await coreFor('data', files)).call(
      'whyUnreadable',
      files.map(({ path }) => path),
    );
    return reasons.map((reason, file) => ({ file, label: '', reason }));
  }
  const [core, { known = [], target }] = [await coreFor('images', files), labelling];
  const { paths, labelFiles } = await findLabelFiles(core, files);
  const tables = [];
  for (const { file, format } of labelFiles.filter(({ format }) => /table/i.test(format))) {
    const cells = await orReason(async () => {
      const blob = await files[file].open();
      return blob.size > MAX_LABEL_BYTES ? [] : (await import('../table/read-text.js')).readCells(blob);
    });
    if (typeof cells !== 'string') tables.push({ file, cells, hasBoxes: format === 'boxTable' });
  }
  return core.call('layOutPhotos', { paths, labelFiles, tables, known, target });
}

/** Keeps the order of a list. With `labelling`, a photo needs a class. One with no name is numbered from `first`. */
export async function listEntries(input: PhotoInput, labelling?: Labelling, first = 1): Promise<Entry[]> {
  const isList = typeof input === 'object' && !isFile(input) && Symbol.iterator in Object(input);
  const items: (Entry | ListedFile)[] = [];
  for (const [i, item] of (isList ? [...(input as Iterable<unknown>)] : [input]).entries()) {
    const name = `photo ${first + i}`;
    const file = isFile(item) && !('name' in item) ? { name, data: item } : item;
    if ('image' in Object(item)) items.push(directEntry(item as LabelledImage, name));
    else if (isImageSource(item) && !isFile(item)) items.push(directEntry({ image: item }, name));
    else for (const listed of await listFiles((isList ? [file] : item) as FileCollection)) items.push(listed);
  }
  const files = items.filter((item) => 'path' in item);
  const laidOut = new Map<unknown, Entry>();
  for (const { file, label, ...rest } of files.length > 0 ? await layOut(files, labelling) : []) {
    laidOut.set(files[file], { ...rest, name: files[file].path, label: tidy(label), open: () => files[file].open() });
  }
  const entries = items.flatMap((item) => ('path' in item ? (laidOut.get(item) ?? []) : item));
  for (const entry of entries) if (labelling && !entry.label) entry.reason ??= NO_CLASS;
  return entries;
}

export const skippedOf = (entries: Entry[]): SkippedFile[] =>
  entries.flatMap(({ name, reason }) => (reason ? { name, reason } : []));

export async function listPhotos(input: PhotoInput, options: ListPhotosOptions = {}) {
  checkOptions('listPhotos', options, rules.listPhotosOptions);
  const entries = await listEntries(input, options);
  const photos = entries.flatMap(({ name, label, group, heldOut, reason }) =>
    reason ? [] : { name, label, group, heldOut },
  );
  return { photos, skipped: skippedOf(entries) };
}
