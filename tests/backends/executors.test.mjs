// What every executor promises, checked with hand-written programs on each back end.

import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';

import { prepareDawn } from '../support/dawn.mjs';
import { cases } from '../support/extent.mjs';
import { assembleKernels, chromiumBed, firefoxBed, importSource, installTools } from './harness.mjs';
import { toolsFor } from './programs.mjs';

const ramp = (scale) => Array.from({ length: 15 }, (_, index) => scale * (index + 1));
const zeros = (length) => new Array(length).fill(0);

// Each `run` is sent to the page as text, so it may use only its tools.
const CASES = {
  'a buffer starts as zeros, also where a freed one was': {
    async run({ device, fixed, ramp, values }) {
      const [freed] = [ramp(), ramp()];
      freed.dispose();
      return values(device.allocate(fixed));
    },
    expected: zeros(15),
  },
  'rows can be written anywhere, from any array type': {
    async run({ device, growable, values }) {
      const buffer = device.allocate(growable('float32'), 9);
      buffer.write(
        Int32Array.from({ length: 25 }, (_, index) => -index - 1),
        1,
      );
      buffer.write(new Uint8Array([9, 9, 255, 1, 2, 3, 4]).subarray(2), 7);
      buffer.write(new Float32Array(0), 9);
      return values(buffer);
    },
    expected: [
      ...zeros(5),
      ...Array.from({ length: 25 }, (_, index) => -index - 1),
      ...zeros(5),
      255,
      1,
      2,
      3,
      4,
      ...zeros(5),
    ],
  },
  'a write too large to go up in one piece arrives whole': {
    async run({ device, fixed }) {
      const counts = [];
      for (const columns of [1003, 1004]) {
        const texture = fixed.width ? { width: 1024, height: 1024 } : {};
        const buffer = device.allocate({ ...fixed, ...texture, rows: 4000, columns, growable: true }, 2500);
        buffer.write(
          Float32Array.from({ length: 2499 * columns }, (_, index) => columns + index),
          1,
        );
        const read = await buffer.read();
        counts.push(read.filter((value, index) => value === (index < columns ? 0 : index)).length);
      }
      return counts;
    },
    expected: [2500 * 1003, 2500 * 1004],
  },
  'an update in place sees the step, its arguments and the last run': {
    async run({ device, program, ramp, bind, values }) {
      const buffers = { sum: ramp(), x: ramp() };
      const executable = await device.load(program(['accumulate', ['sum', 'x'], ['sum'], [10]]));
      executable.run(bind(buffers), 3);
      executable.run(bind(buffers), 2);
      return values(buffers.sum);
    },
    expected: ramp(1 + (10 + 11 + 12) + (10 + 11)),
  },
  'a temporary can be written several times in a step': {
    async run({ device, program, ramp, bind, values }) {
      const buffers = { x: ramp(), y: ramp(0) };
      const executable = await device.load(
        program(
          ['accumulate', ['x', 'x'], ['t0'], [1]],
          ['accumulate', ['t0', 'x'], ['t1'], [1]],
          ['accumulate', ['t1', 't1'], ['t0'], [-3]],
          ['accumulate', ['t0', 't1'], ['t0'], [7]],
          ['accumulate', ['t0', 'x'], ['y'], [0]],
        ),
      );
      executable.run(bind(buffers), 1);
      return values(buffers.y);
    },
    expected: ramp(-6 + 3 * 7),
  },
  'one call updates two buffers, even when only one has been updated before': {
    async run({ device, program, ramp, bind, values }) {
      const buffers = bind({ a: ramp(1), b: ramp(0) });
      const fibonacci = await device.load(program(['exchange', ['a', 'b'], ['a', 'b']]));
      const double = await device.load(program(['accumulate', ['a', 'a'], ['a'], [1]]));
      fibonacci.run(buffers, 6);
      double.run(buffers, 1);
      fibonacci.run(buffers, 2);
      return Promise.all([...buffers.values()].map(values));
    },
    expected: [ramp(10 + 8), ramp(8 + 18)],
  },
  'growable byte buffers of different sizes can take turns': {
    async run({ device, program, growable, ramp, bind, values }) {
      const executable = await device.load(program(['bytes', ['pixels'], ['y'], [2]]));
      const y = ramp(0);
      const results = [];
      for (const [scale, rows] of [
        [1, 4],
        [17, 500],
      ]) {
        const pixels = device.allocate(growable('uint8'), rows);
        pixels.write(
          Uint8Array.from({ length: 15 }, (_, index) => scale * (index + 1)),
          1,
        );
        executable.run(bind({ pixels, y }), 1);
        results.push(await values(y));
      }
      return results;
    },
    expected: [ramp(1), ramp(17)],
  },
  'writes, runs and reads take effect in the order of the calls': {
    async run({ device, program, ramp, bind, values }) {
      const x = ramp();
      const double = await device.load(program(['accumulate', ['x', 'x'], ['x'], [1]]));
      const reads = [values(x)];
      double.run(bind({ x }), 1);
      reads.push(values(x));
      x.write(new Float32Array(10), 1);
      double.run(bind({ x }), 1);
      reads.push(values(x));
      x.dispose();
      return Promise.all(reads);
    },
    expected: [ramp(1), ramp(2), [...ramp(4).slice(0, 5), ...zeros(10)]],
  },
  'a buffer that cannot fit is refused, and the device goes on': {
    async run({ device, fixed, growable, ramp, values, codeOf }) {
      const x = ramp();
      const huge = { ...fixed, rows: 2 ** 20, columns: 2 ** 20, width: 2 ** 19, height: 2 ** 19 };
      const codes = [
        await codeOf(() => device.allocate(huge)),
        await codeOf(() => device.allocate(growable('uint8'), 3001)),
      ];
      return [codes, await values(x), await values(ramp(2))];
    },
    expected: [['tooLarge', 'tooLarge'], ramp(1), ramp(2)],
  },
  'misuse is refused before any kernel runs': {
    async run({ device, fixed, program, ramp, bind, values, codeOf }) {
      const [x, freed] = [ramp(), ramp()];
      freed.dispose();
      const executable = await device.load(program(['accumulate', ['x', 'y'], ['x'], [1]]));
      const narrow = device.allocate({ ...fixed, columns: 1 });
      const codes = [
        await codeOf(() => executable.run(bind({ x }), 1)),
        await codeOf(() => executable.run(bind({ x, y: freed }), 1)),
        await codeOf(() => executable.run(bind({ x, y: narrow }), 1)),
        await codeOf(() => x.write(new Float32Array(10), 2)),
        await codeOf(() => freed.read()),
      ];
      executable.dispose();
      codes.push(await codeOf(() => executable.run(bind({ x, y: x }), 1)));
      return [codes, await values(x)];
    },
    expected: [['internal', 'internal', 'internal', 'internal', 'disposed', 'disposed'], ramp(1)],
  },
  'a disposed device refuses work': {
    async run({ device, program, ramp, codeOf }) {
      const x = ramp();
      const loading = codeOf(() => device.load(program(['accumulate', ['x', 'x'], ['x'], [1]])));
      device.dispose();
      return [await loading, await codeOf(() => x.read()), await codeOf(() => ramp())];
    },
    expected: ['disposed', 'disposed', 'disposed'],
  },
};

prepareDawn();
for (const backend of ['wasm', 'webgpu']) {
  describe(`${backend} in Node`, async () => {
    const { openDevice } = await importSource('src/backends/open.ts');
    const kernels = await assembleKernels();
    for (const [name, { run, expected }] of Object.entries(CASES)) {
      test(name, async () =>
        assert.deepEqual(await run(toolsFor((await openDevice(backend)).device, kernels)), expected),
      );
    }
  });
}

const beds = { Chromium: chromiumBed(), Firefox: firefoxBed() };
after(() => Promise.all(Object.values(beds).map((bed) => bed.close())));

const RUNS = [
  ...['wasm', 'webgl2', 'webgl1', 'webgpu'].map((backend) => [backend, 'Chromium']),
  ...cases([], ['webgpu', 'Firefox']),
];

for (const [backend, browser] of RUNS) {
  test(`${backend} in ${browser}`, (t) =>
    beds[browser].withPage(async (page) => {
      await installTools(page);
      // The devices stay open, so each case also runs on a context that the earlier ones have used.
      for (const [name, { run, expected }] of Object.entries(CASES)) {
        await t.test(name, async () => {
          assert.deepEqual(await page.evaluate(`openTools('${backend}').then({ ${run} }.run)`), expected);
        });
      }
    }));
}
