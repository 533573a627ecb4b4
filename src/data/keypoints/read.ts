// Reads images with their joints, from files or from frames given in code. core/data/keypoints/set_reader.h decides.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { checkOptions } from '../../base/options.js';
import { bytesOf, toBlob } from '../../base/source.js';
import { HomegradError } from '../../index.js';
import type { Column } from '../columns/types.js';
import { type FileCollection, type ListedFile, listFiles } from '../image/files.js';
import { findLabelFiles, MAX_LABEL_BYTES } from '../image/label-files.js';
import { isImageSource, orReason, readImage } from '../image/read.js';
import type { ImageSource } from '../image/types.js';
import * as rules from '../option-rules.js';
import { pause } from '../work.js';
import type { KeypointData, KeypointFrame, KeypointImage, ReadKeypointsOptions } from './types.js';

/** Twice the default input, so that turning and zooming lose little. */
const PREVIEW = { width: 160, height: 160, fit: 'stretch' } as const;

function cellOf(column: Column, row: number): string | number | undefined {
  if (!('values' in column)) return column.levels[column.codes[row]];
  return Number.isFinite(column.values[row]) ? column.values[row] : undefined;
}

async function contentsOf(file: Blob, form: string, { decimal, signal }: ReadKeypointsOptions): Promise<object> {
  if (file.size > MAX_LABEL_BYTES)
    throw new HomegradError('tooLarge', 'it is past the limit of 32 MiB; use a part of it');
  if (form === 'cells') return { cells: await (await import('../table/read-text.js')).readCells(file) };
  if (form === 'text') {
    const bytes = await bytesOf(file);
    return {
      text: new TextEncoder().encode(new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]]).decode(bytes)),
    };
  }
  const { columns, sourceRows, warnings } = await (
    await import('../table/read.js')
  ).readTable(file, { decimal, signal });
  const rows = Array.from(sourceRows, (_, row) => columns.map((column) => cellOf(column, row)));
  return { table: { header: columns.map(({ name }) => name), rows, lines: [...sourceRows], warnings } };
}

async function addFiles(
  core: CoreModule<'images'>,
  input: FileCollection,
  options: ReadKeypointsOptions,
): Promise<ListedFile[]> {
  const [files, { annotations, category, signal }] = [await listFiles(input), options];
  if (typeof annotations === 'object')
    files.push({ path: 'annotations', open: () => toBlob(annotations, 'annotations') });
  const listing = await findLabelFiles(core, files, typeof annotations === 'object' ? 'annotations' : annotations);
  for (const { file, form } of core.call('startPoints', { ...listing, category })) {
    await pause(signal);
    try {
      core.call('addPoints', { file, ...(await contentsOf(await files[file].open(), form, options)) });
    } catch (cause) {
      throw cause instanceof HomegradError
        ? new HomegradError(cause.code, `${files[file].path}: ${cause.message}`, { cause })
        : cause;
    }
  }
  return files;
}

function plainFrame(frame: Partial<KeypointFrame> | undefined, position: number): object {
  const name = frame?.name ?? `frame ${position + 1}`;
  if (!isImageSource(frame?.image) || !(frame.points instanceof Object) || Array.isArray(frame.points)) {
    throw new HomegradError(
      'invalidData',
      `${name}: expected { image, points }, with points such as { nose: [12, 34] }`,
    );
  }
  const points = Object.entries(frame.points).map(([joint, point]) => {
    const place: unknown = Array.isArray(point) ? { x: point[0] as unknown, y: point[1] as unknown } : point;
    const { x, y, visible = true } = (place ?? { visible: false }) as Record<string, unknown>;
    return { joint, x, y, visible: Boolean(visible) };
  });
  return { name, points };
}

const areFrames = (input: unknown): input is readonly KeypointFrame[] =>
  Array.isArray(input) && input.some((item) => item instanceof Object && ('points' in item || 'image' in item));

/** A model that was trained without `autoLevels` is scored without them. */
export async function readKeypoints(
  input: FileCollection | readonly KeypointFrame[],
  options: ReadKeypointsOptions = {},
  autoLevels = true,
): Promise<KeypointData> {
  checkOptions('readKeypoints', options, rules.readKeypointsOptions);
  const [core, { coordinates, signal, onProgress }] = [await loadCore('images'), options];
  if (areFrames(input)) core.call('addFrames', { frames: input.map(plainFrame) });
  const sources: { path?: string; open(): ImageSource | Promise<Blob> }[] = areFrames(input)
    ? input.map(({ image }) => ({ open: () => image }))
    : await addFiles(core, input, options);
  const [pictures, images] = [core.call('listPictures', { coordinates }), [] as KeypointImage[]];
  for (const [done, { source, position, ...about }] of pictures.entries()) {
    onProgress?.({ done, total: pictures.length });
    await pause(signal);
    const reason = await orReason(async () => {
      const { pixels, width, height, orientation } = await readImage(await sources[source].open(), {
        ...PREVIEW,
        autoLevels,
      });
      const shares = core.call('placePoints', { position, width, height, orientation });
      const points = Array.from({ length: shares.length / 2 }, (_, i) =>
        Number.isNaN(shares[2 * i]) ? null : { x: shares[2 * i] * width, y: shares[2 * i + 1] * height },
      );
      if (points.length > 0)
        images.push({
          ...about,
          ...(sources[source].path !== undefined && { path: sources[source].path }),
          width,
          height,
          points,
          preview: { width: PREVIEW.width, height: PREVIEW.height, pixels },
        });
    });
    if (reason) core.call('skipPicture', { position, reason });
  }
  onProgress?.({ done: pictures.length, total: pictures.length });
  const { annotations, ...summary } = core.call('finishPoints');
  return { ...summary, images, annotations: typeof options.annotations === 'object' ? undefined : annotations };
}
