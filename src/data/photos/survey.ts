// The classes of a set of photos, the photos that belong together, and what their owner should know.

import { HomegradError } from '../../index.js';
import { findOriginals } from '../image/copies.js';
import { byPath } from '../image/files.js';
import type { DataWarning } from '../problem.js';
import { checkSet } from './read.js';
import type { Photo, PhotoSet } from './types.js';

const FEW_PHOTOS = 5;

/** What `inspectPhotos` gives. */
export interface PhotoSummary {
  examples: number;
  /** In the order of a model's labels. */
  classes: { label: string; count: number }[];
  warnings: DataWarning[];
}

/** For each photo, the position of the first one that looks the same. */
function originalsOf(photos: readonly Photo[]): Promise<Int32Array> {
  const numbers = new Map(photos.map(({ label }, i) => [label, i]));
  const classes = Int32Array.from(photos, ({ label }) => numbers.get(label) ?? 0);
  return findOriginals(photos, ({ thumbnail }) => thumbnail, { side: 24, classes });
}

/** Numbers the groups from 0. Photos that share a key in any list are in one, and must not be split up. */
export function joinGroups(...lists: ArrayLike<unknown>[]): Int32Array {
  const parents = Array.from(lists[0], (_, i) => i);
  const rootOf = (i: number): number => {
    while (parents[i] !== i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (const keys of lists) {
    const members = new Map<unknown, number>();
    for (const [i, key] of Array.from(keys).entries()) {
      if (key === undefined) continue;
      parents[rootOf(i)] = rootOf(members.get(key) ?? i);
      members.set(key, i);
    }
  }
  const numbers = new Map<number, number>();
  return Int32Array.from(parents.keys(), (i) => {
    if (!numbers.has(rootOf(i))) numbers.set(rootOf(i), numbers.size);
    return numbers.get(rootOf(i)) ?? 0;
  });
}

function warningsOf(
  { photos, skipped }: PhotoSet,
  classes: PhotoSummary['classes'],
  originals: Int32Array,
): DataWarning[] {
  const warnings = skipped.map(({ name, reason }) => ({
    code: 'skippedFile',
    subject: name,
    message: `skipped ${name}: ${reason}`,
  }));
  const warn = (code: string, subject: string, message: string): number => warnings.push({ code, subject, message });
  const folded = new Map<string, string>();
  for (const { label, count } of classes) {
    if (count < FEW_PHOTOS)
      warn('rareClass', label, `the class "${label}" has ${count} of the photos; give it ${FEW_PHOTOS} or more`);
    const twin = folded.get(label.toLowerCase());
    if (twin)
      warn('similarClasses', label, `"${twin}" and "${label}" are two classes; if they are one, spell them alike`);
    folded.set(label.toLowerCase(), label);
  }
  const copies = photos.flatMap((photo, i) => (originals[i] === i ? [] : [[photo, photos[originals[i]]]]));
  for (const [copy, original] of copies) {
    if (copy.label === original.label) continue;
    warn(
      'conflictingLabels',
      copy.name,
      `${copy.name} looks just like ${original.name}, but is "${copy.label}" and not "${original.label}"`,
    );
  }
  if (copies.length > 0) {
    const [[copy, original]] = copies;
    warn(
      'duplicatePhotos',
      copy.name,
      `${copies.length} of the photos repeat another, as ${copy.name} does ${original.name}`,
    );
  }
  return warnings;
}

export async function survey(
  set: PhotoSet,
  caller: string,
): Promise<PhotoSummary & Record<'groups' | 'originals', Int32Array>> {
  checkSet(set, caller);
  const counts = new Map<string, number>();
  for (const { name, label } of set.photos) {
    if (typeof label !== 'string' || !label)
      throw new HomegradError('invalidData', `${name} has no label; give it one, or remove it`);
    counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  const classes = [...counts].map(([label, count]) => ({ label, count })).sort((a, b) => byPath(a.label, b.label));
  const originals = await originalsOf(set.photos);
  const warnings = warningsOf(set, classes, originals);
  const groups = joinGroups(
    originals,
    set.photos.map(({ group }) => group),
  );
  return { examples: set.photos.length, classes, warnings, groups, originals };
}

export async function inspectPhotos(set: PhotoSet): Promise<PhotoSummary> {
  const { examples, classes, warnings } = await survey(set, 'inspectPhotos');
  return { examples, classes, warnings };
}
