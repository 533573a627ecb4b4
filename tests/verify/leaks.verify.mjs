// After 200 cycles of create, fit, save and dispose, memory and the counts of GPU objects are flat.

import { testCycles } from '../api/checkpoints/leaks.mjs';

testCycles(20, 200);
