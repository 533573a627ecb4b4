// homegrad trains neural networks inside a web page. This is all of its public interface; importing it starts nothing.

export type * from './base/types/device.js';
export { createModel, inspectDevice, loadModel } from './api/model.js';
export type * from './base/types/doctor.js';
export { privacySpent } from './api/privacy.js';
export type * from './base/types/privacy.js';
export type * from './base/types/profile.js';
export type * from './base/types/results.js';
export type * from './base/types/spec.js';
export type * from './base/types/training.js';
export type * from './base/types/model.js';
export { defineLayer, defineLoss, type LayerTools, type TraceTools } from './api/custom/define.js';
export type * from './base/types/custom.js';
export type { Operand, ReduceOptions, Size, Traced } from './api/custom/traced.js';
export { readIdx } from './data/idx.js';
export type { FileSource } from './base/source.js';
export { type ErrorCode, HomegradError } from './base/errors.js';
export { exportOnnx, type OnnxOptions } from './api/exchange/onnx.js';
export { importPyTorch, type PyTorchImport, type PyTorchOptions } from './api/exchange/pytorch.js';
