// The suites, in the order that they run and are shown.

import { ablations } from './ablations.mjs';
import { calls } from './calls.mjs';
import { doctor } from './doctor.mjs';
import { federation } from './federation.mjs';
import { loading } from './loading.mjs';
import { matmul } from './matmul.mjs';
import { models } from './models.mjs';
import { native } from './native.mjs';
import { predict } from './predict.mjs';
import { privacy } from './privacy.mjs';
import { rows } from './rows.mjs';
import { runs } from './runs.mjs';
import { scale } from './scale.mjs';
import { download, startup } from './startup.mjs';
import { steps, untuned } from './steps.mjs';
import { threads } from './threads.mjs';

/** @type {Record<string, import('./suite.mjs').Suite>} */
export const SUITES = {
  models,
  steps,
  native,
  matmul,
  threads,
  untuned,
  predict,
  startup,
  download,
  calls,
  rows,
  doctor,
  privacy,
  ablations,
  loading,
  scale,
  runs,
  federation,
};
