// Loaded before each test file, so that its budgets are neither the user's nor another file's.

import { scratchFolder } from './scratch.mjs';

process.env.HOMEGRAD_STATE = scratchFolder();
