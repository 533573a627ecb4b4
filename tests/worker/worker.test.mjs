// The built library in a page: it trains off the page's thread, stops when told, and copes without a worker.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { after, describe, test } from 'node:test';
import { promisify } from 'node:util';

import { cases } from '../support/extent.mjs';
import { chromiumBed } from '../backends/harness.mjs';
import { serve } from '../support/server.mjs';

const chromium = chromiumBed();
after(() => chromium.close());

/** Gives the page `homegrad`, `problem`, and the `workers` that it starts, with the calls that are sent to them. */
async function install(library) {
  const workers = [];
  globalThis.Worker = class extends Worker {
    calls = [];
    constructor(...parameters) {
      super(...parameters);
      workers.push(this);
    }
    postMessage(message, transfer) {
      if (message.method) this.calls.push(message.method);
      super.postMessage(message, transfer);
    }
  };
  Object.assign(globalThis, {
    workers,
    homegrad: await import(library),
    problem: await import('/tests/worker/problem.mjs'),
  });
}

const withLibrary = (use, library = '/dist/index.js') =>
  chromium.withPage(async (page, server) => {
    await page.evaluate(install, library);
    return use(page, server);
  });

async function assertLearns(page, options, { backend = options.backend, inWorker }) {
  const result = await page.evaluate((options) => globalThis.problem.learn(globalThis.homegrad, options), options);
  assert.equal(result.backend, backend);
  assert.ok(result.accuracy > 0.9, `accuracy ${result.accuracy}`);
  assert.equal(await page.evaluate(() => globalThis.workers.some(({ calls }) => calls.includes('fit'))), inWorker);
}

/** In the page: trains without end and with no animation frames, watches the page's pulse, then aborts. */
async function trainAndAbort(options) {
  const { homegrad, problem } = globalThis;
  globalThis.requestAnimationFrame = () => 0;
  const model = await homegrad.createModel(problem.spec(128, 784), { seed: 1, ...options });
  const data = problem.examples(2048, 784);
  const before = await model.evaluate(data);
  const controller = new AbortController();
  const { promise: warm, resolve: onWarm } = Promise.withResolvers();
  let step = 0;
  // The first epoch may stand still for the tuner.
  const onProgress = (progress) => (step = progress.step) > 32 && onWarm();
  const fit = model.fit(data, { epochs: 10000, batchSize: 64, signal: controller.signal, onProgress });
  await Promise.race([warm, fit]);

  const firstStep = step;
  let longestPause = 0;
  for (const start = performance.now(); performance.now() - start < 1000;) {
    const last = performance.now();
    await new Promise((resolve) => setTimeout(resolve));
    longestPause = Math.max(longestPause, performance.now() - last);
  }
  const steps = step - firstStep;
  const { shape } = await model.predict(problem.examples(2, 784).x);

  const abortTime = performance.now();
  controller.abort();
  const error = await fit.catch((error) => error);
  const abortDelay = performance.now() - abortTime;
  const after = await model.evaluate(data);
  const { history } = await model.fit(problem.examples(64, 784), { batchSize: 64 });
  const aborted = error instanceof homegrad.HomegradError && error.code;
  return { steps, longestPause, shape, aborted, abortDelay, losses: [before.loss, after.loss], epochs: history.length };
}

describe('while a model trains', () => {
  const places = cases(
    [{ backend: 'webgl2' }, { backend: 'wasm', worker: false }],
    { backend: 'wasm' },
    { backend: 'webgl1' },
    { backend: 'webgpu' },
  );
  for (const options of places) {
    test(`the page goes on, and an abort leaves a usable model: ${JSON.stringify(options)}`, async () => {
      const result = await withLibrary((page) => page.evaluate(trainAndAbort, options));
      assert.ok(result.steps > 0, 'training stopped with the animation frames');
      assert.ok(result.longestPause < 250, `the page froze for ${result.longestPause} ms`);
      assert.deepEqual(result.shape, [2, 3]);
      assert.equal(result.aborted, 'aborted');
      assert.ok(result.abortDelay < 500, `the abort took ${result.abortDelay} ms`);
      assert.ok(result.losses[1] < result.losses[0], `the finished steps were lost: ${result.losses}`);
      assert.equal(result.epochs, 1);
    });
  }

  for (const backend of ['webgl2', 'webgl1', 'webgpu']) {
    test(`${backend} reads back once for a run of steps, never for each`, async () => {
      const { steps, reports, reads } = await withLibrary((page) =>
        page.evaluate(async (backend) => {
          const { homegrad, problem } = globalThis;
          // Snapshots go by the clock, and tests/engine/recovery checks their pace.
          const options = { backend, worker: false, experimental: { snapshots: false } };
          const model = await homegrad.createModel(problem.spec(), options);
          const data = problem.examples(4096);
          await model.fit(data, { batchSize: 8 });
          const counts = { steps: 0, reports: 0, reads: 0 };
          const [{ prototype }, method] = {
            webgl1: [WebGLRenderingContext, 'readPixels'],
            webgl2: [WebGL2RenderingContext, 'readPixels'],
            webgpu: [GPUBuffer, 'mapAsync'],
          }[backend];
          const original = prototype[method];
          prototype[method] = function (...parameters) {
            counts.reads++;
            return original.apply(this, parameters);
          };
          const onProgress = ({ step }) => Object.assign(counts, { steps: step, reports: counts.reports + 1 });
          await model.fit(data, { batchSize: 8, onProgress });
          return counts;
        }, backend),
      );
      assert.equal(steps, 512);
      assert.ok(reads > 0 && reads <= reports + 2 && reads < steps / 2, `${reads} reads for ${reports} reports`);
    });
  }
});

test('importing the library starts nothing', () =>
  withLibrary(async (page, server) => {
    assert.equal(await page.evaluate(() => globalThis.workers.length), 0);
    const since = server.requests.slice(server.requests.lastIndexOf('/index.html'));
    assert.deepEqual(
      since.filter((path) => /wasm|dist\/worker/.test(path)),
      [],
    );
    assert.deepEqual(
      await page.evaluate(() => Object.keys(globalThis.homegrad)),
      Object.keys(await import('homegrad')),
    );
  }));

test('models share one worker, and behave there as they do on the page', async () => {
  const [remote, local, workers] = await withLibrary((page) =>
    page.evaluate(async () => {
      const { homegrad, problem } = globalThis;
      const failure = (promise) => promise.catch((error) => [error instanceof homegrad.HomegradError, error.code]);
      async function tour(worker) {
        const options = { backend: 'wasm', seed: 1, worker };
        const model = await homegrad.createModel(problem.spec(), options);
        const data = problem.examples(50);
        const { history } = await model.fit(data, { epochs: 2 });
        const bytes = await model.save();
        const copy = await homegrad.loadModel(bytes, options);
        await model.setWeights(await copy.getWeights());
        const errors = [
          await failure(homegrad.createModel({ ...problem.spec(), loss: 'none' }, options)),
          await failure(homegrad.loadModel(bytes.subarray(0, 40), options)),
          await failure(model.predict(problem.examples(2, 4).x)),
        ];
        const predictions = [[...(await model.predict(data.x)).data], [...(await copy.predict(data.x)).data]];
        const endless = failure(model.fit(data, { epochs: 10000 }));
        await Promise.all([model.dispose(), model.dispose()]);
        errors.push(await endless, await failure(model.save()));
        const { spec, backend, backendReason, device } = copy;
        return { history, errors, predictions, size: bytes.length, spec, backend, backendReason, device };
      }
      return [await tour(true), await tour(false), globalThis.workers.length];
    }),
  );
  assert.deepEqual(remote, local);
  assert.deepEqual(remote.predictions[0], remote.predictions[1]);
  const codes = ['invalidSpec', 'invalidFile', 'invalidData', 'disposed', 'disposed'];
  assert.deepEqual(
    remote.errors,
    codes.map((code) => [true, code]),
  );
  assert.equal(workers, 1);
});

test('a loop of short calls leaves the worker, long work goes back to it, and no result changes', async () => {
  const { remote, local, sent, code } = await withLibrary((page) =>
    page.evaluate(async () => {
      const { homegrad, problem, workers } = globalThis;
      const [data, one] = [problem.examples(256), problem.examples(1)];
      const step = async (model, i, worker) => {
        await model.setLearningRate(0.01 / (i + 1));
        const x = { ...one.x, data: one.x.data.slice() };
        const answer = model.predict(x);
        if (worker) x.data.fill(NaN);
        return [
          [...(await answer).data],
          await model.learn({ ...data, y: { ...data.y, data: data.y.data.map((y) => (y + i) % 3) } }),
        ];
      };
      async function tour(worker, lengths) {
        const model = await homegrad.createModel(problem.spec(), { seed: 1, worker });
        const seen = [await model.learn(data, { optimizer: { type: 'adam' } })];
        const changes = [
          () => model.evaluate(problem.examples(5)),
          () => model.fit(data, { epochs: 2 }),
          async () => {
            await model.summary();
            return Promise.all([model.predict(one.x), model.predict(one.x), model.setTrainable({ dense1: false })]);
          },
          async () => {
            const before = workers[0].calls.length;
            const answers = await Promise.all(Array.from({ length: 20 }, () => model.predict(one.x)));
            // So many at once would hold the page up.
            return [answers, !worker || workers[0].calls.length - before >= 16];
          },
          // It is not awaited, and still comes before the next call.
          () => void model.learn(data),
        ];
        for (const [turn, change] of changes.entries()) {
          // The first tour goes on until three steps have sent nothing, and the second takes as many steps.
          let i = 0;
          for (let quiet = 0; i < (lengths[turn] ?? 5000) && !(worker && quiet === 3); i++) {
            const before = workers[0].calls.length;
            seen.push(await step(model, i, worker));
            if (workers[0].calls.length === before) quiet++;
          }
          lengths[turn] = i;
          seen.push(await change());
        }
        return { model, seen: [...seen, [...(await model.save())]] };
      }
      const lengths = [];
      const [remote, local] = [await tour(true, lengths), await tour(false, lengths)];
      for (let before; before !== workers[0].calls.length; await remote.model.predict(one.x)) {
        before = workers[0].calls.length;
      }
      const timer = { hasFired: false };
      // This loop would never end if the page's answers kept other tasks out.
      setTimeout(() => (timer.hasFired = true));
      while (!timer.hasFired) await remote.model.predict(one.x);
      workers[0].dispatchEvent(new ErrorEvent('error'));
      const code = await remote.model.predict(one.x).catch((error) => error.code);
      return { remote: remote.seen, local: local.seen, sent: { lengths, calls: workers[0].calls }, code };
    }),
  );
  assert.ok(Math.max(...sent.lengths) < 5000, 'the calls stayed in the worker');
  assert.ok(sent.calls.includes('fit'));
  assert.deepEqual(remote, local);
  assert.equal(code, 'deviceLost');
});

test('a worker that is killed rejects its calls, and the next model gets a new one', () =>
  withLibrary(async (page) => {
    const codes = await page.evaluate(async () => {
      const { homegrad, problem, workers } = globalThis;
      const model = await homegrad.createModel(problem.spec(), { backend: 'wasm' });
      const onProgress = () => workers.pop()?.terminate();
      const code = (error) => error.code;
      const codes = [
        await model.fit(problem.examples(64), { epochs: 10000, onProgress }).catch(code),
        await model.save().catch(code),
      ];
      await model.dispose();
      return codes;
    });
    assert.deepEqual(codes, ['deviceLost', 'deviceLost']);
    await assertLearns(page, { backend: 'wasm' }, { inWorker: true });
  }));

test('the worker ends a while after its last model', () =>
  withLibrary(async (page) => {
    await page.clock.install();
    await assertLearns(page, { backend: 'wasm' }, { inWorker: true });
    const [worker] = page.workers();
    await Promise.all([new Promise((resolve) => worker.once('close', resolve)), page.clock.fastForward(10_000)]);
    await assertLearns(page, { backend: 'wasm' }, { inWorker: true });
  }));

test('imported from another origin, it still trains in a worker', async (t) => {
  const cdn = await serve({ cors: true });
  t.after(() => cdn.close());
  await withLibrary((page) => assertLearns(page, { backend: 'wasm' }, { inWorker: true }), `${cdn.url}/dist/index.js`);
});

describe("it trains on the page's thread", () => {
  test('where there are no workers', () =>
    withLibrary(async (page) => {
      await page.evaluate(() => delete globalThis.Worker);
      await assertLearns(page, {}, { backend: 'wasm', inWorker: false });
    }));

  test('where a Content-Security-Policy forbids them', () =>
    withLibrary(async (page) => {
      await page.evaluate(() => {
        const policy = { httpEquiv: 'Content-Security-Policy', content: "worker-src 'none'" };
        document.head.append(Object.assign(document.createElement('meta'), policy));
      });
      await assertLearns(page, { backend: 'wasm' }, { inWorker: false });
    }));

  test('where WebGL is asked for and workers have none', () =>
    withLibrary(async (page) => {
      await page.route('**/dist/worker.js', async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, body: `delete globalThis.OffscreenCanvas;\n${await response.text()}` });
      });
      await assertLearns(page, { backend: 'webgl2' }, { inWorker: false });
    }));
});

test('a core that cannot be fetched is named, and a later try works', () =>
  withLibrary(async (page) => {
    await page.route('**/*.wasm', (route) => route.fulfill({ status: 503 }));
    const message = await page.evaluate(() =>
      globalThis.homegrad.createModel(globalThis.problem.spec()).catch((error) => error.message),
    );
    assert.match(message, /could not load .*\.wasm: the server answered 503/);
    await page.unroute('**/*.wasm');
    await assertLearns(page, { backend: 'wasm' }, { inWorker: true });
  }));

test('a Node process ends by itself, even with a model that was not disposed of', async () => {
  const script = `
    import { createModel } from '${new URL('../../dist/index.js', import.meta.url)}';
    import { examples, spec } from '${new URL('problem.mjs', import.meta.url)}';
    const model = await createModel(spec());
    console.log(model.backend, (await model.fit(examples(64), { epochs: 2 })).history.length);`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    timeout: 60_000,
  });
  assert.equal(stdout, 'wasm 2\n');
});
