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

/** Copies of a photo, like photos of one `group`, must not be on both sides of a split. */
function groupsOf(photos: readonly Photo[], originals: Int32Array): Int32Array {
  const parents = [...originals];
  const rootOf = (i: number): number => {
    while (parents[i] !== i) i = parents[i] = parents[parents[i]];
    return i;
  };
  const members = new Map<string, number>();
  for (const [i, { group }] of photos.entries()) {
    if (group === undefined) continue;
    parents[rootOf(i)] = rootOf(members.get(group) ?? i);
    members.set(group, i);
  }
  const numbers = new Map<number, number>();
  return Int32Array.from(photos, (_, i) => {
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

export async function survey(set: PhotoSet, caller: string): Promise<PhotoSummary & { groups: Int32Array }> {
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
  return { examples: set.photos.length, classes, warnings, groups: groupsOf(set.photos, originals) };
}

export async function inspectPhotos(set: PhotoSet): Promise<PhotoSummary> {
  const { examples, classes, warnings } = await survey(set, 'inspectPhotos');
  return { examples, classes, warnings };
}
