// Frames whose points are given in code, as the annotations that a file would give.

import { HomegradError } from '../../index.js';
import { isImageSource } from '../image/read.js';
import type { Annotations } from './annotations.js';
import type { KeypointFrame } from './types.js';

/** As in core/data/keypoints/annotations.h. */
const [MAX_JOINTS, MAX_FRAMES] = [256, 5000];

export function areFrames(input: unknown): input is readonly KeypointFrame[] {
  return Array.isArray(input) && input.some((item) => item instanceof Object && ('points' in item || 'image' in item));
}

function pairOf(point: KeypointFrame['points'][string], place: string): readonly number[] {
  if (point === null || point === undefined) return [NaN, NaN];
  const {
    x,
    y,
    visible = true,
  } = Array.isArray(point)
    ? { x: point[0] as unknown, y: point[1] as unknown }
    : (point as { x: unknown; y: unknown; visible?: boolean });
  if (!visible) return [NaN, NaN];
  if (Number.isFinite(x) && Number.isFinite(y)) return [x as number, y as number];
  throw new HomegradError(
    'invalidData',
    `${place}: expected { x, y } or [x, y] with finite numbers, or null if it is missing`,
  );
}

export function annotateFrames(frames: readonly KeypointFrame[]): Annotations {
  const names = frames.map((frame: Partial<KeypointFrame> | undefined, i) => {
    const name = frame?.name ?? `frame ${i + 1}`;
    if (isImageSource(frame?.image) && frame.points instanceof Object && !Array.isArray(frame.points)) return name;
    throw new HomegradError(
      'invalidData',
      `${name}: expected { image, points }, with points such as { nose: [12, 34] }`,
    );
  });
  const joints = [...new Set(frames.flatMap(({ points }) => Object.keys(points)))];
  if (joints.length > MAX_JOINTS || frames.length > MAX_FRAMES) {
    throw new HomegradError('tooLarge', `the limits are ${MAX_FRAMES} frames and ${MAX_JOINTS} joints; use fewer`);
  }
  const pictures = frames.map(({ points }, i) => {
    const pairs = joints.flatMap((joint) =>
      pairOf(Object.hasOwn(points, joint) ? points[joint] : null, `${names[i]}, ${joint}`),
    );
    return { file: names[i], width: 0, height: 0, points: Float32Array.from(pairs) };
  });
  return { joints, skeleton: [], pictures, warnings: [] };
}
