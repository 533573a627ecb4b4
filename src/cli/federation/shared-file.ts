// The file of a participant's shared model. Each round's goes beside it, so that even a kill leaves the latest.

import { rm } from 'node:fs/promises';
import { extname } from 'node:path';
import type { SharedModelFile } from '../../federation/index.js';
import { prepareModelFile } from '../model-file.js';
import { writeAtomically } from '../output-file.js';

export interface SharedFile {
  /** Resolves once the model is on the disk. */
  keep: (model: SharedModelFile) => Promise<void>;
  /** Saves the latest model if no final one came, and gives the path. With no trained model there is none. */
  close(): Promise<string | undefined>;
}

/** Checks now that `out` can be written. The result takes a word that no other participant in this folder has. */
export async function prepareSharedFile(out: string, data: string): Promise<(word: string) => SharedFile> {
  const save = await prepareModelFile(out, [data]);
  const extension = extname(out);
  return (word) => {
    const interim = `${out.slice(0, out.length - extension.length)}.latest-${word}${extension}`;
    let [latest, saved]: [Uint8Array?, string?] = [];
    return {
      async keep({ file, final }) {
        latest = final ? undefined : file;
        if (final) saved = await save(file);
        else await writeAtomically(interim, file);
      },
      async close() {
        if (latest) saved = await save(latest, 'interrupted');
        if (saved) await rm(interim, { force: true });
        return saved;
      },
    };
  };
}
