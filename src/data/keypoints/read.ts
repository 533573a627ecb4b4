// Reads images with their joints: from files beside a COCO JSON or a table, or from frames given in code.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import { type FileCollection, listFiles, looksLikeImage } from '../image/files.js';
import { readImage } from '../image/read.js';
import type { ImageSource } from '../image/types.js';
import { toBlob } from '../../base/source.js';
import * as rules from '../option-rules.js';
import { type Annotations, readAnnotations, warnOf } from './annotations.js';
import { chooseAnnotations, imageFinder } from './find.js';
import { annotateFrames, areFrames } from './frames.js';
import type { KeypointData, KeypointFrame, KeypointImage, ReadKeypointsOptions } from './types.js';
import { breather } from './work.js';

/** Twice the default input, so that turning and zooming lose little. */
const PREVIEW = { width: 160, height: 160, fit: 'stretch' } as const;

interface Labelled extends Annotations {
  path?: string | undefined;
  /** The image of the entry at a position. It throws `invalidFile` if there is none. */
  open(position: number): Promise<ImageSource> | ImageSource;
}

async function labelFiles(
  core: CoreModule<'data'>,
  input: FileCollection,
  options: ReadKeypointsOptions,
): Promise<Labelled> {
  const files = await listFiles(input);
  const given = options.annotations;
  const source =
    given === undefined || typeof given === 'string'
      ? await chooseAnnotations(files, given)
      : { path: undefined, open: () => toBlob(given, 'annotations') };
  const annotations = await readAnnotations(core, await source.open(), options).catch((cause: unknown) => {
    if (!(cause instanceof HomegradError)) throw cause;
    throw new HomegradError(cause.code, `${source.path ?? 'annotations'}: ${cause.message}`, { cause });
  });
  const find = imageFinder(files, source.path ?? '');
  const matches = annotations.pictures.map(({ file }) => find(file));
  const named = new Set(matches.flat());
  const spare = files.filter((file) => looksLikeImage(file.path) && !named.has(file)).map(({ path }) => path);
  return {
    ...annotations,
    path: source.path,
    warnings: [...annotations.warnings, ...warnOf('unlabelledImage', spare, 'left out for having no points')],
    open(position) {
      const found = matches[position];
      if (found.length === 1) return found[0].open();
      const reason = found.length === 0 ? 'there is no such image' : `it could be ${found[0].path} or ${found[1].path}`;
      throw new HomegradError('invalidFile', reason);
    },
  };
}

/** Shares of the image that were read as pixels would put every joint in the first pixel. */
function checkUnits({ pictures }: Annotations, { coordinates }: ReadKeypointsOptions): void {
  const values = pictures.flatMap(({ points }) => [...points]).filter((value) => !Number.isNaN(value));
  if (coordinates === undefined && values.length > 0 && values.every((value) => value < 2)) {
    const cure = 'if they are shares of the width and height, set the option coordinates to "fractions"';
    throw new HomegradError('invalidData', `every point lies within 2 pixels of the corner; ${cure}`);
  }
}

async function gather(
  core: CoreModule<'data'>,
  labelled: Labelled,
  options: ReadKeypointsOptions,
): Promise<KeypointData> {
  const { joints, skeleton, pictures } = labelled;
  const [breathe, units] = [breather(options), options.coordinates ?? 'upright'];
  const images: KeypointImage[] = [];
  const skipped: KeypointData['warnings'] = [];
  const [outside, bare]: string[][] = [[], []];
  for (const [position, annotation] of pictures.entries()) {
    const name = annotation.file;
    await breathe(position, pictures.length);
    try {
      const { pixels, width, height, orientation } = await readImage(await labelled.open(position), PREVIEW);
      const shares = core.call('placePoints', { annotation, units, upright: { width, height }, orientation });
      const points = joints.map((joint, i) => {
        const [x, y] = shares.subarray(2 * i);
        if (x >= 0 && x <= 1 && y >= 0 && y <= 1) return { x: x * width, y: y * height };
        if (!Number.isNaN(x)) outside.push(`${joint} in ${name}`);
        return null;
      });
      if (!points.some(Boolean)) bare.push(name);
      else
        images.push({ name, width, height, points, preview: { width: PREVIEW.width, height: PREVIEW.height, pixels } });
    } catch (error) {
      if (!(error instanceof HomegradError) || !['invalidFile', 'invalidData', 'tooLarge'].includes(error.code))
        throw error;
      skipped.push({ code: 'skippedFile', subject: name, message: `${name} was skipped: ${error.message}` });
    }
  }
  await breathe(pictures.length, pictures.length);
  const unseen = joints.filter((_, i) => !images.some(({ points }) => points[i]));
  const warnings = [
    ...skipped,
    ...warnOf('pointOutside', outside, 'masked for lying outside the image'),
    ...warnOf('unlabelledImage', bare, 'left out for having no visible joint'),
    ...labelled.warnings,
  ];
  if (images.length === 0) {
    throw new HomegradError(
      'invalidData',
      `no image has a visible joint${warnings[0] ? `; ${warnings[0].message}` : ''}`,
    );
  }
  warnings.push(...warnOf('unseenJoint', unseen, 'no image shows these joints'));
  const rare = joints.filter((_, i) => images.length > 2 && images.filter(({ points }) => points[i]).length === 1);
  warnings.push(...warnOf('rareJoint', rare, 'only one image shows each of these joints, so check their spelling'));
  return { joints, skeleton, images, annotations: labelled.path, warnings };
}

export async function readKeypoints(
  input: FileCollection | readonly KeypointFrame[],
  options: ReadKeypointsOptions = {},
): Promise<KeypointData> {
  checkOptions('readKeypoints', options, rules.readKeypointsOptions);
  const core = await loadCore('data');
  const labelled: Labelled = areFrames(input)
    ? { ...annotateFrames(input), open: (position) => input[position].image }
    : await labelFiles(core, input, options);
  checkUnits(labelled, options);
  return gather(core, labelled, options);
}
