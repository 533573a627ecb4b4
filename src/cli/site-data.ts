// A path as a federation's site takes it.

import { stat } from 'node:fs/promises';
import type { SiteData, SiteOptions, TaskData } from '../federation/sites/types.js';
import type { Flag } from './command.js';
import { loadDataset } from './data.js';
import { at, usageError } from './failure.js';
import { optional, textFlag } from './flags.js';
import { arrays, openArrays } from './kinds/arrays.js';
import type { Flags } from './kinds/kind.js';
import { backboneFor } from './kinds/photos.js';
import { ignoreFlag } from './kinds/shared-flags.js';
import { openTableFile, tableFlags, tableOptions } from './table-input.js';

const UNITS_FLAGS: Record<string, Flag<unknown>> = {
  'units-checked': {
    help: "your numbers are in the federation's units, however unlike the others' they look",
    fallback: false,
  },
};

const FLAGS: Record<TaskData['kind'], Record<string, Flag<unknown>>> = {
  table: {
    ...tableFlags,
    ...UNITS_FLAGS,
    ignore: { ...ignoreFlag, help: 'columns of your own to keep out, with commas between them' },
  },
  arrays: { ...arrays.flags.read, ...UNITS_FLAGS },
  photos: { backbone: optional(textFlag('FILE', "the task's backbone, in place of a download", '')) },
  tensors: {},
};

export const siteFlags: Record<string, Flag<unknown>> = { ...FLAGS.table, ...FLAGS.arrays, ...FLAGS.photos };

export async function siteDataAt(
  path: string,
  { kind }: TaskData,
  flags: Flags,
): Promise<{ data: SiteData; options: SiteOptions }> {
  for (const [name, { fallback }] of Object.entries(siteFlags)) {
    if (name in FLAGS[kind] || (flags[name] ?? fallback) === fallback) continue;
    throw usageError(`--${name} does not apply to this task, whose data is of the kind ${kind}`);
  }
  const isFolder = (await at(path, () => stat(path))).isDirectory();
  const { ignore, inputs, target, backbone } = flags as Pick<SiteOptions, 'ignore' | 'inputs' | 'target'> & {
    backbone?: string;
  };
  const unitsChecked = flags['units-checked'] === true;
  if (kind === 'table')
    return {
      data: await at(path, () => openTableFile(path)),
      options: { ...(tableOptions(flags) as SiteOptions), ignore, unitsChecked },
    };
  if (kind === 'photos') return { data: path, options: backbone ? { backbone: await backboneFor(backbone) } : {} };
  if (!(await arrays.claims(path, isFolder, flags))) {
    const { x, y } = await loadDataset(path, 'train');
    return { data: { x, y }, options: { unitsChecked } };
  }
  return { data: (await at(path, () => openArrays(path))).source, options: { inputs, target, unitsChecked } };
}
