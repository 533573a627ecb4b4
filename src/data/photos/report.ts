// What a model of photos stores, and its score beside the baselines.

import type { Preprocessing, Tensor } from '../../index.js';
import { readImage } from '../image/read.js';
import type { ResizeRule } from '../image/types.js';
import type { WorkOptions } from '../problem.js';
import { type Baselines, type ClassScore, predictBaselines, scoreClasses } from '../score.js';
import { filledBaselines } from '../score/baselines.js';
import { stack } from './extractor.js';
import type { BackboneName, Photo } from './types.js';

export interface PhotoPreprocessing extends Preprocessing {
  kind: 'photos';
  version: 1;
  resize: ResizeRule;
  /** Where the weights started. The model holds them all. */
  backbone: BackboneName | null;
  /** Fitted to sketches. */
  baselines: Baselines;
  /** Nothing here was fitted to the photos. */
  declared?: true;
}

const SKETCH: ResizeRule = { width: 12, height: 12, fit: 'stretch' };

/** The few pixels that the linear baseline sees. */
export async function sketchOf(thumbnail: Photo['thumbnail']): Promise<Uint8Array> {
  return (await readImage(thumbnail, SKETCH)).pixels;
}

export function stackSketches(sketches: readonly Uint8Array[]): Tensor {
  return stack(sketches, [SKETCH.width * SKETCH.height * 3]);
}

export interface Answered {
  actual: Int32Array;
  /** `[examples, labels]`. */
  probabilities: Float32Array;
  sketches: Uint8Array[];
  groups?: Int32Array;
}

export async function scorePhotos(
  { actual, probabilities, sketches, groups }: Answered,
  labels: readonly string[],
  baselines: Baselines,
  { signal }: WorkOptions = {},
): Promise<ClassScore> {
  const filled = await filledBaselines(baselines, { shape: [actual.length], data: actual });
  const others = await predictBaselines(filled, stackSketches(sketches), { signal });
  return scoreClasses(actual, labels, { model: probabilities, ...others, groups }, { signal });
}
