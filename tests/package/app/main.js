// The entry point of the Vite app.

import * as homegrad from 'homegrad';
import * as federation from 'homegrad/federation';
import * as privacy from 'homegrad/privacy';

import { learn } from './learn.js';
import { takePart } from './together.js';

window.learn = (backend) => learn(homegrad, backend);
window.takePart = (link) => takePart(federation, privacy, link);
