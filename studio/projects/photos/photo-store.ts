// A project's photos and classes, and every change to them.

import { HomegradError } from 'homegrad';
import { type BackboneName, listPhotos, type WorkOptions } from 'homegrad/data';

import type { Project } from '../../base/project.js';
import { checkNew, copyOf, fileOf, keep, revisionOf, type Version } from '../../camera/copies.js';
import { eachPicture, type Listed, listFiles, type Skipped, sourceOf } from '../../camera/files.js';
import { t } from './texts.js';

export interface Item {
  id: string;
  name: string;
  label: string;
  /** Shared by the frames of one recording, or the photos of one person or thing. */
  group?: string;
  heldOut?: boolean;
}

export interface State {
  version: Version;
  revision: number;
  classes: string[];
  photos: Item[];
  /** Without one, a small network trains from scratch. */
  backbone: BackboneName | null;
  /** The project's file of the backbone's weights. Default: `backbone`. */
  weights?: string;
  /** Whether it began as the sample. */
  drawn: boolean;
}

/** What a backbone sees. */
export const SIDE = 224;
/** The library's limit. */
const MAX_PHOTOS = 20_000;
/** While files are read, the page is drawn and the state saved this often. */
const SHOW_MILLISECONDS = 700;

export const weightsOf = ({ backbone, weights = 'backbone' }: State): string | undefined =>
  backbone ? weights : undefined;

export const filesOf = (state: State): string[] => [
  ...state.photos.map(({ id }) => fileOf(id)),
  ...[weightsOf(state) ?? []].flat(),
];

export class PhotoStore {
  constructor(readonly project: Project<State>) {}

  get state(): State {
    return this.project.state.value;
  }

  /** It can be undone, together with the changes just before it that have the same `partOf`. */
  change(label: () => string, patch: Partial<State>, partOf?: unknown): void {
    this.project.change(label, this.revised(patch), partOf);
  }

  /** The patch with the revision that it leads to. */
  revised(patch: Partial<State>): Partial<State> {
    const next = { ...this.state, ...patch };
    const isSameData = next.photos === this.state.photos && weightsOf(next) === weightsOf(this.state);
    return isSameData ? patch : { ...patch, revision: revisionOf([next.photos, weightsOf(next)]) };
  }

  add(label: () => string, items: readonly Item[], partOf: unknown): void {
    if (items.length === 0) return;
    const photos = [...this.state.photos, ...items];
    const classes = [...new Set([...this.state.classes, ...items.map((item) => item.label)])];
    this.change(label, { photos, classes }, partOf);
  }

  /** Adds the camera's frame to the class at `position`, under the name that it has once the frame is stored. */
  async record(video: HTMLVideoElement, position: number, group: string): Promise<void> {
    const id = await keep(this.project, (await copyOf(video, SIDE, 'cover')).file, video);
    const [label, name] = [this.state.classes.at(position), `${t.frame} ${this.state.photos.length + 1}`];
    if (label !== undefined) this.add(() => t.steps.record(label), [{ id, name, label, group }], group);
  }

  /** Files take the classes that the library finds, unless `label` is given. With none and no folder, all are `loose`. */
  async addFiles(
    files: File[],
    to: { label?: string; loose: string },
    work: Required<WorkOptions>,
  ): Promise<Skipped[]> {
    const listed = await listFiles(files);
    if (this.state.photos.length + listed.length > MAX_PHOTOS) {
      throw new HomegradError('tooLarge', `a project holds at most ${MAX_PHOTOS} photos; use fewer`);
    }
    const found = to.label === undefined ? await listPhotos(listed, { signal: work.signal }) : undefined;
    const isLoose = found?.photos.length === 0 && listed.every(({ path }) => !path.includes('/'));
    const label = isLoose ? to.loose : to.label;
    const classes = new Map(found?.photos.map(({ name, ...about }) => [name, about]));
    const reasons = new Map(found?.skipped.map(({ name, reason }) => [name, reason]));
    // What is neither a photo nor skipped is a table of labels.
    const pictures = listed.filter(({ path }) => label !== undefined || classes.has(path) || reasons.has(path));
    const present = this.state.photos.filter((item) => (to.label ?? item.label) === item.label);
    const step = (): string => t.steps.add(pictures.length, sourceOf(files));
    const waiting: Item[] = [];
    let shown = performance.now();
    const read = async ({ path, open }: Listed): Promise<Item> => {
      const about = label === undefined ? classes.get(path) : { label };
      if (!about) throw new HomegradError('invalidData', reasons.get(path) ?? '');
      const { file } = await copyOf(await open(), SIDE, 'cover', this.state.version);
      await checkNew(
        this.project,
        file,
        present.filter(({ name }) => name === path),
      );
      return { ...about, name: path, id: await keep(this.project, file) };
    };
    const use = (item: Item): void => {
      waiting.push(item);
      if (performance.now() - shown < SHOW_MILLISECONDS) return;
      this.add(step, waiting.splice(0), listed);
      shown = performance.now();
    };
    return this.project.importing(step, () =>
      eachPicture(pictures, work, read, use).finally(() => this.add(step, waiting, listed)),
    );
  }

  relabel({ id, name }: Item, label: string): void {
    const photos = this.state.photos.map((item) => (item.id === id ? { ...item, label } : item));
    this.change(() => t.steps.relabel(name, label), { photos });
  }

  remove({ id, name }: Item): void {
    this.change(() => t.steps.remove(name), { photos: this.state.photos.filter((item) => item.id !== id) });
  }

  addClass(label: string): void {
    this.change(() => t.steps.addClass, { classes: [...this.state.classes, label] });
  }

  renameClass(from: string, to: string): void {
    const { classes, photos } = this.state;
    this.change(() => t.steps.rename(from, to), {
      classes: classes.map((label) => (label === from ? to : label)),
      photos: photos.map((item) => (item.label === from ? { ...item, label: to } : item)),
    });
  }

  removeClass(label: string): void {
    const { classes, photos } = this.state;
    this.change(() => t.steps.removeClass(label), {
      classes: classes.filter((other) => other !== label),
      photos: photos.filter((item) => item.label !== label),
    });
  }
}
