// Shows the core a little of each file that may hold labels for the images beside it.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule, CoreName, ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { bytesOf } from '../../base/source.js';
import { type FileCollection, type ListedFile, listFiles } from './files.js';
import { orReason } from './read.js';

export const MAX_LABEL_BYTES = 2 ** 25;
/** From each end of a file. */
const SAMPLE_BYTES = 2 ** 16;

/** A long list would swell the shared instance for good. */
export const coreFor = <Name extends CoreName>(name: Name, files: readonly unknown[]): Promise<CoreModule<Name>> =>
  (files.length > 100 ? loadCore : sharedCore)(name);

/** With `chosen`, it is that file alone, and it holds points. */
export async function findLabelFiles(
  core: CoreModule<'images'>,
  files: readonly ListedFile[],
  chosen?: string,
): Promise<{ paths: string[]; labelFiles: ReplyOf<'images', 'findLabelFiles'> }> {
  const [paths, samples] = [files.map(({ path }) => path), []] as [string[], { file: number; bytes: Uint8Array }[]];
  for (const file of core.call('filesToSample', { paths, chosen })) {
    const bytes = await orReason(async () => {
      const blob = await files[file].open();
      return bytesOf(
        blob.size > 2 * SAMPLE_BYTES ? new Blob([blob.slice(0, SAMPLE_BYTES), blob.slice(-SAMPLE_BYTES)]) : blob,
      );
    });
    samples.push({ file, bytes: typeof bytes === 'string' ? new Uint8Array() : bytes });
  }
  return { paths, labelFiles: core.call('findLabelFiles', { paths, chosen, samples }) };
}

export async function findAnnotations(input: FileCollection): Promise<string[]> {
  const { paths, labelFiles } = await findLabelFiles(await loadCore('images'), await listFiles(input));
  return labelFiles.filter(({ holdsPoints }) => holdsPoints).map(({ file }) => paths[file]);
}
