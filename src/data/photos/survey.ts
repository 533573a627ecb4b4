// Hands a set of photos to core/data/photos/survey.h.

import { loadCore } from '../../base/core/load.js';
import { HomegradError } from '../../index.js';
import { byPath } from '../image/files.js';
import { pause, type Work } from '../work.js';
import type { PhotoSet } from './types.js';

export function checkSet(set: PhotoSet, caller: string): void {
  const { version, photos } = (set as { version?: unknown; photos?: unknown } | undefined) ?? {};
  if (!Array.isArray(photos))
    throw new HomegradError('invalidData', `${caller}: expected what readPhotos resolves with`);
  if (version !== 1)
    throw new HomegradError('unsupportedVersion', `${caller}: the photos were read by a later homegrad`);
}

/** The `core` can then split the set. `sketches` are the few pixels of each photo that the linear baseline sees. */
export async function survey(set: PhotoSet, caller: string, { signal }: Work = {}) {
  checkSet(set, caller);
  const [photos, core, sketches] = [[...set.photos], await loadCore('images'), [] as Uint8Array[]];
  for (const { name, label, thumbnail } of photos) {
    if (typeof label !== 'string' || !label)
      throw new HomegradError('invalidData', `${name} has no label; give it one, or remove it`);
    sketches.push(
      core.call('addThumbnail', { width: thumbnail.width, height: thumbnail.height, data: thumbnail.data }),
    );
    await pause(signal);
  }
  const labels = [...new Set(photos.map(({ label }) => label))].sort(byPath);
  const codes = new Map(labels.map((label, i) => [label, i]));
  // A program may have changed these, and may number its groups.
  const listed = photos.map(({ name, label, group, heldOut }) => ({
    name,
    label: codes.get(label) ?? 0,
    group: (group as string | number | null | undefined)?.toString(),
    heldOut: heldOut === undefined ? undefined : Boolean(heldOut as unknown),
  }));
  return {
    core,
    photos,
    sketches,
    summary: core.call('surveyPhotos', { photos: listed, labels, skipped: set.skipped }),
  };
}
