// A project's photos and classes, and every change to them.

import { HomegradError } from 'homegrad';
import { type BackboneName, type ImageSource, readPhotos, type WorkOptions } from 'homegrad/data';

import type { Project } from '../../app/project.js';
import { copyOf, discard, encode, keep, newCanvas } from '../../camera/copies.js';
import { eachPicture, listFiles, type Skipped } from '../../camera/files.js';

export interface Item {
  id: string;
  name: string;
  label: string;
  /** Shared by the frames of one recording. */
  group?: string;
  heldOut?: boolean;
}

export interface State {
  version: 1;
  revision: number;
  classes: string[];
  photos: Item[];
  /** Its weights are the project's file `backbone`. Without one, a small network trains from scratch. */
  backbone: BackboneName | null;
  /** Whether it began as the sample. */
  drawn: boolean;
}

/** What a backbone sees. */
export const SIDE = 224;
/** The library's limit. */
const MAX_PHOTOS = 20_000;
/** While files are read, the page is drawn and the state saved this often. */
const SHOW_MILLISECONDS = 700;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The class of each folder, by the library's own rule: it reads one blank picture in each. */
async function classesOf(folders: Set<string>): Promise<Map<string, Pick<Item, 'label' | 'heldOut'>>> {
  const data = await encode(newCanvas(1, 1));
  const { photos } = await readPhotos(
    Array.from(folders, (folder) => ({ name: `${folder}blank.jpg`, data })),
    { size: 16 },
  );
  return new Map(photos.map(({ name, label, heldOut }) => [folderOf(name), { label, heldOut }]));
}

export class Album {
  /** `onChange` is called before each change. */
  constructor(
    readonly project: Project<State>,
    private readonly onChange: () => void,
  ) {}

  get state(): State {
    return this.project.state.value;
  }

  change(patch: Partial<State>): void {
    this.onChange();
    this.project.update({ ...patch, revision: this.state.revision + 1 });
  }

  /** Stores a copy of the picture, which `add` then makes a part of the album. */
  async store(image: ImageSource, about: Omit<Item, 'id'>): Promise<Item> {
    const { file } = await copyOf(image, SIDE, 'cover');
    return { ...about, id: await keep(this.project, file) };
  }

  add(items: readonly Item[]): void {
    if (items.length === 0) return;
    const { classes, photos } = this.state;
    this.change({
      photos: [...photos, ...items],
      classes: [...new Set([...classes, ...items.map(({ label }) => label)])],
    });
  }

  /** Files take the classes of their folders, unless `label` is given. If there is no folder, they are all `loose`. */
  async addFiles(
    files: File[],
    to: { label?: string; loose: string },
    work: Required<WorkOptions>,
  ): Promise<Skipped[]> {
    const listed = await listFiles(files);
    if (this.state.photos.length + listed.length > MAX_PHOTOS) {
      throw new HomegradError('tooLarge', `a project holds at most ${MAX_PHOTOS} photos; use fewer`);
    }
    const folders = new Set(listed.map(({ path }) => folderOf(path)));
    const label = to.label ?? (folders.size === 1 && folders.has('') ? to.loose : undefined);
    const classes = label === undefined ? await classesOf(folders) : undefined;
    const waiting: Item[] = [];
    let shown = performance.now();
    try {
      return await eachPicture(listed, work, async (file) => {
        const about = label === undefined ? classes?.get(folderOf(file.path)) : { label };
        if (!about) throw new HomegradError('invalidData', 'it is outside the folders of the classes');
        waiting.push(await this.store(await file.open(), { ...about, name: file.path }));
        if (performance.now() - shown < SHOW_MILLISECONDS) return;
        this.add(waiting.splice(0));
        shown = performance.now();
      });
    } finally {
      this.add(waiting);
    }
  }

  relabel(id: string, label: string): void {
    this.change({ photos: this.state.photos.map((item) => (item.id === id ? { ...item, label } : item)) });
  }

  rename(from: string, to: string): void {
    const { classes, photos } = this.state;
    this.change({
      classes: classes.map((label) => (label === from ? to : label)),
      photos: photos.map((item) => (item.label === from ? { ...item, label: to } : item)),
    });
  }

  async remove(unwanted: (item: Item) => boolean, classes = this.state.classes): Promise<void> {
    const { photos } = this.state;
    this.change({ classes, photos: photos.filter((item) => !unwanted(item)) });
    await discard(this.project, photos.filter(unwanted));
  }
}
