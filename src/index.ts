// homegrad trains neural networks inside a web page. This is all of its public interface; importing it starts nothing.

export { createModel, loadModel } from './api/model.js';
export type * from './api/spec.js';
export type * from './api/types.js';
export { readIdx } from './data/idx.js';
export type { FileSource } from './data/source.js';
export { type ErrorCode, HomegradError } from './errors.js';
