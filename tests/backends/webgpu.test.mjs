// What only WebGPU has to get right: errors that come late, a lost device, long dispatches, and work that is done once.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { cases } from '../support/extent.mjs';
import { chromiumBed, firefoxBed, installTools } from './harness.mjs';

const [chromium, firefox] = [chromiumBed(), firefoxBed()];
after(() => Promise.all([chromium.close(), firefox.close()]));

/** In the page: `spy` gives the list of a method's later calls, and lets `change` alter their arguments. */
function installSpy() {
  globalThis.spy = ({ prototype }, method, change = () => {}) => {
    const calls = [];
    const original = prototype[method];
    prototype[method] = function (...parameters) {
      change(...parameters);
      const result = original.apply(this, parameters);
      calls.push({ parameters, result });
      return result;
    };
    return calls;
  };
}

const inPage = (run, bed = chromium) =>
  bed.withPage(async (page) => {
    await installTools(page);
    await page.evaluate(installSpy);
    return page.evaluate(run);
  });

test('models share one device with the default limits, and the last one destroys it', async () => {
  const result = await inPage(async () => {
    const { openTools, spy } = globalThis;
    const [requests, destroyed] = [spy(GPUAdapter, 'requestDevice'), spy(GPUDevice, 'destroy')];
    const [first, second] = await Promise.all([openTools('webgpu'), openTools('webgpu')]);
    const x = second.ramp();
    first.device.dispose();
    const survivor = [(await second.values(x))[14], destroyed.length];
    second.device.dispose();
    const { maxInputs, maxBufferBytes } = second.device.target;
    const asked = requests.map(({ parameters }) => Object.keys(parameters[0]?.requiredLimits ?? {}).length);
    return { asked, survivor, destroyed: destroyed.length, limits: [maxInputs, maxBufferBytes] };
  });
  assert.deepEqual(result, { asked: [0], survivor: [15, 0], destroyed: 1, limits: [8, 2 ** 27] });
});

test('after the first run, 64 steps and their read-back make nothing and are two submits', async () => {
  const result = await inPage(async () => {
    const { openTools, spy } = globalThis;
    const { device, program, ramp, bind, values } = await openTools('webgpu');
    const buffers = bind({ sum: ramp(0), x: ramp() });
    const source = program(['accumulate', ['sum', 'x'], ['sum'], [1]]);
    const executable = await device.load(source);
    executable.run(buffers, 1);
    await values(buffers.get('sum'));
    const made = ['createBuffer', 'createBindGroup', 'createShaderModule'].map((method) => spy(GPUDevice, method));
    const submits = spy(GPUQueue, 'submit');
    executable.run(buffers, 64);
    const [sum] = await values(buffers.get('sum'));
    const counts = { sum, made: made.flat().length, submits: submits.length };
    await device.load(source);
    return { ...counts, recompiled: made[2].length };
  });
  assert.deepEqual(result, { sum: 1 + (64 * 65) / 2, made: 0, submits: 2, recompiled: 0 });
});

test('a run of many dispatches goes out in several submits, and takes each step once', async () => {
  const result = await inPage(async () => {
    const { openTools, spy } = globalThis;
    const { device, program, ramp, bind, values } = await openTools('webgpu');
    const buffers = bind({ sum: ramp(0), x: ramp() });
    const executable = await device.load(program(...Array(5).fill(['accumulate', ['sum', 'x'], ['sum'], [1]])));
    const submits = spy(GPUQueue, 'submit');
    executable.run(buffers, 64);
    return { submits: submits.length, sum: (await values(buffers.get('sum')))[0] };
  });
  assert.deepEqual(result, { submits: 3, sum: (5 * 64 * 65) / 2 });
});

test('a dispatch longer than one line of workgroups reaches every item once', async () => {
  const wrong = await inPage(async () => {
    const { device, fixed, program, bind } = await globalThis.openTools('webgpu');
    const layout = { ...fixed, rows: 64 * 32768 + 77, columns: 1 };
    const source = program(['accumulate', ['x', 'x'], ['x'], [1]]);
    [source.buffers[0].layout, source.kernels[0].workItems] = [layout, layout.rows];
    const x = device.allocate(layout);
    x.write(new Float32Array(layout.rows).map((_, index) => index));
    (await device.load(source)).run(bind({ x }), 1);
    return (await x.read()).findIndex((value, index) => value !== 2 * index);
  });
  assert.equal(wrong, -1);
});

test('memory that the GPU turns out to lack is tooLarge, and the model goes on', async () => {
  const result = await inPage(async () => {
    const { openTools, spy } = globalThis;
    const { device, program, ramp, bind, values, codeOf } = await openTools('webgpu');
    const x = ramp();
    const add = await device.load(program(['accumulate', ['x', 'y'], ['x'], [1]]));
    // An invalid buffer is what a failed allocation gives, with an error of another kind.
    let full = true;
    spy(GPUDevice, 'createBuffer', (options) => full && (options.usage = 0));
    const y = ramp();
    const loading = codeOf(() => device.load(program(['accumulate', ['x', 'x'], ['t0'], [1]])));
    full = false;
    add.run(bind({ x, y }), 1);
    const codes = [await codeOf(() => x.read()), await codeOf(() => y.read()), await loading];
    add.run(bind({ x, y: ramp(2) }), 1);
    return [codes, (await values(x))[0]];
  });
  assert.deepEqual(result, [['tooLarge', 'tooLarge', 'tooLarge'], 3]);
});

for (const [browser, bed] of cases([['Chromium', chromium]], ['Firefox', firefox])) {
  test(`a refused command fails its model's reads for good, and no other model's, in ${browser}`, async () => {
    const result = await inPage(async () => {
      const { openTools, spy } = globalThis;
      const [{ device, program, ramp, bind, codeOf }, other] = [await openTools('webgpu'), await openTools('webgpu')];
      const x = ramp();
      const double = await device.load(program(['accumulate', ['x', 'x'], ['x'], [1]]));
      spy(GPUDevice, 'createBindGroup', ({ entries }) => (entries[0].binding = 9));
      double.run(bind({ x }), 1);
      return [await codeOf(() => x.read()), await codeOf(() => x.read()), (await other.values(other.ramp()))[0]];
    }, bed);
    assert.deepEqual(result, ['internal', 'internal', 1]);
  });

  test(`a lost device gives no numbers, and the next model gets a new one, in ${browser}`, async () => {
    const result = await inPage(async () => {
      const { openTools, spy } = globalThis;
      const requests = spy(GPUAdapter, 'requestDevice');
      const { ramp, codeOf } = await openTools('webgpu');
      const x = ramp();
      (await requests[0].result).destroy();
      const codes = [await codeOf(() => x.read()), await codeOf(() => ramp())];
      const next = await openTools('webgpu');
      return [...codes, (await next.values(next.ramp()))[14]];
    }, bed);
    assert.deepEqual(result, ['deviceLost', 'deviceLost', 15]);
  });
}

test('a kernel that does not compile is named, with its line', async () => {
  const message = await inPage(async () => {
    const { device, program } = await globalThis.openTools('webgpu');
    const source = program(['accumulate', ['x', 'x'], ['x'], [1]]);
    source.kernels[0].source += '\nnonsense';
    return device.load(source).catch((error) => error.message);
  });
  assert.match(message, /refused the kernel accumulate: .* in "nonsense"/);
});

test('a model trains in Firefox', async () => {
  const { backend, accuracy } = await firefox.withPage((page) =>
    page.evaluate(async () => {
      const { learn } = await import('/tests/worker/problem.mjs');
      return learn(await import('/dist/index.js'), { backend: 'webgpu' });
    }),
  );
  assert.equal(backend, 'webgpu');
  assert.ok(accuracy > 0.9, `accuracy ${accuracy}`);
});
