// Every file that a command writes for its user. It is checked before the work starts, replaces only a file of its own
// format, and appears whole or not at all.

import { randomUUID } from 'node:crypto';
import { access, constants, lstat, mkdtemp, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join, sep } from 'node:path';
import { unlessMissing } from '../storage/failure.js';
import { at, Failure } from './failure.js';
import { note } from './terminal.js';

export interface Format {
  /** As in "a homegrad model". */
  name: string;
  /** A file name to suggest. */
  example: string;
  /** Whether the file at `path` is of this format. */
  holds(path: string): Promise<boolean>;
}

/** How the work that made a file ended. */
export type Ending = 'finished' | 'interrupted' | 'failed';

/**
 * Writes the file, and gives the path that it took. Only finished work replaces a file, and failed work never takes the
 * name: those go beside it, as in `model.interrupted.safetensors`.
 */
export type Save = (bytes: Uint8Array, ending?: Ending) => Promise<string>;

/** Checks now that `path` can be written, so that no work is lost to a typo, and gives the function that does it. */
export async function prepareOutputFile(path: string, inputs: string[], flag: string, format: Format): Promise<Save> {
  const place = `cannot write ${path}`;
  // Write through a symbolic link, not over it.
  const target = await realpath(path).catch(() => path);
  const sources = await Promise.all(inputs.map((input) => realpath(input).catch(() => undefined)));

  /** Why the path may not be written. The answer may change while the work runs. */
  const obstacle = async (): Promise<string | undefined> => {
    const existing = await stat(target).catch(unlessMissing);
    if (path.endsWith(sep) || (existing && !existing.isFile())) {
      return `it is not a regular file; give ${flag} a file name such as ${format.example}`;
    }
    if (!existing) return undefined;
    const isInput = `it is one of the inputs; give ${flag} another name`;
    if (sources.includes(target)) return isInput;
    if (existing.size === 0 || (await format.holds(target))) return undefined;
    if (sources.some((source) => source && target.startsWith(source + sep))) return isInput;
    return `it exists, and is not ${format.name}; give ${flag} another name, or remove the file`;
  };

  await at(place, async () => {
    const problem = await obstacle();
    if (problem) throw new Failure(`${place}: ${problem}`);
    await access(target, constants.W_OK).catch(unlessMissing);
    await withDraft(target, new Uint8Array(1), () => Promise.resolve());
  });

  const write: Save = async (bytes, ending = 'finished') => {
    const isTaken = (await obstacle()) !== undefined;
    const isEmpty = !(await stat(target).catch(unlessMissing))?.size;
    if (!isTaken && (ending === 'finished' || (ending === 'interrupted' && isEmpty))) {
      await writeAtomically(target, bytes);
      return path;
    }
    const other = await freeNameBeside(path, ending);
    await writeAtomically(other, bytes);
    if (!isEmpty) note(`${path} stays as it was, and the ${ending} run is in ${other}`);
    return other;
  };

  return (bytes, ending) =>
    at(place, () => write(bytes, ending)).catch(async (error: unknown) => {
      if (!(error instanceof Failure)) throw error;
      const rescued = await rescue(basename(path), bytes).catch(() => undefined);
      throw rescued ? new Failure(`${error.message}. It was saved as ${rescued} instead; move it from there`) : error;
    });
}

/** The path holds the old bytes or the new ones, never a part. With no `mode`, a file keeps the one that it has. */
export async function writeAtomically(path: string, bytes: Uint8Array | string, mode?: number): Promise<void> {
  const kept = mode ?? (await stat(path).catch(unlessMissing))?.mode;
  await withDraft(path, bytes, (draft) => rename(draft, path), kept);
}

/** Up to `length` bytes of a file, from `position`. */
export async function readPart(path: string, position: number, length: number): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

async function withDraft(
  path: string,
  bytes: Uint8Array | string,
  use: (draft: string) => Promise<void>,
  mode?: number,
): Promise<void> {
  const draft = join(dirname(path), `.homegrad-${randomUUID()}.tmp`);
  const file = await open(draft, 'wx', mode);
  try {
    await file
      .writeFile(bytes)
      .then(() => file.sync())
      .finally(() => file.close());
    await use(draft);
  } finally {
    await rm(draft, { force: true });
  }
}

async function freeNameBeside(path: string, word: string): Promise<string> {
  const extension = extname(path);
  const stem = path.slice(0, path.length - extension.length);
  for (let number = 1; ; number++) {
    const name = `${stem}.${word}${number > 1 ? `-${number}` : ''}${extension}`;
    if (!(await lstat(name).catch(unlessMissing))) return name;
  }
}

/** For a disk that filled, or a folder that went, during the work. Only this user can open the new folder. */
async function rescue(name: string, bytes: Uint8Array): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), 'homegrad-')), name);
  await writeAtomically(path, bytes);
  return path;
}
