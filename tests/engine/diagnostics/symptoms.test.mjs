// A run that provokes each symptom, and the same run with the doctor's advice applied.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, defineLayer, loadModel } from '../../../dist/index.js';
import { adam, chunked, classifier, curve, dense, examples, largest, regressor, sgd } from './problems.mjs';

const fresh = (spec) => createModel(spec, { backend: 'wasm', seed: 1, threads: 1 });
const [classes, values] = [examples(512, largest()), examples(512, curve)];
const relu = dense(24, 'relu');

async function provoke(spec, data, options) {
  const [model, told] = [await fresh(spec), []];
  const result = await model.fit(data, { ...options, onFinding: (finding) => told.push(finding) });
  assert.deepEqual(told, result.findings);
  return { model, ...result };
}

const ILLS = {
  'a rate that makes the loss NaN': ['diverged', regressor(relu, relu), values, { optimizer: sgd(2) }],
  'an absurd rate': ['diverged', classifier(relu), classes, { optimizer: adam(1e30) }],
  'a rate far too low': ['learningRate', classifier(relu), classes, { optimizer: sgd(1e-6) }],
  'a rate too high to learn': ['learningRate', classifier(), examples(512, largest(0.1)), { optimizer: sgd(200) }],
  'huge inputs': ['inputScale', classifier(relu), examples(512, largest(), { scale: 1e5 }), { optimizer: adam(2e-3) }],
  'tiny inputs': ['inputScale', classifier(relu), examples(512, largest(), { scale: 1e-6 }), {}],
  'a loss that swings': ['oscillation', regressor(dense(24, 'tanh')), values, { optimizer: adam(5) }],
  'weights that start equal': [
    'constantOutputs',
    classifier(dense(24, 'tanh', { initializer: 'zeros' }), dense(8, 'tanh', { initializer: 'zeros' })),
    classes,
    {},
    'dense1',
  ],
  'dead units': [
    'deadUnits',
    classifier(relu, dense(24, 'relu', { initializer: { type: 'constant', value: -1 } })),
    classes,
    {},
    'dense2',
  ],
  'saturated units': [
    'saturatedUnits',
    classifier(dense(24, 'sigmoid'), dense(24, 'tanh', { initializer: { type: 'constant', value: 1 } })),
    classes,
    {},
    'dense2',
  ],
  'a deep stack of sigmoids': [
    'vanishingGradients',
    classifier(...Array(8).fill(dense(16, 'sigmoid'))),
    classes,
    { optimizer: sgd(0.05) },
    'dense1',
  ],
};

for (const [name, [code, spec, data, changes, layer]] of Object.entries(ILLS)) {
  test(`the doctor finds and cures ${name}`, async (t) => {
    const options = { optimizer: adam(0.01), epochs: 30, ...changes };
    const { findings } = await provoke(spec, data, options);
    t.diagnostic(findings.map(({ message }) => message).join(' | '));
    const [finding] = findings;
    assert.equal(finding?.code, code);
    if (layer) assert.equal(finding.layer, layer);
    const cured = await provoke(finding.advice.spec ?? spec, data, { ...options, ...finding.advice.options });
    assert.deepEqual(
      cured.findings.map(({ message }) => message),
      [],
    );
    const { loss, baselineLoss } = await cured.model.examine(data);
    assert.ok(loss < 0.5 * baselineLoss, `${loss} against ${baselineLoss}`);
  });
}

test('labels that have nothing to do with the inputs are blamed', async () => {
  const { findings } = await provoke(classifier(relu), examples(8192, largest(1)), { epochs: 3 });
  assert.deepEqual(
    findings.map(({ code, symptom }) => [code, symptom]),
    [['labels', 'flatLoss']],
  );
  assert.deepEqual(Object.keys(findings[0].advice), ['text']);
});

test('overfitting names the best epoch, and early stopping cures it', async () => {
  const [data, validation] = [examples(96, largest(0.3)), examples(512, largest(0.3), { seed: 2 })];
  const [spec, options] = [classifier(dense(64, 'relu'), relu), { optimizer: adam(0.01), epochs: 60, validation }];
  const { model, findings, history } = await provoke(spec, data, options);
  const losses = history.map((epoch) => epoch.validation.loss);
  assert.deepEqual(
    findings.map(({ code }) => code),
    ['overfitting'],
  );
  assert.equal(findings[0].evidence.bestEpoch, 1 + losses.indexOf(Math.min(...losses)));
  const cured = await provoke(spec, data, { ...options, ...findings[0].advice.options });
  assert.deepEqual(cured.findings, []);
  assert.ok((await cured.model.evaluate(validation)).loss < 0.5 * (await model.evaluate(validation)).loss);
});

test('a fit that diverges stops with the state of the step that it names', async () => {
  const [model, twin] = [await fresh(regressor(relu)), await fresh(regressor(relu))];
  for (const each of [model, twin]) await each.fit(values, { optimizer: sgd(0.05, { momentum: 0.5 }), epochs: 3 });
  const onProgress = ({ loss }) => assert.ok(Number.isFinite(loss));
  const { findings, history } = await model.fit(values, {
    optimizer: sgd(50, { momentum: 0.5 }),
    epochs: 1e6,
    onProgress,
  });
  assert.deepEqual([history, findings[0].evidence.keptSteps], [[], 0]);
  const copy = await loadModel(await model.save(), { backend: 'wasm' });
  for (const each of [copy, twin]) await each.fit(values, { optimizer: sgd(0.05, { momentum: 0.5 }) });
  assert.deepEqual(await copy.getWeights(), await twin.getWeights());
});

test('a snapshot whose weights are finite but spoilt is not the one that is kept', async () => {
  const model = await fresh(classifier(relu));
  const before = await model.getWeights();
  // Learning during a fit takes a snapshot, here just after the first step.
  const few = { ...classes, sampleWeights: { shape: [512], data: new Float32Array(512) } };
  let learning;
  const onProgress = () => (learning ??= model.setLearningRate(0).then(() => model.learn(few)));
  await model.pause();
  const fit = model.fit(classes, { optimizer: sgd(1e12), onProgress });
  await model.step();
  await new Promise(setImmediate);
  await learning;
  await model.resume();
  assert.equal((await fit).findings[0].evidence.keptSteps, 0);
  assert.deepEqual(await model.getWeights(), before);
});

test('the first bad layer is the one where NaN began, in a data set and in a stream', async () => {
  const root = defineLayer((x) => x.add(5).sqrt());
  const spec = regressor(dense(8, 'tanh'), dense(8), { ...root, name: 'root' }, dense(8));
  const steep = examples(512, ([a]) => 100 * a);
  for (const data of [steep, chunked(steep, 256)]) {
    const { model, findings } = await provoke(spec, data, { optimizer: adam(0.1), epochs: 50 });
    assert.deepEqual([findings[0].code, findings[0].layer, findings[0].evidence.loss], ['diverged', 'root', NaN]);
    assert.ok(findings[0].evidence.firstBadStep > 2);
    assert.ok(Number.isFinite((await model.evaluate(steep)).loss));
  }
});

test('with early stopping, a fit that diverges late ends with its best weights', async () => {
  const model = await fresh(regressor(relu));
  const onEpoch = ({ epoch }) => epoch === 5 && model.setLearningRate(100);
  const options = { optimizer: sgd(0.05), epochs: 20, validation: values, earlyStopping: {}, onEpoch };
  const { findings, history, bestEpoch } = await model.fit(values, options);
  assert.deepEqual([findings[0].code, findings[0].evidence.bestEpoch], ['diverged', bestEpoch]);
  assert.equal((await model.evaluate(values)).loss, history[bestEpoch - 1].validation.loss);
});

test('switched off, the doctor examines nothing, and only weights that are not finite are undone', async () => {
  const { model, findings, history } = await provoke(regressor(relu), values, {
    optimizer: sgd(50),
    epochs: 3,
    doctor: false,
  });
  assert.deepEqual([findings.length, findings[0].code, history[0].loss], [1, 'diverged', NaN]);
  assert.equal(findings[0].evidence.examination, undefined);
  assert.deepEqual(await model.getWeights(), await (await fresh(regressor(relu))).getWeights());
});

test('an examination in mid-fit changes no bit of the run', async () => {
  const run = (doctor) =>
    provoke(classifier(relu, { type: 'dropout', rate: 0.1 }), classes, { optimizer: adam(1e-6), epochs: 20, doctor });
  const [watched, alone] = [await run(true), await run(false)];
  assert.equal(watched.findings[0].code, 'learningRate');
  assert.deepEqual(await watched.model.save(), await alone.model.save());
});
