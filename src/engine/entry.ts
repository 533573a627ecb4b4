// The engine as a script of its own, for models that run in the calling thread. It is built apart from index.js, so
// that a page with a worker waits for no chunk that the two would share.

export { adoptCore } from '../core/load.js';
export { createLocalModel, loadLocalModel } from './model.js';
