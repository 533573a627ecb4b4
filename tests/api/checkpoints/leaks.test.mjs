// The short form of tests/verify/leaks.verify.mjs. One object left in each cycle is enough to fail it.

import { testCycles } from './leaks.mjs';

testCycles(2, 4);
