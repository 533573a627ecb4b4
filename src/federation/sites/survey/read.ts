// Reads a site's table or arrays through the registry, unless the site has read them itself.

import type { Arrays } from '../../../data/arrays/types.js';
import type { ReadTableOptions, Table } from '../../../data/columns/types.js';
import { isTable } from '../../../data/dataset.js';
import { kindNamed, type KindName } from '../../../data/registry.js';
import { HomegradError } from '../../../index.js';
import type { SiteData, SiteOptions } from '../types.js';

async function readKind<Data>(name: KindName, input: unknown, options: object): Promise<Data> {
  return (await (await kindNamed(name)).read(input, options)) as Data;
}

export function onlyTableIn(data: SiteData): object {
  const files = Symbol.iterator in Object(data) && !ArrayBuffer.isView(data) ? [...(data as Iterable<unknown>)] : [];
  if (!(files[0] instanceof Blob)) return data as object;
  if (files.length === 1) return files[0];
  throw new HomegradError('invalidData', `the task needs one table, but got ${files.length} files`);
}

export async function readSiteTable(data: SiteData, options: ReadTableOptions): Promise<Table> {
  return isTable(data) ? data : readKind('table', onlyTableIn(data), options);
}

export async function readSiteArrays(
  data: SiteData,
  { inputs, target, signal, onProgress }: SiteOptions,
): Promise<Arrays> {
  const isRead = Array.isArray((data as Partial<Arrays> | undefined)?.warnings) && !isTable(data);
  return isRead ? (data as unknown as Arrays) : readKind('arrays', data, { inputs, target, signal, onProgress });
}
