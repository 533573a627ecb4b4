// Poses an album as a problem. What the library has read of a photo is kept, so that training again is quick.

import { HomegradError } from 'homegrad';
import {
  type Backbone,
  type Photo,
  type PhotoReport,
  type PhotoSet,
  preparePhotos,
  type Problem,
  readPhotos,
  type WorkOptions,
} from 'homegrad/data';

import { fetchCopy } from '../../camera/copies.js';
import type { Dated } from '../../camera/flow.js';
import type { Album, Item } from './album.js';

export const BACKBONE_FILE = 'backbone';

export interface Report extends PhotoReport, Dated {
  /** For each example, its photo's id. */
  ids: string[];
  /** Whether frames of one recording may be on both sides of the split. */
  mixed: boolean;
}

/** How many stored copies are asked for at once. */
const CHUNK = 32;

/** A recording is held out whole, which takes two or more in every class. */
function canGroup(photos: readonly Item[]): boolean {
  const groups = new Map<string, Set<string>>();
  for (const { label, group, id } of photos)
    groups.set(label, (groups.get(label) ?? new Set<string>()).add(group ?? id));
  return [...groups.values()].every(({ size }) => size > 1);
}

export class Poser {
  /** By the photos' ids. `set` is an empty one, read in the same way. */
  private known: { read: Map<string, Photo>; set?: PhotoSet } = { read: new Map() };

  constructor(private readonly album: Album) {}

  /** For when the backbone changes. */
  forget(): void {
    this.known = { read: new Map() };
  }

  private async backbone(): Promise<Backbone | undefined> {
    const name = this.album.state.backbone;
    if (!name) return undefined;
    const weights = this.known.set?.backbone?.weights ?? (await this.album.project.getFile(BACKBONE_FILE));
    if (weights) return { name, weights };
    throw new HomegradError('invalidWeights', 'the pretrained network is missing from the project; choose it again');
  }

  async pose({ signal, onProgress }: Required<WorkOptions>): Promise<Problem<Report>> {
    const { photos: items, revision } = this.album.state;
    const { known } = this;
    const backbone = await this.backbone();
    const unread = items.filter(({ id }) => !known.read.has(id));
    for (let done = 0; done < unread.length; done += CHUNK) {
      onProgress({ done, total: unread.length });
      const images = unread.slice(done, done + CHUNK).map(async (item) => ({
        image: await fetchCopy(this.album.project, item),
        label: item.label,
        name: item.id,
      }));
      const set = await readPhotos(await Promise.all(images), { backbone, keepPixels: false, signal });
      for (const photo of set.photos) known.read.set(photo.name, photo);
      known.set = { ...set, photos: [], skipped: [] };
    }

    const grouped = canGroup(items);
    const photos = items.map(({ id, name, label, group, heldOut }) => {
      const photo = known.read.get(id);
      if (!photo) throw new HomegradError('invalidFile', `${name} is damaged; remove it, and add it again`);
      return { ...photo, name, label, heldOut, group: grouped ? group : undefined };
    });
    const problem = await preparePhotos({ ...(known.set as PhotoSet), photos }, { signal });
    const mixed = !grouped && items.some(({ group }) => group);
    return {
      ...problem,
      async score(model, work) {
        const report = await problem.score(model, work);
        return { ...report, revision, mixed, ids: Array.from(report.positions, (position) => items[position].id) };
      },
    };
  }
}
