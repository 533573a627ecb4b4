// A project's frames and joints, and every change to them.

import { HomegradError } from 'homegrad';
import {
  findAnnotations,
  type ImageSource,
  type KeypointData,
  type KeypointImage,
  type KeypointScore,
  type Point,
  prepareKeypoints,
  type Problem,
  readKeypoints,
  type WorkOptions,
} from 'homegrad/data';

import type { Project } from '../../app/project.js';
import { copyOf, discard, fetchCopy, keep } from '../../camera/copies.js';
import { baseName, eachPicture, type Listed, listFiles, type Skipped } from '../../camera/files.js';
import type { Dated } from '../../camera/flow.js';

export interface Frame {
  id: string;
  name: string;
  /** Of the stored copy, whose pixels `points` are in. */
  width: number;
  height: number;
  /** By the joint's position. One that is missing or null is not marked. */
  points: (Point | null | undefined)[];
}

export interface State {
  version: 1;
  revision: number;
  joints: string[];
  /** Pairs of joints, by name, that are drawn with a line between them. */
  bones: [string, string][];
  frames: Frame[];
  /** Whether it began as the sample. */
  drawn: boolean;
}

export interface Report extends KeypointScore, Dated {
  /** For each of the data's images, its frame's id. */
  ids: string[];
}

const LONGER_SIDE = 640;
/** The library's limit. */
const MAX_FRAMES = 5000;
/** Fewer frames than this are all needed for training. */
const ENOUGH_TO_HOLD_OUT = 5;

export const isMarked = ({ points }: Frame): boolean => points.some(Boolean);
const stem = (path: string): string =>
  baseName(path)
    .replace(/\.\w+$/, '')
    .toLowerCase();

/** The points of a COCO file or a table among the files, if there is one. */
async function annotationsIn(listed: Listed[], work: WorkOptions): Promise<KeypointData | undefined> {
  if (!listed.some(({ path }) => /\.(json|csv|tsv|xlsx)$/i.test(path))) return undefined;
  const files = [];
  for (const file of listed) files.push({ name: file.path, data: await file.open() });
  return (await findAnnotations(files)).length > 0 ? readKeypoints(files, work) : undefined;
}

/** By path, the annotated images that stand for just one file: by their folders too, or else by their bare names. */
function match(files: readonly Listed[], images: readonly KeypointImage[]): Map<string, KeypointImage> {
  const byStem = new Map<string, string[]>();
  for (const { path } of files) byStem.set(stem(path), [...(byStem.get(stem(path)) ?? []), path]);
  const matches = new Map<string, KeypointImage>();
  for (const image of images) {
    const name = image.name.replaceAll('\\', '/');
    const alike = byStem.get(stem(name)) ?? [];
    const found = alike.length > 1 ? alike.filter((path) => `/${path}`.endsWith(`/${name}`)) : alike;
    if (found.length === 1) matches.set(found[0], image);
  }
  return matches;
}

export class Reel {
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

  /** `shares` are the joints' places as shares of the width and height. */
  async add(image: ImageSource, name: string, shares: Frame['points'] = []): Promise<void> {
    const { file, width, height } = await copyOf(image, LONGER_SIDE, 'contain');
    const points = shares.map((share) => share && { x: share.x * width, y: share.y * height });
    const frame = { id: await keep(this.project, file), name, width, height, points };
    this.change({ frames: [...this.state.frames, frame] });
  }

  async addFiles(files: File[], work: Required<WorkOptions>): Promise<Skipped[]> {
    const listed = await listFiles(files);
    if (this.state.frames.length + listed.length > MAX_FRAMES) {
      throw new HomegradError('tooLarge', `a project holds at most ${MAX_FRAMES} frames; use fewer`);
    }
    const data = await annotationsIn(listed, work);
    if (data) {
      const { joints, bones, frames } = this.state;
      const used = joints.filter((_, i) => frames.some(({ points }) => points[i]));
      const lines = data.skeleton.map(([from, to]): [string, string] => [data.joints[from], data.joints[to]]);
      this.setJoints([...new Set([...used, ...data.joints])]);
      this.change({ bones: lines.length > 0 ? lines : bones });
    }
    const pictures = listed.filter(({ path }) => path !== data?.annotations);
    const matches = match(pictures, data?.images ?? []);
    const skipped = await eachPicture(pictures, work, async (file) => {
      const known = matches.get(file.path);
      const shares = this.state.joints.map((joint) => {
        const point = known?.points[data?.joints.indexOf(joint) ?? -1];
        return point && { x: point.x / known.width, y: point.y / known.height };
      });
      await this.add(await file.open(), file.path, shares);
    });
    // Points whose image is not here. One that is here, but unreadable, has been named already.
    const given = new Set(pictures.map(({ path }) => stem(path)));
    const absent = (data?.warnings ?? []).filter(
      ({ code, subject = '' }) => code === 'skippedFile' && !given.has(stem(subject)),
    );
    return [...skipped, ...absent.map(({ subject = '', message }) => ({ name: subject, reason: message }))];
  }

  mark(id: string, joint: number, point: Point | null): void {
    const { joints, frames } = this.state;
    const marked = (frame: Frame): Frame => ({
      ...frame,
      points: joints.map((_, i) => (i === joint ? point : frame.points[i])),
    });
    this.change({ frames: frames.map((frame) => (frame.id === id ? marked(frame) : frame)) });
  }

  /** Joints that stay keep their marks. */
  setJoints(joints: string[]): void {
    const { joints: before, frames } = this.state;
    const from = joints.map((joint) => before.indexOf(joint));
    this.change({ joints, frames: frames.map((frame) => ({ ...frame, points: from.map((i) => frame.points[i]) })) });
  }

  rename(from: string, to: string): void {
    const renamed = (joint: string): string => (joint === from ? to : joint);
    const { joints, bones } = this.state;
    this.change({ joints: joints.map(renamed), bones: bones.map(([a, b]) => [renamed(a), renamed(b)]) });
  }

  async remove(frame: Frame): Promise<void> {
    this.change({ frames: this.state.frames.filter(({ id }) => id !== frame.id) });
    await discard(this.project, [frame]);
  }

  async pose(work: Required<WorkOptions>): Promise<Problem<Report>> {
    const { joints, bones, frames, revision } = this.state;
    const marked = frames.filter(isMarked);
    const given = marked.map(async (frame) => ({
      image: await fetchCopy(this.project, frame),
      name: frame.id,
      points: Object.fromEntries(joints.map((joint, i) => [joint, frame.points[i]])),
    }));
    const data = await readKeypoints(await Promise.all(given), { ...work, coordinates: 'upright' });
    const skeleton = bones
      .map(([from, to]): [number, number] => [data.joints.indexOf(from), data.joints.indexOf(to)])
      .filter((pair) => !pair.includes(-1));
    const test = marked.length < ENOUGH_TO_HOLD_OUT ? 0 : 0.2;
    const problem = await prepareKeypoints({ ...data, skeleton }, { ...work, test });
    const ids = data.images.map(({ name }) => name);
    return {
      ...problem,
      score: async (model, options) => ({ ...(await problem.score(model, options)), revision, ids }),
    };
  }
}
