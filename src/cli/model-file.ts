// Reads and writes model files. A write is atomic: the path holds the old model or the new one, never a part.

import { randomUUID } from 'node:crypto';
import { access, constants, open, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { loadModel, type Model, type ModelOptions } from '../index.js';
import { at, Failure } from './failure.js';

export async function withModelFile(
  path: string,
  options: ModelOptions,
  use: (model: Model) => Promise<void>,
): Promise<void> {
  const model = await at(path, async () => {
    if ((await stat(path)).isDirectory()) throw new Failure(`${path} is a folder; give the model file before the data`);
    return loadModel(await readFile(path), options);
  });
  try {
    await use(model);
  } finally {
    await model.dispose();
  }
}

/** Checks now that `path` can be written, so that no training is lost to a typo, and gives the function that does it. */
export async function prepareModelFile(
  path: string,
  inputs: string[],
  { flag, example } = { flag: '--out', example: 'model.safetensors' },
): Promise<(bytes: Uint8Array) => Promise<void>> {
  const place = `cannot write ${path}`;
  // Write through a symbolic link, not over it.
  const target = await realpath(path).catch(() => path);
  const existing = await at(place, () => stat(target).catch(undefinedIfMissing));
  if (path.endsWith(sep) || (existing && !existing.isFile())) {
    throw new Failure(`${place}: it is not a regular file; give ${flag} a file name such as ${example}`);
  }
  for (const input of inputs) {
    if (target === (await realpath(input).catch(() => undefined))) {
      throw new Failure(`${place}: it is one of the inputs; give ${flag} another name`);
    }
  }

  const temporary = join(dirname(target), `.homegrad-${randomUUID()}.tmp`);
  const write = async (bytes: Uint8Array, then?: () => Promise<void>): Promise<void> => {
    const file = await open(temporary, 'wx', existing?.mode);
    try {
      await file
        .writeFile(bytes)
        .then(() => file.sync())
        .finally(() => file.close());
      await then?.();
    } finally {
      await rm(temporary, { force: true });
    }
  };

  if (existing) await at(place, () => access(target, constants.W_OK));
  await at(place, () => write(new Uint8Array(1)));
  return (bytes) => at(place, () => write(bytes, () => rename(temporary, target)));
}

function undefinedIfMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}
