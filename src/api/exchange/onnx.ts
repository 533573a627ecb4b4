// Exports a model to ONNX. core/formats/onnx writes the file.

import type { Model } from '../../base/types/model.js';
import { loadCore } from '../../base/core/load.js';
import { VERSION } from '../../base/version.js';
import { checkModel } from './arguments.js';

/** Options of `exportOnnx`. */
export interface OnnxOptions {
  /**
   * The type of the file's input. As in `predict`, `'uint8'` is pixels, which the file scales to 0..1.
   * Default: `'int32'` for a model that takes token ids, and otherwise `'float32'`. A model that learned from a table
   * takes its columns by default, and with `'float32'` their encoding.
   */
  input?: 'float32' | 'uint8' | 'int32';
}

/**
 * An ONNX file that computes what `model.predict` does, from `input` to `output`, for a batch of any size.
 *
 * Rejects with `invalidOption` for a wrong option, and with `invalidWeights` if a weight is not finite.
 *
 * @example
 * const session = await ort.InferenceSession.create(await exportOnnx(model, { input: 'uint8' }));
 */
export async function exportOnnx(model: Model, options: OnnxOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  checkModel(model, 'exportOnnx');
  const [weights, core] = await Promise.all([model.getWeights(), loadCore('tools')]);
  const metadata = { labels: JSON.stringify(model.labels), preprocessing: JSON.stringify(model.preprocessing) };
  const request = { spec: model.spec, options, version: VERSION, metadata, names: Object.keys(weights) };
  const values = Object.values(weights).map(({ data }) => data);
  return core.call('exportOnnx', request, values).blobs[0];
}
