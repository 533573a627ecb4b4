// homegrad trains neural networks inside a web page. This is all of its public interface; importing it starts nothing.

export type * from './api/device.js';
export { createModel, inspectDevice, loadModel } from './api/model.js';
export type * from './api/doctor.js';
export { type NoisyRelease, type PrivacyBudget, privacySpent, type Spending } from './api/privacy.js';
export type * from './api/profile.js';
export type * from './api/results.js';
export type * from './api/spec.js';
export type * from './api/training.js';
export type * from './api/types.js';
export { defineLayer, defineLoss, type LayerTools, type TraceTools } from './custom/define.js';
export type * from './custom/format.js';
export type { Operand, ReduceOptions, Size, Traced } from './custom/traced.js';
export { readIdx } from './data/idx.js';
export type { FileSource } from './data/source.js';
export { type ErrorCode, HomegradError } from './errors.js';
export { exportOnnx, type OnnxOptions } from './exchange/onnx.js';
export { importPyTorch, type PyTorchImport, type PyTorchOptions } from './exchange/pytorch.js';
