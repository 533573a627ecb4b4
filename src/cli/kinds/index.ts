// The kinds of data, and which one a path or a model is. IDX files are what is left when none claims a path.

import { stat } from 'node:fs/promises';
import type { Model } from '../../index.js';
import type { Flag } from '../command.js';
import { at, usageError } from '../failure.js';
import { arrays } from './arrays.js';
import { keypoints } from './keypoints.js';
import type { Flags, DataKind } from './kind.js';
import { photos } from './photos.js';
import { series } from './series.js';
import { table } from './table.js';

/** The more particular comes first: keypoints, photos, arrays, series, table. */
const KINDS: readonly DataKind[] = [keypoints, photos, arrays, series, table];

/** For a command's help. */
export const KIND_LIST = KINDS.map(({ summary }) => `  - ${summary}`).join('\n');

function flagsOf(kinds: readonly DataKind[], ...parts: (keyof DataKind['flags'])[]): Record<string, Flag<unknown>> {
  return Object.fromEntries(kinds.flatMap(({ flags }) => parts.flatMap((part) => Object.entries(flags[part] ?? {}))));
}

export const readFlags = flagsOf(KINDS, 'read');
export const trainFlags = flagsOf(KINDS, 'train', 'read');

/** A flag that this kind would ignore is a mistake. */
function checked(kind: DataKind | undefined, flags: Flags): DataKind | undefined {
  const own = flagsOf(kind ? [kind] : [], 'train', 'read');
  for (const [name, { fallback }] of Object.entries(trainFlags)) {
    if (name in own || !(name in flags) || flags[name] === fallback) continue;
    throw usageError(`--${name} does not apply to ${kind?.summary ?? 'IDX files'}`);
  }
  return kind;
}

export async function kindOfPath(path: string, flags: Flags): Promise<DataKind | undefined> {
  const isFolder = (await at(path, () => stat(path))).isDirectory();
  for (const kind of KINDS) {
    if (await at(path, async () => kind.claims(path, isFolder, flags))) return checked(kind, flags);
  }
  return checked(undefined, flags);
}

export function kindOfModel({ preprocessing }: Model, flags: Flags): DataKind | undefined {
  return checked(
    KINDS.find(({ name }) => name === preprocessing?.kind),
    flags,
  );
}
