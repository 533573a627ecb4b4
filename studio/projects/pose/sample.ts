// The sample: a drawn figure whose joints are known, in still frames to learn from and in motion to follow.

import type { RgbaImage, WorkOptions } from 'homegrad/data';

import { drawFigure, JOINTS } from '../../../examples/data/figures.mjs';
import { encode, keep, newCanvas } from '../../camera/copies.js';
import type { Frame, FrameStore, State } from './frame-store.js';

export const SCENE = { width: 320, height: 240, look: 3 };
const FRAMES = 20;
const MILLISECONDS_A_POSE = 1400;

/** The lines of a body. Those whose joints a project lacks are not drawn. */
export const BONES: State['bones'] = [
  ['head', 'neck'],
  ['neck', 'hip'],
  ...['left', 'right'].flatMap((side): State['bones'] => [
    ['neck', `${side}_elbow`],
    [`${side}_elbow`, `${side}_hand`],
    ['hip', `${side}_knee`],
    [`${side}_knee`, `${side}_foot`],
  ]),
];

export async function addSample(frameStore: FrameStore, { onProgress }: Required<WorkOptions>): Promise<void> {
  const { width, height } = SCENE;
  const frames: Frame[] = [];
  for (let seed = 0; seed < FRAMES; seed++) {
    onProgress({ done: seed, total: FRAMES });
    const { image, points } = drawFigure(seed, SCENE);
    const context = newCanvas(width, height);
    context.putImageData(new ImageData(image.data, width), 0, 0);
    const id = await keep(frameStore.project, await encode(context));
    frames.push({ id, name: `${seed + 1}.jpg`, width, height, points: JOINTS.map((joint) => points[joint]) });
  }
  frameStore.project.update(frameStore.revised({ joints: JOINTS, frames, drawn: true }));
}

/** The figure at a time, on its way through poses that are not among the sample's. */
export function movingFigure(milliseconds: number): RgbaImage & { data: Uint8ClampedArray<ArrayBuffer> } {
  const poses = milliseconds / MILLISECONDS_A_POSE;
  const eased = poses - Math.sin(2 * Math.PI * poses) / (2 * Math.PI);
  return drawFigure(1000 + eased, SCENE).image;
}
