// Loads a command's DATA operand as tensors.

import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { requirePlainSpec } from '../base/plain-spec.js';
import { type Dataset, type Layer, type ModelSpec, readIdx, type Tensor } from '../index.js';
import { at, Failure } from './failure.js';
import { findIdxFiles, type Split } from './idx-files.js';

const readTensor = (path: string): Promise<Tensor> => at(path, async () => readIdx(await readFile(path)));

export const rowCount = ({ shape }: Tensor): number => shape[0] ?? 0;

async function readExamples(path: string): Promise<Tensor> {
  const x = await readTensor(path);
  if (x.data.length === 0) throw new Failure(`${path}: expected examples but its shape is [${x.shape.join(', ')}]`);
  // The library takes an Int32Array for token ids, whereas these are measurements.
  return x.data instanceof Int32Array ? { shape: x.shape, data: new Float32Array(x.data) } : x;
}

/** The examples to predict on, which need no labels. */
export async function loadExamples(path: string): Promise<Tensor> {
  return readExamples((await findIdxFiles(path, 'test')).images);
}

export async function loadDataset(path: string, split: Split): Promise<Dataset & { files: string[] }> {
  const { images, labels } = await findIdxFiles(path, split);
  const x = await readExamples(images);
  if (labels === undefined) {
    throw new Failure(
      `found no labels for ${images}; name the pair alike, as in train-images-idx3-ubyte and train-labels-idx1-ubyte`,
    );
  }
  const y = await readTensor(labels);
  if (rowCount(x) !== rowCount(y)) {
    throw new Failure(
      `${images} holds ${rowCount(x)} examples but ${basename(labels)} holds ${rowCount(y)} labels; use a matching pair`,
    );
  }
  return { x, y, files: [images, labels] };
}

/** An embedding reads the model's input, wherever it stands. */
function embeds(layer: Layer): boolean {
  if (layer.type === 'residual') return [...layer.layers, ...(layer.shortcut ?? [])].some(embeds);
  return layer.type === 'parallel' ? layer.branches.flat().some(embeds) : layer.type === 'embedding';
}

/**
 * Gives the examples the shape that a model takes, if that is theirs flattened or with other axes of size 1: IDX stores
 * [28, 28] where a spec says [784] or [28, 28, 1]. Any other difference is left for the model to refuse. Whole
 * numbers for an embedding become token ids.
 */
export function shapedFor(spec: ModelSpec, x: Tensor): Tensor {
  requirePlainSpec(spec, 'the command line');
  const { input, layers } = spec;
  const example = x.shape.slice(1);
  const squeeze = (shape: number[]): number[] => shape.filter((size) => size !== 1);
  const size = (shape: number[]): number => shape.reduce((product, length) => product * length, 1);
  const [ours, theirs] = [squeeze(example), squeeze(input)];
  const fits = ours.length > 1 && theirs.length > 1 ? ours.join() === theirs.join() : size(ours) === size(theirs);
  const values: { every(test: (value: number) => boolean): boolean } = x.data;
  const areIds = layers.some(embeds) && values.every(Number.isInteger);
  return { shape: fits ? [rowCount(x), ...input] : x.shape, data: areIds ? new Int32Array(x.data) : x.data };
}
