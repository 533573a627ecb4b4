// Finds the images and labels among IDX files, by their names.

import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { at, Failure } from './failure.js';

export type Split = 'train' | 'test';

export interface IdxFiles {
  images: string;
  labels?: string;
}

/** As in train-images-idx3-ubyte, t10k-labels.idx1-ubyte.gz, emnist-digits-test-images-idx3-ubyte or images.idx. */
const IDX_NAME = /^(?!\.)(.*?)(image|label)s?(.*?)[-_.]?(?:idx\d?(?:[-_.][a-z]+\d*)?|ubyte)(\.gz)?$/i;
const NOT_DATA = /\.(zip|md5|sha\d+|txt|csv|json|part|crdownload|bak|tmp)$/i;
const SPLIT_NAMES: Record<Split, RegExp> = { train: /train/, test: /t10k|test/ };

interface Entry {
  path: string;
  role: string;
  /** The rest of the name, which the two files of a pair share. */
  set: string;
  gzipped: boolean;
}

function entryFor(path: string): Entry | undefined {
  const [, before = '', role, after = '', gz] = IDX_NAME.exec(basename(path)) ?? [];
  if (role === undefined || NOT_DATA.test(path)) return undefined;
  const set = `${before} ${after}`
    .toLowerCase()
    .replace(/[-_. ]+/g, ' ')
    .trim();
  return { path, role: role.toLowerCase(), set, gzipped: gz !== undefined };
}

/** A folder's IDX files, with an unpacked file ahead of its gzipped twin. */
async function entriesIn(folder: string): Promise<Entry[]> {
  const files = (await readdir(folder, { withFileTypes: true })).filter((file) => !file.isDirectory());
  return files
    .flatMap(({ name }) => entryFor(join(folder, name)) ?? [])
    .sort((a, b) => Number(a.gzipped) - Number(b.gzipped) || a.path.localeCompare(b.path));
}

function chooseImages(folder: string, entries: Entry[], split: Split): Entry {
  const images = entries.filter(({ role }) => role === 'image');
  const named = images.filter(({ set }) => SPLIT_NAMES[split].test(set));
  // A pair that names no split serves for both, but the training pair never stands in for the test pair.
  const unnamed = images.filter(({ set }) => !Object.values(SPLIT_NAMES).some((pattern) => pattern.test(set)));
  const candidates = named.length > 0 ? named : unnamed;
  const names = (list: Entry[]): string => list.map(({ path }) => basename(path)).join(', ');

  const [first] = candidates;
  if (!first) {
    const example = `${split === 'train' ? 'train' : 't10k'}-images-idx3-ubyte`;
    const found = images.length > 0 ? `only ${names(images)}` : 'no IDX images';
    throw new Failure(`${folder}: expected a file such as ${example} but found ${found}; give the images file itself`);
  }
  if (candidates.some(({ set }) => set !== first.set)) {
    throw new Failure(`${folder} holds several data sets (${names(candidates)}); give the images file that you want`);
  }
  return first;
}

/** For a folder, the pair of the given split. For a file of images, that file and the labels beside it. */
export function findIdxFiles(path: string, split: Split): Promise<IdxFiles> {
  return at(path, async () => {
    const isFolder = (await stat(path)).isDirectory();
    const given = isFolder ? undefined : entryFor(path);
    if (!isFolder && !given) return { images: path };
    if (given?.role === 'label') throw new Failure(`${path} holds labels; give the images file, or its folder`);

    const entries = await entriesIn(isFolder ? path : dirname(path));
    const images = given ?? chooseImages(path, entries, split);
    const labels = entries.find(({ role, set }) => role === 'label' && set === images.set);
    return { images: images.path, ...(labels && { labels: labels.path }) };
  });
}
