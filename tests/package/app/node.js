// The entry point in Node, which must exit by itself.

import * as homegrad from 'homegrad';

import { learn } from './learn.js';

console.log(JSON.stringify(await learn(homegrad, 'auto')));
