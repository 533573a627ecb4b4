// Imports PyTorch's weights. core/formats/pytorch matches and converts them; the file goes there a tensor at a time.

import { loadCore } from '../../base/core/load.js';
import { HomegradError } from '../../base/errors.js';
import { bytesOf, type FileSource, startOf, toBlob } from '../../base/source.js';
import type { PyTorchOptions } from '../../base/types/exchange.js';
import type { AnyModel, Tensor } from '../../base/types/model.js';
import { plain } from '../../engine/arguments.js';
import { checkModel } from './arguments.js';

/** What `importPyTorch` did. */
export interface PyTorchImport {
  /** By a weight's name, the tensor that filled it. */
  sources: Record<string, string>;
  /** The file's tensors that filled no weight. */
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
  model: AnyModel,
  source: FileSource,
  options: PyTorchOptions = {},
): Promise<PyTorchImport> {
  checkModel(model, 'importPyTorch');
  const file = await toBlob(source, 'importPyTorch');
  const core = await loadCore('tools');
  const { transfers, unused } = core.call('planImport', {
    spec: model.spec,
    options: plain(options, 'importPyTorch', 'invalidOption'),
    header: await bytesOf(file.slice(0, core.call('headerSize', await startOf(file)))),
    size: file.size,
  });

  const weights: Record<string, Tensor> = {};
  const sources: Record<string, string> = {};
  for (const [position, { weight, shape, tensor, offset, bytes }] of transfers.entries()) {
    const data = core.call('convertTensor', { position, bytes: await bytesOf(file.slice(offset, offset + bytes)) });
    if (!(weight in weights)) {
      weights[weight] = { shape, data };
      sources[weight] = tensor;
    } else if (data.some((value, i) => value !== weights[weight].data[i])) {
      const problem = `layers share "${weight}", but the tensors "${sources[weight]}" and "${tensor}" differ`;
      const cure = 'remove shares from the spec, or give the layer that shares null in names';
      throw new HomegradError('invalidWeights', `importPyTorch: ${problem}; ${cure}`);
    }
  }
  await model.setWeights(weights);
  return { sources, unused };
}
