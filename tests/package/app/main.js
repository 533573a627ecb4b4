// The entry point of the Vite app.

import * as homegrad from 'homegrad';

import { learn } from './learn.js';

window.learn = (backend) => learn(homegrad, backend);
