// Seeded random graphs with awkward sizes must agree with the plain evaluator on every back end.
// tests/verify/random-graphs.verify.mjs goes on with many more. Seeds from 100000 on are rich in scans,
// and those from 200000 on in convolutions.

import { testRandomGraphs } from './random-runs.mjs';

testRandomGraphs([
  ['wasm', 'node', '1-60'],
  ['wasm', 'node', '100001-100020'],
  ['wasm', 'node', '61-90', 'blocks'],
  ['wasm', 'node', '100021-100035', 'threads'],
  ['wasm', 'node', '200001-200004', 'blocks'],
  ['wasm', 'chromium', '301-308'],
  ['webgl2', 'chromium', '1-6'],
  ['webgl2', 'chromium', '13-16', 'hardware'],
  ['webgl2', 'chromium', '161-163', 'shards'],
  ['webgl2', 'chromium', '100001-100003', 'shards'],
  ['webgl1', 'chromium', '51-56'],
  ['webgl1', 'chromium', '76-79', 'narrow'],
  ['webgpu', 'chromium', '101-103'],
  ['webgpu', 'node', '121-124', 'hardware'],
  ['webgpu', 'node', '161-164', 'shards'],
  ['webgpu', 'node', '100001-100003', 'shards'],
]);
