// Finds the images and labels among IDX files by their names, and reads them.

import { type Dataset, HomegradError, readIdx, type Tensor } from '../../index.js';
import type { ListedFile } from '../image/files.js';
import type { DataSource } from '../source.js';

type Part = 'train' | 'test';

/** A pair of IDX files, and their names. */
export type IdxData = Dataset & { files: string[] };

/** As in train-images-idx3-ubyte, t10k-labels.idx1-ubyte.gz, emnist-digits-test-images-idx3-ubyte or images.idx. */
const IDX_NAME = /^(?!\.)(.*?)(image|label)s?(.*?)[-_.]?(?:idx\d?(?:[-_.][a-z]+\d*)?|ubyte)(\.gz)?$/i;
const NOT_DATA = /\.(zip|md5|sha\d+|txt|csv|json|part|crdownload|bak|tmp)$/i;
const PART_NAMES: Record<Part, RegExp> = { train: /train/, test: /t10k|test/ };

interface Entry extends ListedFile {
  role: string;
  /** The rest of the name, which the two files of a pair share. */
  set: string;
}

const refusal = (message: string): HomegradError => new HomegradError('invalidData', message);

export const isIdxName = (name: string): boolean => IDX_NAME.test(name) && !NOT_DATA.test(name);

function entryFor(file: ListedFile): Entry {
  const [, before = '', role = '', after = ''] = IDX_NAME.exec(file.path) ?? [];
  const set = `${before} ${after}`.toLowerCase().replace(/[-_. ]+/g, ' ');
  return { ...file, role: role.toLowerCase(), set: set.trim() };
}

function chooseImages(entries: Entry[], part: Part): Entry {
  const images = entries.filter(({ role }) => role === 'image');
  const named = images.filter(({ set }) => PART_NAMES[part].test(set));
  // A pair that names no part serves for both, but the training pair never stands in for the test pair.
  const unnamed = images.filter(({ set }) => !Object.values(PART_NAMES).some((pattern) => pattern.test(set)));
  const candidates = named.length > 0 ? named : unnamed;
  const names = (list: Entry[]): string => list.map(({ path }) => path).join(', ');
  if (candidates.length === 0) {
    const example = `${part === 'train' ? 'train' : 't10k'}-images-idx3-ubyte`;
    const found = images.length > 0 ? `only ${names(images)}` : 'no IDX images';
    throw refusal(`expected a file such as ${example} but found ${found}; give the images file itself`);
  }
  if (candidates.every(({ set }) => set === candidates[0].set)) return candidates[0];
  throw refusal(`there are several data sets (${names(candidates)}); give the images file that you want`);
}

/** For a folder, the pair of the given part. For a file of images, that file and the labels beside it. */
async function findPair(source: DataSource, part: Part): Promise<{ images: ListedFile; labels?: ListedFile }> {
  const { name, file } = source;
  const given = file && entryFor({ path: name, open: async () => file });
  if (given && !isIdxName(name)) return { images: given };
  if (given?.role === 'label') throw refusal('the file holds labels; give the images file, or its folder');
  // An unpacked file sorts ahead of its gzipped twin.
  const files = (await source.neighbours()).filter(({ path }) => isIdxName(path));
  const entries = files.sort((a, b) => a.path.localeCompare(b.path)).map(entryFor);
  const images = given ?? chooseImages(entries, part);
  return { images, labels: entries.find(({ role, set }) => role === 'label' && set === images.set) };
}

/** An error has the file's `path`, as Node's own errors do. */
async function readTensor(file: ListedFile, { given, name }: DataSource): Promise<Tensor> {
  return readIdx(await file.open()).catch((cause: unknown) => {
    const folder = typeof given === 'string' ? given.slice(0, given.length - name.length) : '';
    throw Object.assign(cause as Error, { path: folder.replace(/[^/\\]$/, '$&/') + file.path });
  });
}

async function readImages(file: ListedFile, source: DataSource): Promise<Tensor> {
  const { shape, data } = await readTensor(file, source);
  // A model takes an Int32Array for token ids, whereas these are measurements.
  return { shape, data: data instanceof Int32Array ? new Float32Array(data) : data };
}

/** The examples to predict on, which need no labels. */
export const readExamples = async (source: DataSource): Promise<Tensor> =>
  readImages((await findPair(source, 'test')).images, source);

export async function readPair(source: DataSource, part: Part): Promise<IdxData> {
  const { images, labels } = await findPair(source, part);
  const x = await readImages(images, source);
  if (x.data.length === 0) throw refusal(`${images.path}: expected examples but its shape is [${x.shape.join(', ')}]`);
  if (!labels) {
    const cure = 'name the pair alike, as in train-images-idx3-ubyte and train-labels-idx1-ubyte';
    throw refusal(`found no labels for ${images.path}; ${cure}`);
  }
  const y = await readTensor(labels, source);
  if (x.shape[0] === y.shape[0]) return { x, y, files: [images.path, labels.path] };
  const problem = `${images.path} holds ${x.shape[0]} examples but ${labels.path} holds ${y.shape[0]} labels`;
  throw refusal(`${problem}; use a matching pair`);
}
