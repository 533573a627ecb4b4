// The data that a participant has picked: how it is stored, and how it is given to the library.

import { type Dataset, HomegradError } from 'homegrad';
import { readArrays } from 'homegrad/data';
import type { Invitation, Site, SiteOptions } from 'homegrad/federation';

import type { Project } from '../../app/project.js';
import { newId } from '../../storage/database.js';
import type { Reading } from '../sheets/state.js';
import type { SampleName, State } from './state.js';

export interface Picked {
  files: File[];
  read: Reading;
  sample?: SampleName;
}

const pathOf = (file: File): string => file.webkitRelativePath || file.name;

/** One write for any number of files. The earlier data goes only when the new is in. */
export async function storePicked(project: Project<State>, { files, read, sample }: Picked): Promise<void> {
  const storedAs = `data-${newId()}`;
  await project.putFile(storedAs, new Blob(files));
  const before = project.state.peek().data;
  const listed = files.map((file) => ({ path: pathOf(file), size: file.size }));
  project.update({ data: { storedAs, files: listed, read, sample } });
  if (before) await project.deleteFile(before.storedAs);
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
  return { files, read: data.read, sample: data.sample };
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

export async function preparePicked(
  invitation: Invitation,
  { files, read }: Picked,
  options: SiteOptions,
): Promise<Site> {
  const { kind } = invitation.task.data;
  if (kind === 'table') return invitation.prepare(files[0], { ...read, ...options });
  return invitation.prepare(kind === 'tensors' ? await datasetOf(files) : files, options);
}
