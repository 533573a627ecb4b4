// What must hold wherever a model runs. Each scenario takes model options, and throws if the library falls short.

import { createModel, loadModel } from '../../../dist/index.js';
import { ADAM, distance, makeData, rowsOf, SPEC, weightsOf } from './fixtures.mjs';

function check(condition, claim) {
  if (!condition) throw new Error(`expected that ${claim}`);
}

const codeOf = (promise) =>
  promise.then(
    () => 'no error',
    (error) => error.code ?? error,
  );

const ENDLESS = { optimizer: ADAM, epochs: 1e9 };
const data = makeData(203);
/** With running statistics and random numbers, which are more state to keep. */
const NOISY = { ...SPEC, layers: SPEC.layers.toSpliced(2, 0, { type: 'batchNorm' }, { type: 'dropout', rate: 0.2 }) };
const twins = (spec, options) => Promise.all([1, 2].map(() => createModel(spec, { ...options, seed: 8 })));
const same = async (a, b) => (await a.save()).join() === (await b.save()).join();

/** Starts a fit that only an abort or a disposal ends, and waits for its first report. */
async function startEndlessFit(model, signal) {
  let ending;
  await new Promise((onProgress, fail) => {
    const fit = model.fit(data, { ...ENDLESS, signal, onProgress });
    fit.catch(fail);
    ending = codeOf(fit);
  });
  return { ending };
}

export const scenarios = {
  async 'learns from pixels as it does from floats'(options) {
    const [a, b] = [await createModel(SPEC, { ...options, seed: 1 }), await createModel(SPEC, { ...options, seed: 1 })];
    await a.fit(data, { optimizer: ADAM, epochs: 20 });
    await b.fit({ x: data.pixels, y: data.y }, { optimizer: ADAM, epochs: 20 });
    const [floats, pixels] = [await a.evaluate(data), await b.evaluate({ x: data.pixels, y: data.y })];
    check(floats.accuracy > 0.9, `the accuracy, ${floats.accuracy}, is above 0.9`);
    check(Math.abs(floats.loss - pixels.loss) < 1e-3, `the losses ${floats.loss} and ${pixels.loss} agree`);
    await Promise.all([a.dispose(), b.dispose()]);
  },

  async 'gives the same bits for the same seed, and others for another'(options) {
    const train = async (seed) => {
      const model = await createModel(SPEC, { ...options, seed });
      const { history } = await model.fit(data, { optimizer: ADAM, epochs: 2, batchSize: 8 });
      const outcome = JSON.stringify([history, await weightsOf(model)]);
      await model.dispose();
      return outcome;
    };
    const first = await train(1);
    check(first === (await train(1)), 'one seed repeats');
    check(first !== (await train(2)), 'another seed differs');
  },

  async 'starts and shuffles as wasm does'(options) {
    const [a, b] = [
      await createModel(SPEC, { ...options, seed: 3 }),
      await createModel(SPEC, { backend: 'wasm', seed: 3 }),
    ];
    check(distance(await weightsOf(a), await weightsOf(b)) === 0, 'the first weights are equal');
    for (const model of [a, b]) await model.fit(data, { optimizer: { type: 'sgd', learningRate: 0.2 }, epochs: 2 });
    check(distance(await weightsOf(a), await weightsOf(b)) < 1e-4, 'the trained weights agree');
    await Promise.all([a.dispose(), b.dispose()]);
  },

  async 'resumes from a file bit for bit'(options) {
    const [whole, half] = await twins(NOISY, options);
    await whole.fit(data, { optimizer: ADAM, epochs: 4 });
    await half.fit(data, { optimizer: ADAM, epochs: 2 });
    const resumed = await loadModel(await half.save(), options);
    await resumed.fit(data, { epochs: 2 });
    check(await same(resumed, whole), 'two and two epochs equal four');
    await Promise.all([whole, half, resumed].map((model) => model.dispose()));
  },

  async 'predicts and evaluates any number of rows'(options) {
    const model = await createModel(SPEC, { ...options, seed: 5 });
    const all = await model.predict(makeData(601).x);
    for (const rows of [1, 2, 17, 256, 601]) {
      const part = makeData(rows);
      const { shape, data: predictions } = await model.predict(part.x);
      check(shape.join() === `${rows},3`, `the shape of ${rows} predictions is right`);
      check(distance(predictions, all.data.subarray(0, rows * 3)) < 1e-5, `${rows} rows agree with 601`);
      const { loss, accuracy } = await model.evaluate(part);
      const chances = Array.from(part.y.data, (label, row) => predictions[3 * row + label]);
      const hits = chances.filter((chance, row) => chance === Math.max(...predictions.subarray(3 * row, 3 * row + 3)));
      const expected = chances.reduce((sum, chance) => sum - Math.log(chance), 0) / rows;
      check(Math.abs(loss - expected) < 1e-4, `the loss of ${rows} rows, ${loss}, is ${expected}`);
      check(accuracy === hits.length / rows, `the accuracy of ${rows} rows is right`);
    }
    await model.dispose();
  },

  async 'is not disturbed by calls during fit'(options) {
    const [quiet, asked] = [
      await createModel(SPEC, { ...options, seed: 6 }),
      await createModel(SPEC, { ...options, seed: 6 }),
    ];
    const settings = { optimizer: ADAM, epochs: 3, batchSize: 8 };
    const calls = [];
    const onProgress = () => calls.push(asked.evaluate(makeData(40)), asked.predict(data.pixels), asked.save());
    await quiet.fit(data, settings);
    await asked.fit(data, { ...settings, onProgress });
    check((await Promise.all(calls)).length >= 9, 'each epoch was reported');
    check(distance(await weightsOf(quiet), await weightsOf(asked)) === 0, 'the weights are equal');
    await Promise.all([quiet.dispose(), asked.dispose()]);
  },

  async 'answers during fit, refuses a second one, and keeps its steps after an abort'(options) {
    const model = await createModel(SPEC, { ...options, seed: 7 });
    const start = await weightsOf(model);
    const controller = new AbortController();
    const { ending } = await startEndlessFit(model, controller.signal);
    check((await codeOf(model.fit(data))) === 'busy', 'a second fit is busy');
    // This loop ends only if it lets the training go on.
    while ((await model.evaluate(data)).accuracy < 0.9);
    controller.abort();
    check((await ending) === 'aborted', 'fit rejects as aborted');
    const stopped = await weightsOf(model);
    check(distance(start, stopped) > 0.1, 'the finished steps are kept');
    check((await codeOf(model.fit(data, { signal: controller.signal }))) === 'aborted', 'a spent signal aborts');
    check(distance(stopped, await weightsOf(model)) === 0, 'no step follows the abort');
    check((await model.fit(data)).history.length === 1, 'the model trains again');
    await model.dispose();
  },

  async 'pauses, takes single steps and resumes to the same bits'(options) {
    const [free, held] = await twins(NOISY, options);
    const settings = { optimizer: ADAM, epochs: 3, batchSize: 64, validation: 0.2, earlyStopping: {} };
    await held.pause();
    const fit = held.fit(data, settings);
    await held.summary();
    check(held.paused && distance(await weightsOf(free), await weightsOf(held)) === 0, 'a paused fit waits');
    const steps = await Promise.all([1, 2, 3, 4].map(() => held.step()));
    check(steps.map(({ epoch, step }) => `${epoch}.${step}`).join() === '1.1,1.2,1.3,2.4', 'each call is one step');
    await held.resume();
    check(JSON.stringify(await fit) === JSON.stringify(await free.fit(data, settings)), 'the histories are equal');
    check(await same(free, held), 'the models are equal');
    check((await held.step()) === undefined && !held.paused, 'there is no step without a fit');

    const controller = new AbortController();
    const { ending } = await startEndlessFit(held, controller.signal);
    await held.pause();
    const stopped = await weightsOf(held);
    await held.evaluate(data);
    check(distance(stopped, await weightsOf(held)) === 0, 'no step follows a pause');
    await held.learn(makeData(3));
    check(distance(stopped, await weightsOf(held)) > 0, 'it learns during a fit');
    check((await codeOf(held.setTrainable({ dense1: false }))) === 'busy', 'it cannot freeze during a fit');
    controller.abort();
    check((await ending) === 'aborted', 'a paused fit can be aborted');
    await Promise.all([free.dispose(), held.dispose()]);
  },

  async 'takes up a correction, and keeps what it knew'(options) {
    const model = await createModel(NOISY, { ...options, seed: 1 });
    await model.fit(data, { optimizer: ADAM, epochs: 10, schedule: { type: 'cosine' } });
    const { accuracy } = await model.evaluate(data);
    for (let row = 0; row < 10; row += 2) await model.learn(rowsOf(data, row, row + 2));
    check((await model.evaluate(data)).accuracy > accuracy - 0.03, 'right examples do no harm');
    const odd = rowsOf(data, 0, 1);
    odd.y.data[0] = (odd.y.data[0] + 1) % 3;
    check((await model.learn(odd, { epochs: 40 })).accuracy === 1, 'the correction is learnt');
    await model.dispose();
  },

  async 'trains on a stream as on the whole data, even one that reuses its arrays'(options) {
    const [whole, streamed] = await twins(NOISY, options);
    const settings = { optimizer: ADAM, epochs: 2, batchSize: 16, shuffle: false, validation: makeData(9) };
    const epochs = [];
    const buffer = new Float32Array(64 * 6);
    async function* chunks(epoch) {
      epochs.push(epoch);
      for (let row = 0; row < 203; row += 64) {
        const { x, y } = rowsOf(data, row, Math.min(203, row + 64));
        buffer.set(x.data);
        yield { x: { ...x, data: buffer.subarray(0, x.data.length) }, y };
      }
    }
    const results = [await whole.fit(data, settings), await streamed.fit(chunks, settings)];
    check(JSON.stringify(results[0]) === JSON.stringify(results[1]), 'the histories are equal');
    check(epochs.join() === '1,2' && (await same(whole, streamed)), 'the models are equal');
    await Promise.all([whole.dispose(), streamed.dispose()]);
  },

  async 'reads a stream one chunk ahead, closes it, and passes its errors on'(options) {
    const model = await createModel(SPEC, options);
    let made = 0;
    let onClose;
    const closed = new Promise((resolve) => (onClose = resolve));
    async function* endless() {
      try {
        for (;;) yield (made++, makeData(32));
      } finally {
        onClose();
      }
    }
    const controller = new AbortController();
    await model.pause();
    const ending = codeOf(model.fit(endless(), { signal: controller.signal }));
    for (let step = 1; step <= 5; step++) check((await model.step()).totalSteps === Infinity, 'it has no known end');
    await model.evaluate(data);
    check(made <= 7, `five steps, a waiting chunk and one ahead made ${made} chunks`);
    controller.abort();
    check((await ending) === 'aborted', 'the fit is aborted');
    await closed;

    const mistake = new TypeError('in the stream');
    async function* failing() {
      yield makeData(5);
      throw mistake;
    }
    check((await codeOf(model.fit(failing))) === mistake, "fit rejects with the stream's error");
    check((await codeOf(model.fit(() => 5))) === 'invalidData', 'a function must make an iterable');

    async function* stalling() {
      yield makeData(5);
      await new Promise(() => {});
    }
    let stalled;
    await new Promise((onProgress) => (stalled = codeOf(model.fit(stalling, { onProgress }))));
    await model.dispose();
    check((await stalled) === 'disposed', 'a fit that waits for its stream ends with the model');
  },

  async 'shows inner outputs, and the gradients that a step follows'(options) {
    const model = await createModel(SPEC, { ...options, seed: 9 });
    const batch = makeData(11);
    const [before, gradients] = [await model.getWeights(), await model.getGradients(batch)];
    const hidden = await model.predict(batch.x, { layer: 'dense1' });
    const weight = before['dense1.weight'].data;
    const byHand = Array.from({ length: 99 }, (_, i) => {
      const row = rowsOf(batch, Math.floor(i / 9), Math.floor(i / 9) + 1).x.data;
      return Math.max(
        0,
        row.reduce((sum, value, k) => sum + value * weight[9 * k + (i % 9)], 0),
      );
    });
    check(hidden.shape.join() === '11,9' && distance(hidden.data, byHand) < 1e-5, 'the hidden layer is right');
    await model.fit(batch, { optimizer: { type: 'sgd', learningRate: 1 } });
    for (const [name, { shape, data: after }] of Object.entries(await model.getWeights())) {
      const moved = before[name].data.map((value, i) => value - after[i]);
      check(`${gradients[name].shape}` === `${shape}`, `the gradient of ${name} has its shape`);
      check(distance(gradients[name].data, moved) < 1e-5, `${name} moved by its gradient`);
    }
    await model.dispose();
  },

  async 'ends a fit when it is disposed of'(options) {
    const model = await createModel(SPEC, options);
    const { ending } = await startEndlessFit(model);
    await Promise.all([model.dispose(), model.dispose()]);
    check((await ending) === 'disposed', 'fit rejects as disposed');
    check((await codeOf(model.predict(data.x))) === 'disposed', 'later calls reject as disposed');
  },
};
