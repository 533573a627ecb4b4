// The long form of tests/backends/random-graphs.test.mjs, on other seeds and with WebGL in Firefox too.

import { testRandomGraphs } from '../backends/random-runs.mjs';

testRandomGraphs([
  ['wasm', 'node', '1001-4000'],
  ['wasm', 'chromium', '4001-4300'],
  ['wasm', 'firefox', '4301-4500'],
  ['webgl2', 'chromium', '5001-5150'],
  ['webgl2', 'chromium', '5151-5250', 'hardware'],
  ['webgl2', 'chromium', '5251-5350', 'narrow'],
  ['webgl2', 'firefox', '5351-5400'],
  ['webgl1', 'chromium', '6001-6150'],
  ['webgl1', 'chromium', '6151-6250', 'narrow'],
  ['webgl1', 'firefox', '6251-6300'],
  ['webgpu', 'chromium', '7001-7150'],
  ['webgpu', 'node', '7151-7300', 'hardware'],
  ['webgpu', 'node', '7301-7400', 'narrow'],
  ['webgl2', 'chromium', '8001-8050', 'shards'],
  ['webgl1', 'chromium', '8051-8100', 'shards'],
  ['webgpu', 'node', '8101-8150', 'shards'],
  ['wasm', 'node', '101001-101500'],
  ['webgl2', 'chromium', '102001-102040', 'hardware'],
  ['webgl1', 'chromium', '102041-102080', 'narrow'],
  ['webgl1', 'chromium', '102081-102100', 'shards'],
  ['webgpu', 'node', '102101-102140', 'narrow'],
  ['webgpu', 'node', '102141-102160', 'shards'],
  ['webgpu', 'firefox', '7401-7500'],
]);
