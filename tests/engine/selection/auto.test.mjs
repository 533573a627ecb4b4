// 'auto' in Chromium: which back end wins, what it reports, and that a fit is the same fit after it has moved.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { FULL } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { disguise } from './disguise.mjs';
import { distance } from './problem.mjs';

/** With these, 60 steps on wasm are a long fit. */
const WEBGL_WINS = { wasm: 200, webgl: 0.1 };

/** WebGL then needs two textures for the data, where the others need one buffer. */
const PAGED = { textureSize: 16 };

const disguised = async (file) => {
  const bytes = await readFile(file);
  return file.endsWith('worker.js') ? `(${disguise})(${JSON.stringify(WEBGL_WINS)});\n${bytes}` : bytes;
};
const [server, browser] = await Promise.all([serve({ read: disguised }), launchChromium()]);
after(() => Promise.all([server.close(), browser.close()]));

/** Runs `work` in a page that has the members of problem.mjs, and `create(options)`, as globals. */
async function inPage(costs, work, argument) {
  const page = await openPage(browser, server.url);
  try {
    await page.evaluate(disguise, costs);
    await page.evaluate(async () => {
      const [{ createModel }, problem] = await Promise.all([
        import('/dist/index.js'),
        import('/tests/engine/selection/problem.mjs'),
      ]);
      const create = (options) => createModel(problem.SPEC, { seed: 1, worker: false, tune: false, ...options });
      Object.assign(globalThis, problem, { create });
    });
    const result = await page.evaluate(work, argument);
    assert.deepEqual(page.errors, []);
    return result;
  } finally {
    await page.close();
  }
}

/* global create, examples, weightsOf, FIT, calls, costs */

/** In the page: the same fit under 'auto' and on wasm. */
async function fitBoth({ options, fit, streamed } = {}) {
  // The stream reuses its arrays, as it may.
  function* chunks() {
    const chunk = examples(40);
    for (let first = 0; first < 160; first += 40) {
      for (const name of ['x', 'y']) chunk[name].data.set(examples(40, first)[name].data);
      yield chunk;
    }
  }
  const train = async (options) => {
    const model = await create(options);
    const visited = new Set([model.backend]);
    const onProgress = () => visited.add(model.backend);
    const settings = { ...FIT, validation: examples(20, 500), ...fit, onProgress };
    const { history, bestEpoch } = await model.fit(streamed ? chunks : examples(160), settings);
    // A later call goes on with the optimiser's state, wherever that now is.
    await model.learn(examples(8));
    const { backend, backendReason: reason, backendTimings: timings, device } = model;
    const losses = history.flatMap(({ loss, validation }) => [loss, validation.loss]);
    const weights = await weightsOf(model);
    await model.dispose();
    return { backend, reason, timings, device, visited: [...visited], losses, bestEpoch, weights };
  };
  return [await train(options), await train({ backend: 'wasm' })];
}

function assertSameFit([auto, wasm], tolerance = 1e-3) {
  assert.equal(auto.losses.length, wasm.losses.length);
  assert.ok(distance(auto.losses, wasm.losses) <= tolerance, `${auto.losses} against ${wasm.losses}`);
  assert.ok(
    distance(auto.weights, wasm.weights) <= tolerance,
    `weights differ by ${distance(auto.weights, wasm.weights)}`,
  );
}

const timed = ({ timings }) => timings.filter(({ msPerStep }) => msPerStep > 0).map(({ backend }) => backend);

test('a long fit starts on wasm, moves to the fastest back end, and ends as if it had not moved', async () => {
  const runs = await inPage({ wasm: 200, webgpu: 0.1, webgl: 1, ...PAGED }, fitBoth, { fit: { validation: 0.2 } });
  const [auto] = runs;
  assert.deepEqual(auto.visited, ['wasm', 'webgpu'], auto.reason);
  assert.deepEqual(timed(auto), ['wasm', 'webgpu', 'webgl2']);
  assert.match(auto.reason, /^webgpu was chosen because a step took .* ms on wasm, .* ms on webgpu, .* ms on webgl2$/);
  assert.equal(auto.device, 'Test adapter');
  assertSameFit(runs);
});

if (FULL)
  test('a later rival displaces an earlier leader', async () => {
    const runs = await inPage({ wasm: 200, webgpu: 1, webgl: 0.1, ...PAGED }, fitBoth);
    assert.deepEqual(runs[0].visited, ['wasm', 'webgl2'], runs[0].reason);
    assertSameFit(runs);
  });

test('a graph model with lengths moves with all its tensors, and predicts small batches as it did', async () => {
  const runs = await inPage({ ...WEBGL_WINS, textureSize: 32 }, async () => {
    const { createModel } = await import('/dist/index.js');
    const { graphExamples, NOISY_GRAPH } = await import('/tests/engine/graph-problem.mjs');
    const train = async (backend) => {
      const model = await createModel(NOISY_GRAPH, { backend, seed: 1, worker: false, tune: false });
      const { history } = await model.fit(graphExamples(160), { ...FIT, validation: 0.2 });
      const { x, lengths } = graphExamples(2);
      const { kind, size } = await model.predict(x, { lengths });
      const losses = [...history.map(({ validation }) => validation.loss), ...kind.data, ...size.data];
      return { backend: model.backend, losses, weights: await weightsOf(model) };
    };
    return [await train('auto'), await train('wasm')];
  });
  assert.equal(runs[0].backend, 'webgl2');
  assertSameFit(runs);
});

test('a slower GPU is timed and left, and the trial changes no bit', async () => {
  const runs = await inPage({ wasm: 200, webgl: 15, ...PAGED }, fitBoth);
  assert.deepEqual(runs[0].visited, ['wasm']);
  assert.deepEqual(timed(runs[0]), ['wasm', 'webgl2'], runs[0].reason);
  assertSameFit(runs, 0);
});

test('software drivers are refused with their reasons, and not timed', async () => {
  const [auto] = await inPage({ wasm: 200 }, fitBoth);
  assert.deepEqual(timed(auto), ['wasm']);
  assert.match(auto.reason, /^wasm was chosen because webgpu runs on a software adapter.*software driver.*llvmpipe$/);
});

test('a rival that uses up the budget ends the trial', async () => {
  const runs = await inPage({ wasm: 200, webgpu: 5000, webgl: 0.1 }, fitBoth);
  assert.deepEqual(runs[0].visited, ['wasm']);
  assert.match(runs[0].reason, /webgl2 was passed over because the time for trials ran out/);
  assertSameFit(runs, 0);
});

if (FULL)
  test('a trial that ran out of time is repeated by a much longer fit, and a finished one is not', async () => {
    const seen = await inPage({ wasm: 200, webgpu: 5000, webgl: 0.1 }, async () => {
      const model = await create();
      const fit = async (epochs) => {
        const before = calls.webgpu;
        await model.fit(examples(160), { ...FIT, epochs });
        return [model.backend, calls.webgpu > before];
      };
      const outcomes = [await fit(3)];
      costs.webgpu = 1;
      outcomes.push(await fit(3), await fit(8));
      costs.webgl = 50;
      return [...outcomes, await fit(8)];
    });
    assert.deepEqual(seen, [
      ['wasm', true],
      ['wasm', false],
      ['webgl2', true],
      ['webgl2', false],
    ]);
  });

test('a short fit opens no GPU', async () => {
  const seen = await inPage({ wasm: 5, webgpu: 0.01, webgl: 0.01 }, async () => {
    const model = await create();
    await model.fit(examples(160), FIT);
    return [model.backend, model.backendTimings, calls.webgl + calls.webgpu];
  });
  assert.deepEqual(seen, ['wasm', [], 0]);
});

test('the model follows in a worker, and so does a stream that reuses its arrays', async () => {
  const runs = await inPage({}, fitBoth, { options: { worker: true }, fit: { epochs: 4 }, streamed: true });
  assert.deepEqual(runs[0].visited, ['wasm', 'webgl2'], runs[0].reason);
  assert.deepEqual(timed(runs[0]), ['wasm', 'webgl2']);
  assertSameFit(runs);
  assertSameFit(await inPage(WEBGL_WINS, fitBoth, { fit: { epochs: 4 }, streamed: true }));
});

test('a GPU that is lost during its trial, and an abort during one, cost the model nothing', async () => {
  const seen = await inPage(WEBGL_WINS, async () => {
    const { prototype } = WebGL2RenderingContext;
    const { flush } = prototype;
    const outcomes = [];
    for (const fault of ['loss', 'abort']) {
      const controller = new AbortController();
      // Only a run of steps flushes.
      prototype.flush = function () {
        if (fault === 'abort') controller.abort();
        else this.getExtension('WEBGL_lose_context').loseContext();
        flush.call(this);
      };
      const model = await create();
      const code = await model.fit(examples(160), { ...FIT, signal: controller.signal }).catch((error) => error.code);
      const { loss } = await model.learn(examples(8));
      outcomes.push({ code, loss, backend: model.backend, reason: model.backendReason });
    }
    return outcomes;
  });
  assert.equal(seen[0].code.history.length, 3);
  assert.match(seen[0].reason, /webgl2 was passed over because .*context was lost/);
  assert.equal(seen[0].backend, 'webgl1');
  assert.deepEqual([seen[1].code, seen[1].backend], ['aborted', 'wasm']);
  for (const { loss } of seen) assert.ok(loss < 2);
});

test('the model answers during a trial, and what is changed then moves with it', async () => {
  const seen = await inPage(WEBGL_WINS, async () => {
    const model = await create();
    const [name, bias] = Object.entries(await model.getWeights()).at(-1);
    const { prototype } = WebGL2RenderingContext;
    const { flush } = prototype;
    let change;
    prototype.flush = function () {
      change ??= [model.backend, model.setWeights({ [name]: { ...bias, data: Float32Array.of(3, 0, -3) } })];
      flush.call(this);
    };
    await model.fit(examples(160), { ...FIT, optimizer: { type: 'sgd', learningRate: 1e-12 } });
    await change[1];
    return [change[0], model.backend, (await model.getWeights())[name].data[0]];
  });
  assert.deepEqual(seen, ['wasm', 'webgl2', 3]);
});

test('a fit with another step is judged again, and may move back; float16 holds on the GPU alone', async () => {
  const seen = await inPage(WEBGL_WINS, async () => {
    const model = await create({ precision: 'float16' });
    const backends = [];
    for (const [batchSize, wasm, webgl] of [
      [8, 200, 0.1],
      [8, 1, 10],
      [4, 1, 10],
    ]) {
      Object.assign(costs, { wasm, webgl });
      await model.fit(examples(160), { ...FIT, batchSize });
      backends.push(`${model.backend} ${model.precision}`);
    }
    return backends;
  });
  assert.deepEqual(seen, ['webgl2 float16', 'webgl2 float16', 'wasm float32']);
});

test('a small prediction is answered on wasm with the present weights, while that is quicker', async () => {
  const seen = await inPage(WEBGL_WINS, async () => {
    const model = await create();
    await model.fit(examples(160), FIT);
    Object.assign(costs, { wasm: 0.01, webgl: 1 });
    const ask = async (rows) => {
      const before = calls.webgl;
      const { data } = await model.predict(examples(rows).x);
      return { on: calls.webgl > before ? 'gpu' : 'wasm', first: [...data.subarray(0, 3)] };
    };
    const pairs = [[await ask(1), await ask(64)]];
    await model.learn(examples(32), { epochs: 3 });
    pairs.push([await ask(1), await ask(64)]);
    const [name, bias] = Object.entries(await model.getWeights()).at(-1);
    await model.setWeights({ [name]: { ...bias, data: Float32Array.of(3, 0, -3) } });
    pairs.push([await ask(1), await ask(64)]);
    await model.fit(examples(160), { ...FIT, epochs: 1, onEpoch: () => pairs.push(Promise.all([ask(1)])) });
    pairs.push([...(await pairs.pop()), await ask(64)]);

    costs.wasm = 500;
    const slow = [];
    for (let i = 0; i < 6; i++) slow.push((await ask(2)).on);
    const refusal = await model.predict({ shape: [1, 5], data: new Float32Array(5) }).catch((error) => error.code);
    return { pairs, slow, refusal, backend: model.backend };
  });
  assert.equal(seen.backend, 'webgl2');
  for (const [i, [small, large]] of seen.pairs.entries()) {
    assert.deepEqual([small.on, large.on], ['wasm', 'gpu']);
    assert.ok(distance(small.first, large.first) < 1e-4);
    if (i > 0) assert.ok(distance(small.first, seen.pairs[i - 1][0].first) > 1e-3, 'the weights had changed');
  }
  assert.deepEqual(seen.slow, ['wasm', 'wasm', 'gpu', 'gpu', 'gpu', 'gpu']);
  assert.equal(seen.refusal, 'invalidData');
});

test('predictions between calls of learn stop copying the weights once that costs more than the GPU', async () => {
  const seen = await inPage(WEBGL_WINS, async () => {
    const model = await create();
    await model.fit(examples(160), FIT);
    Object.assign(costs, { wasm: 0.01, webgl: 0.1 });
    // A copy reads every weight, and a prediction one tensor.
    const [{ prototype }, now] = [WebGL2RenderingContext, performance.now];
    const { readPixels } = prototype;
    let reads = 0;
    performance.now = () => now() + 5 * reads;
    prototype.readPixels = function (...parameters) {
      reads++;
      readPixels.apply(this, parameters);
    };
    const lastPlace = async (between) => {
      let before;
      for (let i = 0; i < 6; i++) {
        await between();
        before = calls.webgl;
        await model.predict(examples(1).x);
      }
      return calls.webgl > before ? 'gpu' : 'wasm';
    };
    return [await lastPlace(() => model.learn(examples(8))), await lastPlace(() => {})];
  });
  assert.deepEqual(seen, ['gpu', 'wasm']);
});
