// The short form of tests/verify/schedules.verify.mjs.

import { testSchedules } from './schedule-runs.mjs';

testSchedules(
  ['dense-momentum-clipped', 'conv-strided-batch-norm', 'conv-pool', 'gru-embedding', 'attention'],
  ['conv-strided-batch-norm'],
);
