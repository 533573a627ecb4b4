// A GPU that is lost or full costs no work: the result has the bits of a clean run, and an event says what happened.
/* global create, examples, failure, faults, FIT, homegrad, observe, weightsOf */

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { cases, FULL } from '../../support/extent.mjs';
import { inPage } from './page.mjs';

const moves = (events) => events.map(({ type, cause, from, to }) => `${type} ${cause} ${from} ${to}`);

function assertSameFit({ clean, hit }, expectedMoves) {
  assert.deepEqual([moves(clean.events), moves(hit.events)], [[], expectedMoves]);
  assert.deepEqual(hit.outcome, clean.outcome);
  assert.deepEqual(
    hit.steps,
    [...new Set(hit.steps)].sort((a, b) => a - b),
  );
  assert.equal(hit.steps.at(-1), clean.steps.at(-1));
}

for (const [backend, fault] of [
  ['webgl2', 'lose'],
  ['webgl1', 'exhaust'],
  ['webgpu', 'lose'],
]) {
  test(`a fit with a schedule, validation and early stopping goes on after '${fault}' on ${backend}`, async () => {
    const seen = await inPage(
      async ([backend, fault]) => {
        const options = {
          epochs: 8,
          optimizer: { type: 'adam', learningRate: 0.3 },
          schedule: { type: 'plateau', patience: 1, factor: 0.9 },
          warmupSteps: 5,
          validation: 0.25,
          earlyStopping: { patience: 2, minDelta: 0.3 },
        };
        const clean = await observe(await create(backend), examples(128), options);
        const onProgress = ({ step }) => {
          steps.push(step);
          if (step > 14 * (faults.struck + 1) && faults.struck < 2) faults.at(3, faults[fault]);
        };
        const steps = [];
        const hit = await observe(await create(backend), examples(128), { ...options, onProgress });
        return { clean, hit: { ...hit, steps } };
      },
      [backend, fault],
    );
    assertSameFit(
      seen,
      Array(2).fill(`recovered ${fault === 'lose' ? 'deviceLost' : 'outOfMemory'} ${backend} ${backend}`),
    );
    assert.ok(seen.clean.outcome.history.length < 8, 'the fit did not stop early');
    assert.ok(seen.hit.events[1].step > 0, 'no snapshot was taken during the fit');
  });
}

test('two models go on in the restored context when the browser gives no new one', async () => {
  const seen = await inPage(async () => {
    const [first, second, idle] = [await create('webgl2'), await create('webgl2'), await create('webgl2')];
    const clean = await observe(idle, examples(64));
    faults.refused = ['webgl2'];
    faults.at(700, faults.loseAndRestore);
    const hits = await Promise.all([first, second].map((model) => observe(model, examples(64))));
    // Its textures are of the context's first life, and freeing them must not disturb the second.
    await idle.dispose();
    await first.evaluate(examples(8));
    return { clean, hits, contexts: faults.contexts, events: first.events.length };
  });
  for (const hit of seen.hits) assertSameFit({ clean: seen.clean, hit }, ['recovered deviceLost webgl2 webgl2']);
  assert.deepEqual([seen.contexts, seen.events], [1, 1]);
});

test('the chunks of a stream since the snapshot are replayed, though it reuses its arrays', async () => {
  const seen = await inPage(async () => {
    let pulls = 0;
    const chunk = examples(24);
    function* stream(epoch) {
      for (let i = 0; i < 3; i++, pulls++) {
        const { x, y } = examples(24, 100 * epoch + 24 * i);
        chunk.x.data.set(x.data);
        chunk.y.data.set(y.data);
        yield chunk;
      }
    }
    const options = { validation: examples(16, 900) };
    const clean = await observe(await create('webgl2'), stream, options);
    const model = await create('webgl2');
    faults.every(300, () => faults.struck < 2 && faults.lose());
    return { clean, hit: await observe(model, stream, options), pulls };
  });
  assertSameFit(seen, Array(2).fill('recovered deviceLost webgl2 webgl2'));
  assert.equal(seen.pulls, 2 * 9);
});

test('a graph model with lengths recovers in a stream, and repeats its calls of learn', async () => {
  const [clean, hit] = await inPage(async () => {
    const { graphExamples, graphStream, NOISY_GRAPH } = await import('/tests/engine/graph-problem.mjs');
    const live = async (fail) => {
      const model = await homegrad.createModel(NOISY_GRAPH, { backend: 'webgl2', seed: 1, worker: false, tune: false });
      const onEpoch = ({ epoch }) => epoch === 1 && fail();
      const { history } = await model.fit(graphStream, { ...FIT, epochs: 2, onEpoch });
      const batch = graphExamples(8);
      await model.learn(batch, { optimizer: { type: 'sgd', learningRate: 0.1, momentum: 0.5 } });
      batch.lengths.signal.data.fill(1);
      fail();
      await model.learn(batch);
      return { outcome: { history, file: [...(await model.save())] }, events: model.events.length };
    };
    return [await live(() => undefined), await live(faults.lose)];
  });
  assert.deepEqual(hit.outcome, clean.outcome);
  assert.deepEqual([clean.events, hit.events], [0, 2]);
});

test('a fit in the worker recovers, and the page hears of it', async () => {
  const seen = await inPage(async () => {
    const model = await create('webgl2', { worker: true });
    const hit = await observe(model, examples(64));
    const clean = await observe(await create('webgl2', { worker: true }), examples(64));
    return { clean, hit, events: model.events };
  });
  assertSameFit(seen, ['recovered deviceLost webgl2 webgl2']);
  assert.deepEqual(seen.events, seen.hit.events);
});

for (const backend of cases(['webgl2'], 'webgpu')) {
  test(`a loss between or during other calls undoes none of them, on ${backend}`, async () => {
    const [clean, hit] = await inPage(async (backend) => {
      const live = async (between, during) => {
        const model = await create(backend);
        const results = [await model.fit(examples(16), FIT)];
        between();
        const [name, { data }] = Object.entries(await model.getWeights())[1];
        await model.setWeights({ [name]: { shape: [data.length], data: data.fill(0.5) } });
        const batch = examples(8);
        results.push(await model.learn(batch));
        batch.x.data.fill(0);
        await model.setLearningRate(0.05);
        results.push(await model.learn(examples(8, 8)));
        during();
        results.push(await model.learn(examples(8, 16)));
        during();
        results.push([...(await model.predict(examples(4).x)).data]);
        during();
        results.push(await model.evaluate(examples(8)));
        between();
        results.push([...(await model.save())]);
        return { results, events: model.events };
      };
      const nothing = () => undefined;
      return [await live(nothing, nothing), await live(faults.lose, () => faults.at(2, faults.lose))];
    }, backend);
    assert.deepEqual(hit.results, clean.results);
    assert.deepEqual(moves(hit.events), Array(5).fill(`recovered deviceLost ${backend} ${backend}`));
  });

  test(`a passing lack of memory is survived on ${backend}, and a lasting one leaves the model usable`, async () => {
    const seen = await inPage(async (backend) => {
      const clean = await observe(await create(backend), examples(32));
      const model = await create(backend);
      faults.shortages = 1;
      const hit = await observe(model, examples(32));
      // The model's own tensors fit, and the data never does.
      const data = examples(32);
      const { subarray } = data.y.data;
      data.y.data.subarray = (...range) => ((faults.shortages = 1), subarray.apply(data.y.data, range));
      const error = await failure(model.evaluate(data));
      return { clean, hit, error, file: [...(await model.save())], loss: (await model.learn(examples(8))).loss };
    }, backend);
    assertSameFit(seen, [`recovered outOfMemory ${backend} ${backend}`]);
    assert.equal(seen.error.code, 'tooLarge');
    assert.match(seen.error.message, /3 times in a row/);
    assert.deepEqual(seen.file, seen.clean.outcome.file);
    assert.ok(seen.loss < 2);
  });
}

test('a paused fit keeps its weights and its pause, and an aborted one its steps', async () => {
  const seen = await inPage(async () => {
    const clean = await observe(await create('webgl2'), examples(64));
    const model = await create('webgl2');
    await model.pause();
    const fitting = observe(model, examples(64));
    const steps = [(await model.step()).step, (await model.step()).step];
    const weights = [await weightsOf(model)];
    faults.lose();
    weights.push(await weightsOf(model));
    steps.push((await model.step()).step);
    const { paused } = model;
    await model.resume();
    const hit = await fitting;

    const controller = new AbortController();
    await failure(model.fit(examples(64), { ...FIT, signal: controller.signal, onEpoch: () => controller.abort() }));
    weights.push(await weightsOf(model));
    faults.lose();
    weights.push(await weightsOf(model));
    return { clean, hit, steps, weights, paused };
  });
  assertSameFit(seen, ['recovered deviceLost webgl2 webgl2']);
  assert.deepEqual([seen.steps, seen.paused, seen.hit.events[0].step], [[1, 2, 3], true, 2]);
  assert.deepEqual([seen.weights[1], seen.weights[3]], [seen.weights[0], seen.weights[2]]);
});

test('a named back end that stays away rejects, can still be saved, and may come back later', async () => {
  const seen = await inPage(async () => {
    const model = await create('webgl2');
    await model.fit(examples(32), FIT);
    await model.learn(examples(8));
    const before = await weightsOf(model);
    faults.refused = ['webgl2'];
    faults.lose();
    const errors = [await failure(model.fit(examples(32), FIT)), await failure(model.predict(examples(1).x))];
    const saved = await weightsOf(await homegrad.loadModel(await model.save(), { backend: 'wasm', worker: false }));
    faults.refused = [];
    return { errors, gap: globalThis.distance(saved, before), before, after: await weightsOf(model) };
  });
  for (const { code, message } of seen.errors) {
    assert.equal(code, 'deviceLost');
    assert.match(message, /context was lost, and then there is no webgl2 context here; .* save\(\)/);
  }
  // The last step was repeated on wasm. Adam magnifies rounding where a gradient is zero, as before a batch norm.
  assert.ok(seen.gap < 1e-4, `the saved weights are ${seen.gap} away`);
  assert.deepEqual(seen.after, seen.before);
});

test('losses without end stop a named back end with an error that counts them', async () => {
  const seen = await inPage(async () => {
    const model = await create('webgl2');
    const before = await weightsOf(model);
    faults.every(25, faults.lose);
    const error = await failure(model.fit(examples(64), FIT));
    faults.calm();
    return { error, before, after: await weightsOf(model) };
  });
  assert.equal(seen.error.code, 'deviceLost');
  assert.match(seen.error.message, /context was lost, 4 times in a row/);
  assert.deepEqual(seen.after, seen.before);
});

if (FULL)
  test("'auto' steps down through every back end, and ends as accurate as a clean run", async () => {
    const seen = await inPage(
      async () => {
        const options = { epochs: 6 };
        const clean = await observe(await create('wasm'), examples(160), options);
        const model = await create('auto');
        // One is lost for good, one again and again, and one is full.
        const onEpoch = ({ epoch }) => {
          if (epoch === 2) faults.at(5, () => ((faults.refused = ['webgpu']), faults.lose()));
          if (epoch === 3) faults.every(25, () => (model.backend === 'webgl2' ? faults.lose() : faults.calm()));
          if (epoch === 4) ((faults.shortages = Infinity), faults.exhaust());
        };
        faults.refused = ['webgl2', 'webgl1'];
        const onProgress = () => model.backend === 'webgpu' && faults.refused.length === 2 && (faults.refused = []);
        return { clean, hit: await observe(model, examples(160), { ...options, onEpoch, onProgress }) };
      },
      undefined,
      { wasmMs: 2000 },
    );
    assert.deepEqual(
      seen.hit.events.map(({ from, to }) => `${from} ${to}`),
      ['webgpu webgl2', ...Array(3).fill('webgl2 webgl2'), 'webgl2 webgl1', 'webgl1 wasm'],
    );
    assert.match(seen.hit.reason, /^wasm took over after webgl1 stopped because the GPU ran out of memory/);
    const [clean, hit] = [seen.clean, seen.hit].map(({ outcome }) => outcome.history);
    assert.equal(hit.length, 6);
    hit.forEach(({ loss }, i) => assert.ok(Math.abs(loss - clean[i].loss) < 1e-3, `epoch ${i + 1}: ${loss}`));
    assert.equal(hit[5].accuracy, clean[5].accuracy);
  });
