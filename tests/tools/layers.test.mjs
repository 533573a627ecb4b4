// The lint of layers and cycles, on small made-up projects. `npm run lint` runs it on the real one.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { importsOf } from '../../tools/lint/imports.mjs';
import { layerProblems } from '../../tools/lint/layers.mjs';

const ALIASES = { homegrad: ['./src/index.ts'] };

function problems(files) {
  const imports = importsOf(new Map(Object.entries(files)), ALIASES, (path) => path in files);
  return layerProblems(Object.keys(files), imports);
}

test('imports that go down the layers pass', () => {
  const files = {
    'core/base/text.h': '#include <string>',
    'core/model/layer.h': '#include "base/text.h"\n// #include "abi/abi.h"',
    'core/model/layers/dense.h': '#include "model/layer.h"',
    'core/model/registry.cpp': '#include "model/layers/dense.h"',
    'core/abi/abi.h': '#include "model/layer.h"',
    'src/base/errors.ts': "// import '../index.js';",
    'src/index.ts': "export * from './base/errors.js';",
    'studio/main.tsx': "import { h } from 'preact'; import 'homegrad';",
    'tests/core/model/dense_test.cpp': '',
    'tests/api/model.test.mjs': '',
  };
  assert.deepEqual(problems(files), []);
});

test('an import of a later layer is refused, however it is written', () => {
  assert.deepEqual(problems({ 'core/graph/a.cpp': '\n#include "train/b.h"', 'core/train/b.h': '' }), [
    'core/graph/a.cpp:2 imports core/train/b.h, but train is a later layer than graph.',
  ]);
  for (const text of [
    "import { b } from '../api/b.js';",
    "import type { B } from '../api/b.js';",
    "export type { B } from '../api/b.js';",
    "const load = () => import('../api/b.js');",
    "type B = import('../api/b.js').B;",
    "import { b } from 'homegrad';",
  ]) {
    const found = problems({ 'src/engine/a.ts': text, 'src/api/b.ts': '', 'src/index.ts': '' });
    assert.match(found.join(), /^src\/engine\/a\.ts:1 imports .* is a later layer than engine\.$/, text);
  }
});

test('a cycle between files is refused in both languages, with its shortest loop', () => {
  const headers = {
    'core/base/a.h': '#include "b.h"',
    'core/base/b.h': '#include "base/c.h"',
    'core/base/c.h': '#include "base/a.h"\n#include "base/b.h"',
  };
  assert.deepEqual(problems(headers), [
    'A cycle joins core/base/a.h, core/base/b.h, core/base/c.h. Its shortest loop:\n' +
      '  core/base/b.h:1 imports core/base/c.h\n  core/base/c.h:2 imports core/base/b.h',
  ]);
  const types = { 'studio/a.tsx': "import './b.js';", 'studio/b.ts': "import type { A } from './a.js';" };
  assert.match(problems(types).join(), /^A cycle joins studio\/a\.tsx, studio\/b\.ts\./);
});

test('two folders that use each other are refused, though no file is in a cycle', () => {
  const files = {
    'src/data/table/read.ts': "import '../series/times.js';",
    'src/data/table/types.ts': '',
    'src/data/series/times.ts': '',
    'src/data/series/read.ts': "import '../table/types.js';",
  };
  assert.match(problems(files).join(), /^A cycle joins src\/data\/series\/, src\/data\/table\/\./);
});

test('the studio is held to the public entries, and the library uses nothing of the studio', () => {
  const found = problems({
    'studio/main.tsx': "import '../src/index.js';",
    'src/index.ts': "import '../studio/main.js';",
  });
  assert.match(found[0], /^studio\/main\.tsx:1 .* only the entries of the package/);
  assert.match(found[1], /^src\/index\.ts:1 .* uses nothing from studio/);
});

test('a folder of sources or of tests must be named for a layer', () => {
  const found = problems({ 'core/nn/a.h': '', 'tests/doctor/a.test.mjs': '', 'tests/core/nn/a_test.cpp': '' });
  assert.deepEqual(
    found.map((problem) => problem.split(' is in no layer')[0]),
    ['core/nn', 'tests/doctor', 'tests/core/nn'],
  );
});
