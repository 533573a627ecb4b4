// Reads a pair of IDX files. core/data/arrays/idx_pair.h says which files those are, and what shape they take.

import type { CoreModule } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { requirePlainSpec } from '../../base/plain-spec.js';
import { type Dataset, type Layer, type ModelSpec, readIdx, type Tensor } from '../../index.js';
import type { DataSource } from '../source.js';

/** A pair of IDX files, and their names. */
export type IdxData = Dataset & { files: string[] };

/** The images of one part, and a way to their labels. An error has the file's `path`, as Node's own errors do. */
export async function readImages(
  source: DataSource,
  part: 'train' | 'test',
): Promise<{ x: Tensor; withLabels(): Promise<IdxData> }> {
  const [core, files, { name, file, given }] = [await sharedCore('data'), await source.neighbours(), source];
  const pair = core.call('findIdxPair', { names: files.map(({ path }) => path), given: file && name, part });
  const folder = typeof given === 'string' ? given.slice(0, given.length - name.length).replace(/[^/\\]$/, '$&/') : '';
  const read = async (wanted: string): Promise<Tensor> => {
    const blob = wanted === name ? file : await files.find(({ path }) => path === wanted)?.open();
    return readIdx(blob as Blob).catch((cause: unknown) => {
      throw Object.assign(cause as Error, { path: folder + wanted });
    });
  };
  const { shape, data } = await read(pair.images);
  // A model takes an Int32Array for token ids, whereas these are measurements.
  const x = { shape, data: data instanceof Int32Array ? new Float32Array(data) : data };
  const withLabels = async (): Promise<IdxData> => {
    const y = pair.labels === undefined ? undefined : await read(pair.labels);
    core.call('checkIdxPair', { ...pair, x: shape, y: y?.shape });
    return { x, y: y as Tensor, files: Object.values(pair) };
  };
  return { x, withLabels };
}

/** An embedding reads the model's input, wherever it stands. */
function embeds(layer: Layer): boolean {
  if (layer.type === 'residual') return [...layer.layers, ...(layer.shortcut ?? [])].some(embeds);
  return layer.type === 'parallel' ? layer.branches.flat().some(embeds) : layer.type === 'embedding';
}

/** The examples in the shape of a model's input. Whole numbers for an embedding become token ids. */
export function shapedFor(core: CoreModule<'data'>, spec: ModelSpec, { shape, data }: Tensor): Tensor {
  requirePlainSpec(spec, 'the command line');
  const values: { every(test: (value: number) => boolean): boolean } = data;
  const areIds = spec.layers.some(embeds) && values.every(Number.isInteger);
  return {
    shape: core.call('idxShapeFor', { input: spec.input, x: shape }),
    data: areIds ? new Int32Array(data) : data,
  };
}
