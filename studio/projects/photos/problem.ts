// Poses the stored photos as a problem. What the library has read of a photo is kept, so that training again is quick.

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

import { checksumOf, fetchCopy } from '../../camera/copies.js';
import type { Dated } from '../../camera/flow.js';
import { type PhotoStore, weightsOf } from './photo-store.js';

export interface Report extends PhotoReport, Dated {
  /** For each example, its photo's id. */
  ids: string[];
  /** The checksums of the photos that were trained on. A report of the first release lacks them. */
  learned?: string[];
  /** In a report of the first release, whether frames of one recording were on both sides of the split. */
  mixed?: boolean;
}

/** How many stored copies are asked for at once. */
const CHUNK = 32;

export class Poser {
  /** By the photos' ids, as read with the file `weights`. `set` is an empty one, read in the same way. */
  private known: { weights?: string; read: Map<string, Photo>; set?: PhotoSet } = { read: new Map() };
  private readonly checksums = new Map<string, string>();

  constructor(private readonly photoStore: PhotoStore) {}

  private async backbone(): Promise<Backbone | undefined> {
    const [name, file] = [this.photoStore.state.backbone, this.known.weights];
    if (!name || !file) return undefined;
    const weights = this.known.set?.backbone?.weights ?? (await this.photoStore.project.getFile(file));
    if (weights) return { name, weights };
    throw new HomegradError('invalidWeights', 'the pretrained network is missing from the project; choose it again');
  }

  async pose({ signal, onProgress }: Required<WorkOptions>): Promise<Problem<Report>> {
    const { photos: items, revision } = this.photoStore.state;
    const weights = weightsOf(this.photoStore.state);
    if (weights !== this.known.weights) this.known = { weights, read: new Map() };
    const { known } = this;
    const backbone = await this.backbone();
    const unread = items.filter(({ id }) => !known.read.has(id));
    for (let done = 0; done < unread.length; done += CHUNK) {
      onProgress({ done, total: unread.length });
      const images = unread.slice(done, done + CHUNK).map(async (item) => {
        const image = await fetchCopy(this.photoStore.project, item);
        this.checksums.set(item.id, await checksumOf(image));
        return { image, label: item.label, name: item.id };
      });
      const set = await readPhotos(await Promise.all(images), { backbone, keepPixels: false, signal });
      for (const photo of set.photos) known.read.set(photo.name, photo);
      known.set = { ...set, photos: [], skipped: [] };
    }

    const photos = items.map(({ id, name, label, group, heldOut }) => {
      const photo = known.read.get(id);
      if (!photo) throw new HomegradError('invalidFile', `${name} is damaged; remove it, and add it again`);
      return { ...photo, name, label, heldOut, group };
    });
    const problem = await preparePhotos({ ...(known.set as PhotoSet), photos }, { signal });
    const checksums = items.map(({ id }) => this.checksums.get(id) ?? '');
    return {
      ...problem,
      async score(model, work) {
        const report = await problem.score(model, work);
        const held = new Set(report.heldOut ? report.positions : []);
        const ids = Array.from(report.positions, (position) => items[position].id);
        return { ...report, revision, ids, learned: checksums.filter((_, position) => !held.has(position)) };
      },
    };
  }
}
