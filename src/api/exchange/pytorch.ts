// Imports PyTorch's weights. core/formats/pytorch matches and converts them; the file goes there a tensor at a time.

import type { Model, Tensor } from '../../base/types/model.js';
import { loadCore } from '../../base/core/load.js';
import { bytesOf, type FileSource, startOf, toBlob } from '../../base/source.js';
import { checkModel } from './arguments.js';

/** Options of `importPyTorch`. */
export interface PyTorchOptions {
  /** By a layer's name, its module in the file; by a weight's name, its tensor. `null` keeps the present values. */
  names?: Record<string, string | null>;
  /** Whether the file may hold tensors that fill no weight. Default: false. */
  ignoreUnused?: boolean;
  /** By a flatten or reshape layer's name, whether PyTorch's maps have channels first there. Default: inferred. */
  channelsFirst?: Record<string, boolean>;
}

/** What `importPyTorch` did. */
export interface PyTorchImport {
  /** By a weight's name, the tensor that filled it. */
  sources: Record<string, string>;
  /** The file's tensors that filled no weight. */
  unused: string[];
}

interface Plan {
  transfers: { weight: string; shape: number[]; source: string; offset: number; bytes: number }[];
  unused: string[];
}

/**
 * Sets a model's weights from a PyTorch state dict in a safetensors file, and converts their layouts. Layers find their
 * modules by `names`, by their own names, or by shape and order where that leaves no doubt.
 *
 * Rejects with `invalidFile`, `invalidOption` or `invalidWeights`, and then no weight has changed.
 *
 * @example
 * await importPyTorch(model, bytes, { names: { stem: 'conv1', head: null }, ignoreUnused: true });
 */
export async function importPyTorch(
  model: Model,
  source: FileSource,
  options: PyTorchOptions = {},
): Promise<PyTorchImport> {
  checkModel(model, 'importPyTorch');
  const file = await toBlob(source, 'importPyTorch');
  const core = await loadCore('tools');
  const header = await bytesOf(file.slice(0, core.call<number>('headerSize', {}, [await startOf(file)]).value));
  const plan = core.call<Plan>('planImport', { spec: model.spec, options, size: file.size }, [header]).value;

  const weights: Record<string, Tensor> = {};
  const sources: Record<string, string> = {};
  for (const [position, { weight, shape, source: name, offset, bytes }] of plan.transfers.entries()) {
    const stored = await bytesOf(file.slice(offset, offset + bytes));
    const [{ buffer }] = core.call('convert', { position }, [stored]).blobs as [Uint8Array<ArrayBuffer>];
    weights[weight] = { shape, data: new Float32Array(buffer) };
    sources[weight] = name;
  }
  await model.setWeights(weights);
  return { sources, unused: plan.unused };
}
