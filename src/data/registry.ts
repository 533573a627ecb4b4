// The kinds of data. A new one is a folder with a `kind.ts`, and a line here.

import { HomegradError } from '../index.js';
import type { KindDef, KindOptions } from './kind.js';
import type { DataSource } from './source.js';

/** In the order in which they are asked to claim files: the more particular first. */
const KINDS = {
  anomalies: () => import('./anomalies/kind.js'),
  keypoints: () => import('./keypoints/kind.js'),
  photos: () => import('./photos/kind.js'),
  arrays: () => import('./arrays/kind.js'),
  idx: () => import('./idx/kind.js'),
  series: () => import('./series/kind.js'),
  table: () => import('./table/kind.js'),
};

export type KindName = keyof typeof KINDS;
/** The exact type of each row. */
export type KindDefs = { [Name in KindName]: Awaited<ReturnType<(typeof KINDS)[Name]>>['kind'] };
/** A row of the registry. */
export type NamedKind = KindDef & { name: KindName };

export const KIND_NAMES = Object.keys(KINDS) as KindName[];

export const isKindName = (name: unknown): name is KindName => typeof name === 'string' && Object.hasOwn(KINDS, name);

/** One kind of data, by the name that a problem's `kind` and a model's `preprocessing.kind` hold. It loads no other. */
export async function kindNamed(name: KindName): Promise<NamedKind> {
  if (isKindName(name)) return { ...(await KINDS[name]()).kind, name };
  const message = `there is no kind of data ${JSON.stringify(name)}; use one of ${KIND_NAMES.join(', ')}`;
  throw new HomegradError('invalidOption', message);
}

/** Every kind of data. */
export const allKinds = (): Promise<NamedKind[]> => Promise.all(KIND_NAMES.map(kindNamed));

/** The kind of data in some files. Options such as `horizon` tell a series from a table. */
export async function kindOfSource(source: DataSource, options: KindOptions = {}): Promise<NamedKind> {
  for (const name of KIND_NAMES) {
    const kind = await kindNamed(name);
    if (await kind.claims(source, options)) return kind;
  }
  const kinds = (await allKinds()).map(({ summary }) => summary).join('; ');
  throw new HomegradError('invalidData', `found no data among the files; give one of these: ${kinds}`);
}
