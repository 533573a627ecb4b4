// homegrad trains neural networks inside a web page. This is all of its public interface; importing it starts nothing.

import * as custom from './api/custom/define.js';
import * as onnx from './api/exchange/onnx.js';
import * as pytorch from './api/exchange/pytorch.js';
import * as idx from './api/idx.js';
import * as models from './api/model.js';
import * as privacy from './api/privacy.js';
import { publicCall } from './base/call-site.js';

export const createModel: typeof models.createModel = publicCall(models.createModel);
export const loadModel = publicCall(models.loadModel);
export const inspectDevice = publicCall(models.inspectDevice);
export const defineLayer = publicCall(custom.defineLayer);
export const defineLoss = publicCall(custom.defineLoss);
export const exportOnnx = publicCall(onnx.exportOnnx);
export const importPyTorch = publicCall(pytorch.importPyTorch);
export const privacySpent = publicCall(privacy.privacySpent);
export const readIdx = publicCall(idx.readIdx);
export { type ErrorCode, HomegradError } from './base/errors.js';

export type { CustomLayerOptions, LayerTools, TraceTools } from './api/custom/define.js';
export type { Operand, ReduceOptions, Size, Traced } from './api/custom/traced.js';
export type { PyTorchImport } from './api/exchange/pytorch.js';
export type { FileSource } from './base/source.js';
export type * from './base/types/custom.js';
export type * from './base/types/device.js';
export type * from './base/types/doctor.js';
export type * from './base/types/layer-values.js';
export type * from './base/types/layers.js';
export type * from './base/types/losses.js';
export type * from './base/types/exchange.js';
export type * from './base/types/model.js';
export type * from './base/types/privacy.js';
export type * from './base/types/profile.js';
export type * from './base/types/results.js';
export type * from './base/types/spec.js';
export type * from './base/types/training.js';
export type { LoadedModel } from './base/types/predictions.js';
