// A project's frames and joints, and every change to them.

import { HomegradError } from 'homegrad';
import {
  findAnnotations,
  type KeypointData,
  type KeypointImage,
  type KeypointScore,
  type Point,
  prepareKeypoints,
  type Problem,
  readKeypoints,
  type WorkOptions,
} from 'homegrad/data';

import type { Project } from '../../base/project.js';
import { checkNew, type Copy, copyOf, fetchCopy, keep, revisionOf, type Version } from '../../camera/copies.js';
import { baseName, eachPicture, type Listed, listFiles, type Skipped, sourceOf } from '../../camera/files.js';
import type { Dated } from '../../camera/flow.js';
import { t } from './texts.js';

/** False for a joint that is not visible. One that is missing or null has yet to be marked. */
export type Mark = Point | false | null | undefined;

export interface Frame {
  id: string;
  name: string;
  /** Of the stored copy, whose pixels `points` are in. */
  width: number;
  height: number;
  /** By the joint's position. */
  points: Mark[];
  /** As its files had it: whether it is for scoring alone, and the video that it is from. */
  heldOut?: boolean;
  group?: string;
}

export interface State {
  version: Version;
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

export const isAnswered = (mark: Mark): boolean => mark === false || Boolean(mark);
export const isMarked = ({ points }: Frame): boolean => points.some(Boolean);

/** An annotated image's points, in the order of `joints` and in the pixels of its copy. */
function marksOf(joints: string[], data: KeypointData, image: KeypointImage, copy: Omit<Copy, 'file'>): Mark[] {
  return joints.map((joint) => {
    if (!data.joints.includes(joint)) return null;
    const point = image.points[data.joints.indexOf(joint)];
    return point ? { x: (point.x / image.width) * copy.width, y: (point.y / image.height) * copy.height } : false;
  });
}

const hasMarks = ({ points }: Frame, marks: Mark[]): boolean =>
  marks.every((mark, i) => !mark || JSON.stringify(mark) === JSON.stringify(points[i]));

export class FrameStore {
  constructor(readonly project: Project<State>) {}

  get state(): State {
    return this.project.state.value;
  }

  /** It can be undone, together with the changes just before it that have the same `partOf`. */
  private change(label: () => string, patch: Partial<State>, partOf?: unknown): void {
    this.project.change(label, this.revised(patch), partOf);
  }

  /** The patch with the revision that it leads to. */
  revised(patch: Partial<State>): Partial<State> {
    const { joints, frames } = { ...this.state, ...patch };
    return { ...patch, revision: revisionOf([joints, frames.filter(isMarked)]) };
  }

  async capture(video: HTMLVideoElement): Promise<void> {
    const { file, width, height } = await copyOf(video, LONGER_SIDE, 'contain');
    const id = await keep(this.project, file, video);
    const { frames } = this.state;
    const frame = { id, name: t.frameName(frames.length + 1), width, height, points: [] };
    this.change(() => t.steps.capture, { frames: [...frames, frame] });
  }

  async addFiles(files: File[], work: Required<WorkOptions>): Promise<Skipped[]> {
    const listed = await listFiles(files);
    if (this.state.frames.length + listed.length > MAX_FRAMES) {
      throw new HomegradError('tooLarge', `a project holds at most ${MAX_FRAMES} frames; use fewer`);
    }
    const step = (): string => t.steps.add(listed.length, sourceOf(files));
    return this.project.importing(step, () => this.read(listed, work, (patch) => this.change(step, patch, listed)));
  }

  private async read(
    listed: Listed[],
    work: Required<WorkOptions>,
    change: (patch: Partial<State>) => void,
  ): Promise<Skipped[]> {
    const labelFiles = new Set(await findAnnotations(listed));
    const data = labelFiles.size > 0 ? await readKeypoints(listed, work) : undefined;
    if (data) {
      const { joints, bones, frames } = this.state;
      const used = joints.filter((_, i) => frames.some(({ points }) => isAnswered(points[i])));
      const lines = data.skeleton.map(([from, to]): [string, string] => [data.joints[from], data.joints[to]]);
      change({ ...this.withJoints([...new Set([...used, ...data.joints])]), bones: lines.length > 0 ? lines : bones });
    }
    const pictures = listed.filter(({ path }) => !labelFiles.has(path) && !(data && path.endsWith('.txt')));
    const matches = new Map(data?.images.map((image) => [image.path, image]));
    const read = async ({ open }: Listed): Promise<Copy> =>
      copyOf(await open(), LONGER_SIDE, 'contain', this.state.version);
    const skipped = await eachPicture(pictures, work, read, async ({ file, ...size }, { path: name }) => {
      const known = matches.get(name);
      const points = data && known ? marksOf(this.state.joints, data, known, size) : [];
      // A frame that comes again with other points is added, so that they are not dropped.
      const namesakes = this.state.frames.filter((frame) => frame.name === name && (!known || hasMarks(frame, points)));
      await checkNew(this.project, file, namesakes);
      const id = await keep(this.project, file);
      change({
        frames: [...this.state.frames, { id, name, ...size, points, heldOut: known?.heldOut, group: known?.group }],
      });
    });
    // Points whose image is not here. One that is here, but unreadable, has been named already.
    const given = new Set(skipped.map(({ name }) => baseName(name)));
    const absent = (data?.warnings ?? []).filter(
      ({ code, subject = '' }) => code === 'skippedFile' && !given.has(baseName(subject)),
    );
    return [...skipped, ...absent.map(({ subject = '', message }) => ({ name: subject, reason: message }))];
  }

  mark(id: string, joint: number, point: Point | false): void {
    const { joints, frames } = this.state;
    const marked = (frame: Frame): Frame => ({
      ...frame,
      points: joints.map((_, i) => (i === joint ? point : frame.points[i])),
    });
    const step = (): string => (point ? t.steps.mark : t.steps.hide)(joints[joint]);
    this.change(step, { frames: frames.map((frame) => (frame.id === id ? marked(frame) : frame)) });
  }

  remove({ id, name }: Frame): void {
    this.change(() => t.steps.remove(name), { frames: this.state.frames.filter((frame) => frame.id !== id) });
  }

  /** Joints that stay keep their marks. */
  private withJoints(joints: string[]): Pick<State, 'joints' | 'frames'> {
    const { joints: before, frames } = this.state;
    const from = joints.map((joint) => before.indexOf(joint));
    return { joints, frames: frames.map((frame) => ({ ...frame, points: from.map((i) => frame.points[i]) })) };
  }

  addJoint(name: string): void {
    this.change(() => t.steps.addJoint, this.withJoints([...this.state.joints, name]));
  }

  renameJoint(from: string, to: string): void {
    const renamed = (joint: string): string => (joint === from ? to : joint);
    const { joints, bones } = this.state;
    this.change(() => t.steps.rename(from, to), {
      joints: joints.map(renamed),
      bones: bones.map(([a, b]) => [renamed(a), renamed(b)]),
    });
  }

  removeJoint(name: string): void {
    this.change(() => t.steps.remove(name), this.withJoints(this.state.joints.filter((joint) => joint !== name)));
  }

  async pose(work: Required<WorkOptions>): Promise<Problem<Report>> {
    const { joints, bones, frames, revision } = this.state;
    const marked = frames.filter(isMarked);
    const given = marked.map(async (frame) => ({
      image: await fetchCopy(this.project, frame),
      name: frame.id,
      points: Object.fromEntries(joints.map((joint, i) => [joint, frame.points[i] || null])),
    }));
    const data = await readKeypoints(await Promise.all(given), { ...work, coordinates: 'upright' });
    const skeleton = bones
      .map(([from, to]): [number, number] => [data.joints.indexOf(from), data.joints.indexOf(to)])
      .filter((pair) => !pair.includes(-1));
    const test = marked.length < ENOUGH_TO_HOLD_OUT ? 0 : undefined;
    const ids = data.images.map(({ name }) => name);
    const byId = new Map(marked.map(({ id, name, heldOut, group }) => [id, { name, heldOut, group }]));
    const images = data.images.map((image) => ({ ...image, ...byId.get(image.name) }));
    const problem = await prepareKeypoints({ ...data, images, skeleton }, { ...work, test });
    return {
      ...problem,
      score: async (model, options) => ({ ...(await problem.score(model, options)), revision, ids }),
    };
  }
}
