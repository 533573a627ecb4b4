// A coordinator and its one participant in Node, which must exit by itself.

import { startCoordinator } from 'homegrad/coordinator';
import * as federation from 'homegrad/federation';
import * as privacy from 'homegrad/privacy';

import { takePart, TASK } from './together.js';

const coordinator = await startCoordinator({ task: TASK, folder: 'federation', port: 0, autoStart: true });
console.log(JSON.stringify(await takePart(federation, privacy, coordinator.invitation)));
await coordinator.close();
