// The public calls on photos. Each loads its code when it is first made.

import { timed } from '../../base/stages.js';
import type { FileCollection, ListedFile } from '../image/files.js';
import type { ImageSource, ResizedImage, ResizeRule } from '../image/types.js';
import { guardScore } from '../guard.js';
import type { Problem } from '../problem.js';
import type * as api from './types.js';

export type { FileCollection, ListedFile, NamedFile } from '../image/files.js';
export type { ImageSource, Placement, ResizedImage, ResizeRule, RgbaImage } from '../image/types.js';
export type * from './types.js';

/**
 * Gets a pretrained network from the cache, or else from Hugging Face, or from a file. Nothing else downloads one.
 *
 * Rejects with `backendUnavailable` if it cannot be fetched, and with `invalidFile` for weights of another kind.
 */
export async function loadBackbone(options?: api.BackboneOptions): Promise<api.Backbone> {
  return (await import('./backbone.js')).loadBackbone(options);
}

/**
 * Reads photos in a folder for each class, or with labels. A file that cannot be used is named in `skipped`.
 *
 * @example
 * const set = await readPhotos(folderInput.files, { backbone: await loadBackbone() });
 * const more = await readPhotos({ image: video, label: 'cat' }, { addTo: set });
 */
export async function readPhotos(input: api.PhotoInput, options?: api.ReadPhotosOptions): Promise<api.PhotoSet> {
  return timed('reading', async () => (await import('./read.js')).readPhotos(input, options));
}

/** The files of a folder, a zip or a list, without the hidden ones. None is read. In a list, a zip is a folder. */
export async function listFiles(input: FileCollection): Promise<ListedFile[]> {
  return (await import('../image/files.js')).listFiles(input);
}

/** The class and the part that `readPhotos` would give each photo. It reads any files of labels, and no image. */
export async function listPhotos(
  input: api.PhotoInput,
  options?: api.ListPhotosOptions,
): Promise<{ photos: api.ListedPhoto[]; skipped: api.SkippedFile[] }> {
  return (await import('./entries.js')).listPhotos(input, options);
}

/** Counts the classes, and warns of skipped files, rare classes and repeated photos. */
export async function inspectPhotos(set: api.PhotoSet): Promise<api.PhotoSummary> {
  return (await (await import('./survey.js')).survey(set, 'inspectPhotos')).summary;
}

/** Holds some photos out, and chooses a network for `train`. Unless it fine-tunes, it computes no features. */
export async function preparePhotos(
  set: api.PhotoSet,
  options?: api.PreparePhotosOptions,
): Promise<Problem<api.PhotoReport, 'photos'>> {
  return guardScore(await timed('preparing', async () => (await import('./prepare.js')).preparePhotos(set, options)));
}

/**
 * Decodes an image, turns it upright, puts it on white and resizes it, just as training and prediction do.
 *
 * Rejects with `invalidFile` for what cannot be decoded here, and with `tooLarge` past 64 megapixels.
 *
 * @example
 * const { pixels } = await readImage(file, model.preprocessing.resize);
 */
export async function readImage(source: ImageSource, rule: ResizeRule): Promise<ResizedImage> {
  return (await import('../image/read.js')).readImage(source, rule);
}
