// The data that a participant has picked: how it is stored, and how it is given to the library.

import { type Dataset, HomegradError } from 'homegrad';
import { readArrays } from 'homegrad/data';
import type { Invitation, SiteData, SiteOptions } from 'homegrad/federation';

import { messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { newId } from '../../storage/database.js';
import type { Reading } from '../sheets/state.js';
import type { SampleName, State } from './state.js';

export interface Picked {
  files: File[];
  read: Reading;
  sample?: SampleName;
  unitsChecked?: boolean;
}

const t = messages({
  en: { pick: 'pick data', confirm: 'confirm the units' },
  zh: { pick: '选择数据', confirm: '确认单位' },
});

const pathOf = (file: File): string => file.webkitRelativePath || file.name;

/** One write for any number of files. */
export async function storePicked(
  project: Project<State>,
  { files, read, sample, unitsChecked }: Picked,
): Promise<void> {
  const storedAs = `data-${newId()}`;
  await project.putFile(storedAs, new Blob(files));
  const listed = files.map((file) => ({ path: pathOf(file), size: file.size }));
  project.change(() => t.pick, { data: { storedAs, files: listed, read, sample, unitsChecked } });
}

export function confirmUnits(project: Project<State>): void {
  const { data } = project.state.peek();
  project.change(() => t.confirm, { data: data && { ...data, unitsChecked: true } });
}

export async function restorePicked(project: Project<State>): Promise<Picked | undefined> {
  const { data } = project.state.peek();
  const all = data && (await project.getFile(data.storedAs));
  if (!all) return undefined;
  let end = 0;
  const files = data.files.map(({ path, size }) => {
    const file = new File([all.slice(end, (end += size))], path.slice(path.lastIndexOf('/') + 1));
    return Object.defineProperty(file, 'webkitRelativePath', { value: path.includes('/') ? path : '' });
  });
  return { files, read: data.read, sample: data.sample, unitsChecked: data.unitsChecked };
}

/** A task with its own tensors takes the training arrays of NumPy files as they are. */
async function datasetOf(files: File[]): Promise<Dataset> {
  const named = Object.fromEntries(files.map((file) => [file.name.replace(/\.npy$/i, ''), file]));
  const { train } = await readArrays(files.length === 1 ? files[0] : named);
  if (!train?.y || Array.isArray(train.y.data)) {
    throw new HomegradError('invalidData', 'expected arrays of numbers named x and y');
  }
  return train as Dataset;
}

/** Picked files as the library takes them. */
export interface Source {
  data: SiteData;
  read: SiteOptions;
}

export async function sourceOf({ task }: Invitation, { files, read, unitsChecked }: Picked): Promise<Source> {
  const { kind } = task.data;
  if (kind === 'table') return { data: files[0], read: { ...read, unitsChecked } };
  return { data: kind === 'tensors' ? await datasetOf(files) : files, read: { unitsChecked } };
}
