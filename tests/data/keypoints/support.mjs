// Drawn figures as files, and a check of poses against them.

import { crc32 } from 'node:zlib';

import { PNG } from 'pngjs';

import { drawFigure, JOINTS } from '../../../examples/data/figures.mjs';

export const figures = (first, count, options) =>
  Array.from({ length: count }, (_, i) => drawFigure(first + i, options));

/** A PNG, with an EXIF orientation if one is given. */
export function png({ width, height, data }, orientation) {
  const file = PNG.sync.write({ width, height, data: Buffer.from(data) });
  if (!orientation) return file;
  const exif = Buffer.from(
    `4d4d002a00000008000101120003000000010${orientation.toString().padStart(3, '0')}000000000000`,
    'hex',
  );
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from('eXIf'), exif, Buffer.alloc(4)]);
  chunk.writeUInt32BE(exif.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([file.subarray(0, 33), chunk, file.subarray(33)]);
}

/** Files by name: a PNG for each frame, and a COCO file. */
export function cocoFiles(frames) {
  const coco = {
    images: frames.map(({ image }, id) => ({ id, file_name: `${id}.png`, width: image.width, height: image.height })),
    annotations: frames.map(({ points }, id) => ({
      image_id: id,
      category_id: 1,
      keypoints: JOINTS.flatMap((joint) => [points[joint].x, points[joint].y, 2]),
    })),
    categories: [{ id: 1, name: 'figure', keypoints: JOINTS, skeleton: [[1, 2]] }],
  };
  const images = frames.map(({ image }, id) => [`images/${id}.png`, png(image)]);
  return { ...Object.fromEntries(images), 'labels.json': JSON.stringify(coco) };
}

/** Each joint's distance from where it was drawn, as a share of the width. */
export function errorsOf(poses, frames) {
  return poses.flatMap(({ joints }, i) => {
    const { points, image } = frames[i];
    return joints.map(({ name, x, y }) => Math.hypot(x - points[name].x, y - points[name].y) / image.width);
  });
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
