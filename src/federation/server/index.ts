// `homegrad/coordinator`: the server of a federation, for Node.

export { startCoordinator } from './start.js';
export type { RunningCoordinator, StartCoordinatorOptions } from './types.js';
