// Every reference run, under every schedule, on every back end.

import { RUNS, testSchedules } from '../engine/reference/schedule-runs.mjs';

testSchedules(RUNS, RUNS);
