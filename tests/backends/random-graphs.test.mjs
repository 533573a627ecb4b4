// Seeded random graphs with awkward sizes must agree with the plain evaluator on every back end.
// tests/verify/random-graphs.verify.mjs goes on with many more.

import { testRandomGraphs } from './random-runs.mjs';

testRandomGraphs([
  ['wasm', 'node', '1-300'],
  ['wasm', 'chromium', '301-340'],
  ['webgl2', 'chromium', '1-12'],
  ['webgl2', 'chromium', '13-25', 'hardware'],
  ['webgl2', 'chromium', '26-50', 'narrow'],
  ['webgl1', 'chromium', '51-75'],
  ['webgl1', 'chromium', '76-100', 'narrow'],
  ['webgpu', 'chromium', '101-120'],
  ['webgpu', 'node', '121-135', 'hardware'],
  ['webgpu', 'node', '136-145', 'narrow'],
  ['webgl2', 'chromium', '161-168', 'pieces'],
  ['webgl1', 'chromium', '169-176', 'pieces'],
  ['webgpu', 'node', '177-184', 'pieces'],
  ['webgpu', 'firefox', '146-160'],
]);
