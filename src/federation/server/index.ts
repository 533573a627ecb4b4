// `homegrad/coordinator`: the server of a federation, for Node.

import { publicCall } from '../../base/call-site.js';
import * as start from './start.js';

export const startCoordinator = publicCall(start.startCoordinator);
export type { RunningCoordinator, StartCoordinatorOptions } from './types.js';
