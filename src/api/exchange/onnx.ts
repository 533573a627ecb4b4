// Exports a model to ONNX. core/formats/onnx writes the file.

import { loadCore } from '../../base/core/load.js';
import type { OnnxOptions } from '../../base/types/exchange.js';
import type { AnyModel } from '../../base/types/model.js';
import { VERSION } from '../../base/version.js';
import { plain } from '../../engine/arguments.js';
import { checkModel } from './arguments.js';

/**
 * An ONNX file that computes what `model.predict` does, for a batch of any size. Its inputs and outputs have the
 * model's names, or else `input` and `output`.
 *
 * Rejects with `invalidOption` for a wrong option, and with `invalidWeights` if a weight is not finite.
 *
 * @example
 * const session = await ort.InferenceSession.create(await exportOnnx(model, { input: 'uint8' }));
 */
export async function exportOnnx(model: AnyModel, options: OnnxOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  checkModel(model, 'exportOnnx');
  const [weights, core] = await Promise.all([model.getWeights(), loadCore('tools')]);
  return core.call('exportOnnx', {
    spec: model.spec,
    options: plain(options, 'exportOnnx', 'invalidOption'),
    weights: Object.fromEntries(Object.entries(weights).map(([name, { data }]) => [name, data])),
    version: VERSION,
    labels: JSON.stringify(model.labels),
    preprocessing: JSON.stringify(model.preprocessing),
  });
}
