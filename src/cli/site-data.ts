// A path as a federation's site takes it.

import type { Dataset } from '../index.js';
import type { SiteData, SiteOptions, TaskData } from '../federation/sites/types.js';
import type { Flag, Flags } from './command.js';
import { findData, openData, readData } from './data.js';
import { at, usageError } from './failure.js';
import { optionFlag } from './flags.js';
import { flagsOf, KINDS } from './kind-flags.js';

const kindsNamed = (name: string): typeof KINDS => KINDS.filter((kind) => kind.name === name);

export const tableFlags = flagsOf(['read'], kindsNamed('table'));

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
    ignore: optionFlag('PrepareTableOptions.ignore', 'columns of your own to keep out', 'COLUMN,...'),
  },
  arrays: { ...flagsOf(['read'], kindsNamed('arrays')), ...UNITS_FLAGS },
  photos: { backbone: { ...flagsOf(['read'])['backbone'], help: "the task's backbone, in place of a download" } },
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
  const reading = Object.fromEntries(Object.keys(FLAGS[kind]).map((name) => [name, flags[name]]));
  // Tensors and arrays may come as NumPy's files or as IDX files.
  const found = await findData(path, ['read'], reading, kind === 'arrays' ? undefined : kindsNamed(kind).at(0));
  const own = { ignore: flags['ignore'], unitsChecked: flags['units-checked'] === true } as SiteOptions;
  if (found.kind.name === 'idx') {
    const { x, y } = (await readData(found)) as Dataset;
    return { data: { x, y }, options: own };
  }
  const [data, options] = (await at(path, () => openData(found, 'read'))) as [SiteData, SiteOptions];
  return { data, options: kind === 'photos' ? { backbone: options.backbone } : { ...options, ...own } };
}
