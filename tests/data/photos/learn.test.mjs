// Reading sets of photos, and learning from them with and without a backbone. Nothing is fetched from the hub.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';

import * as ort from 'onnxruntime-web';

import {
  evaluate,
  inspectPhotos,
  loadBackbone,
  predict,
  preparePhotos,
  readImage,
  readPhotos,
  train,
} from '../../../dist/data.js';
import { exportOnnx, loadModel } from '../../../dist/index.js';
import { scratchFolder } from '../../support/scratch.mjs';
import {
  BACKBONES,
  deepPng,
  fixture,
  floats,
  largestGap,
  madeUpWeights,
  picture,
  png,
  stripeFiles,
  stripes,
  writeFiles,
} from './support.mjs';

const backbone = await loadBackbone({ file: madeUpWeights(BACKBONES[0]) });
const labelsOf = async (...names) =>
  (await readPhotos(names.map((name, i) => ({ name, data: png(stripes('down', i)) })))).photos.map(
    ({ label, heldOut }) => label + (heldOut ? '!' : ''),
  );

test('folders give the classes', async () => {
  assert.deepEqual(await labelsOf('pets/cat/1.png', 'pets/dog/old/2.png', 'pets/stray.png'), ['cat', 'dog']);
  assert.deepEqual(await labelsOf('pets\\cat\\1.png', 'pets\\cat\\2.PNG'), ['cat', 'cat']);
  assert.deepEqual(await labelsOf('all/train/cat/1.png', 'all/Test/cat/2.png'), ['cat', 'cat!']);
  await assert.rejects(labelsOf('train/1.png', 'test/2.png'), /train\/1.png: it has no class/);
  assert.deepEqual(await labelsOf('cafe\u0301 /1.png', 'caf\u00e9/2', 'tea/3.jpg'), ['café', 'café', 'tea']);
});

test('what cannot be used is skipped and named', async () => {
  const files = stripeFiles(2);
  const others = [
    'down/cut.png',
    'down/notes.txt',
    'loose.png',
    'down/.DS_Store',
    'down/Thumbs.db',
    '__MACOSX/down/._1.png',
  ];
  const folder = writeFiles(scratchFolder(), [
    ...files,
    ...others.map((name) => ({ name, data: files[0].data.subarray(0, 60) })),
    { name: 'down/copy.png', data: files[0].data },
  ]);
  const progress = [];
  const set = await readPhotos(folder, { onProgress: ({ done, total }) => progress.push(done / total) });
  assert.deepEqual(set.skipped.map(({ name }) => name).sort(), others.slice(0, 3));
  assert.deepEqual([progress[0], progress.at(-1)], [0, 1]);
  const { classes, warnings } = await inspectPhotos(set);
  assert.deepEqual(classes, [
    { label: 'across', count: 2 },
    { label: 'down', count: 3 },
  ]);
  assert.deepEqual(
    [...new Set(warnings.map(({ code }) => code))],
    ['skippedFile', 'rareClass', 'conflictingLabels', 'duplicatePhotos'],
  );
});

test('wrong input is refused with its cause', async () => {
  const set = await readPhotos(stripeFiles(1));
  const cases = [
    [() => readPhotos([]), 'invalidData', /no photo/],
    [() => readPhotos([png(picture(9, 9))]), 'invalidData', /photo 1: it has no class/],
    [() => readPhotos(42), 'invalidData', /expected a list/],
    [() => readPhotos([], { sise: 3 }), 'invalidOption', /unknown option "sise"; did you mean "size"/],
    [() => readPhotos([], { backbone: 'resnet' }), 'invalidOption', /loadBackbone/],
    [() => readPhotos([], { addTo: set, size: 32 }), 'invalidOption', /addTo/],
    [() => readPhotos(stripeFiles(1), { signal: AbortSignal.abort() }), 'aborted', /aborted/],
    [() => readPhotos(Array(20_001).fill({ image: picture(1, 1), label: 'a' })), 'tooLarge', /20000/],
    [() => preparePhotos({ ...set, photos: set.photos.slice(1) }), 'invalidData', /all the photos are "down"/],
    [() => preparePhotos(set, { fineTune: 1 }), 'invalidOption', /needs a backbone/],
    [() => loadBackbone({ name: 'vgg' }), 'invalidOption', /name must be "timm.*but got "vgg"/],
    [() => loadBackbone({ file: png(picture(9, 9)) }), 'invalidFile', /not a safetensors file/],
  ];
  for (const [call, code, message] of cases) await assert.rejects(call, { code, message });
  assert.ok((await preparePhotos(set)).warnings.some(({ code }) => code === 'nothingHeldOut'));
});

test('a group, or a photo and its copy, stay on one side of the split', async () => {
  const images = ['across', 'down'].flatMap((label) =>
    Array.from({ length: 30 }, (_, i) => ({
      image: stripes(label, i % 15),
      label,
      group: i < 15 ? `${label} ${Math.floor(i / 3)}` : undefined,
    })),
  );
  const { report, model } = await train(await preparePhotos(await readPhotos(images, { size: 16 })), { epochs: 1 });
  await model.dispose();
  const bursts = Array.from(report.positions, (i) => Math.floor((i % 15) / 3) + (i < 30 ? 0 : 5));
  assert.ok(report.heldOut);
  for (const burst of bursts) assert.equal(bursts.filter((other) => other === burst).length, 6);
});

for (const name of BACKBONES) {
  test(`${name} with made-up weights gives timm's features`, async () => {
    const loaded = name === BACKBONES[0] ? backbone : await loadBackbone({ file: madeUpWeights(name) });
    assert.equal(loaded.name, `timm/${name}`);
    const { photos } = await readPhotos({ image: picture(64, 64), label: 'a' }, { backbone: loaded, size: 64 });
    assert.ok(largestGap(photos[0].features, floats(`${name}.made-up.bin`)) < 1e-3);
  });
}

test('a head learns from features, and the saved model stands alone', async () => {
  const first = await readPhotos(stripeFiles(10), { backbone, size: 64 });
  const added = await readPhotos({ image: stripes('down', 50), label: 'mistaken' }, { addTo: structuredClone(first) });
  assert.deepEqual([first.photos.length, added.photos.length], [20, 21]);
  added.photos[20].label = 'down';
  const { model, report } = await train(await preparePhotos(added));
  assert.deepEqual([report.labels, report.metrics.accuracy.model.value], [['across', 'down'], 1]);

  const copy = await loadModel(await model.save());
  const files = stripeFiles(10).filter(({ name }) => report.names.includes(name));
  const { predictions } = await predict(copy, files);
  assert.ok(
    largestGap(
      predictions.map(({ confidence }) => confidence),
      report.confidence.slice(0, files.length),
    ) < 1e-4,
  );
  assert.equal((await evaluate(copy, stripeFiles(4, 20))).metrics.accuracy.model.value, 1);

  const session = await ort.InferenceSession.create(await exportOnnx(copy, { input: 'uint8' }));
  const { pixels } = await readImage(files[0].data, copy.preprocessing.resize);
  const { output } = await session.run({ input: new ort.Tensor('uint8', pixels, [1, 64, 64, 3]) });
  assert.ok(largestGap(output.data, predictions[0].probabilities) < 1e-4);
  await Promise.all([model.dispose(), copy.dispose(), session.release()]);
});

test('a head that is a graph means the same on top of its backbone, and one with named outputs is refused', async () => {
  const problem = await preparePhotos(await readPhotos(stripeFiles(5), { backbone, size: 64 }));
  const layers = [
    { type: 'layerNorm' },
    { type: 'residual', layers: [{ type: 'layerNorm', from: 'input', shares: 'layerNorm1' }] },
    { type: 'multiply', from: ['residual1', 'layerNorm2'] },
    { type: 'dense', name: 'out', units: 2, initializer: { type: 'normal', stddev: 0.01 } },
  ];
  const { input, loss } = problem.spec;
  const { model, report } = await train(problem, { spec: { input, layers, loss }, epochs: 1 });
  const { predictions } = await predict(
    model,
    stripeFiles(5).filter(({ name }) => report.names.includes(name)),
  );
  assert.ok(
    largestGap(
      predictions.map(({ confidence }) => confidence),
      report.confidence,
    ) < 1e-4,
  );
  await model.dispose();
  const named = train(problem, { spec: { input, layers, outputs: { out: { loss } } } });
  await assert.rejects(named, { code: 'invalidSpec', message: /needs a spec with input and loss/ });
});

test('fine-tuning changes the top blocks alone', async () => {
  const set = await readPhotos(stripeFiles(5), { backbone, size: 64 });
  const plain = await train(await preparePhotos(set), { epochs: 1 });
  const tuned = await train(await preparePhotos(set, { fineTune: 1 }), { epochs: 2 });
  const [before, after] = [await plain.model.getWeights(), await tuned.model.getWeights()];
  const changed = Object.keys(before).filter((name) => largestGap(before[name].data, after[name].data) > 0);
  assert.ok(changed.includes('blocks.4.2.conv_dw.weight'));
  assert.deepEqual(
    changed.filter((name) => !/^(blocks\.(4\.2|5\.0)\.(conv|se)|conv_head|head\.(weight|bias))/.test(name)),
    [],
  );
  const { predictions } = await predict(
    tuned.model,
    stripeFiles(5).find(({ name }) => name === tuned.report.names[0]).data,
  );
  assert.ok(Math.abs(predictions[0].confidence - tuned.report.confidence[0]) < 1e-4);
  await Promise.all([plain.model.dispose(), tuned.model.dispose()]);

  const bare = await readPhotos(stripeFiles(1), { backbone, size: 64, keepPixels: false });
  await assert.rejects(preparePhotos(bare, { fineTune: 1 }), { code: 'invalidData', message: /keepPixels/ });
});

test('a model that the first release saved still reads photos', async () => {
  const model = await loadModel(fixture('stripes-v1.safetensors'));
  const { predictions } = await predict(model, [stripes('across', 70), png(stripes('down', 71))]);
  assert.deepEqual(
    predictions.map(({ label }) => label),
    ['across', 'down'],
  );
  await model.dispose();
});

test('a saved model with autoLevels reads dim 16-bit photos', async () => {
  const model = await loadModel(fixture('levels-v1.safetensors'));
  const bands = (isAcross) => deepPng(16, 16, (x, y) => ((isAcross ? y : x) % 8 < 4 ? 210 : 40));
  const { predictions } = await predict(model, [bands(true), bands(false)]);
  assert.deepEqual(
    predictions.map(({ label, confidence }) => [label, confidence > 0.9]),
    [
      ['across', true],
      ['down', true],
    ],
  );
  await model.dispose();
});

test('a saved model gives no answers for no photos, gives plain JSON, and learns from photos', async () => {
  const model = await loadModel(fixture('stripes-v1.safetensors'));
  assert.deepEqual((await predict(model, [])).predictions, []);
  const image = stripes('across', 70);
  const answers = await predict(model, image);
  assert.deepEqual(JSON.parse(JSON.stringify(answers)).predictions[0].probabilities, [
    ...answers.predictions[0].probabilities,
  ]);

  await assert.rejects(model.learn([{ image, label: 'diagonal' }]), /no class "diagonal"/);
  await model.learn([{ image, label: 'Down' }]);
  assert.ok((await predict(model, image)).predictions[0].probabilities[1] > answers.predictions[0].probabilities[1]);
  await model.dispose();
});

test('a download that fails or differs is refused, and not cached', async (t) => {
  process.env.HOMEGRAD_CACHE_DIR = scratchFolder();
  const answers = [
    [404, ''],
    [200, Buffer.alloc(10_241_912)],
  ];
  const server = createServer((_, response) => response.writeHead(answers[0][0]).end(answers.shift()[1]));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const hub = `http://127.0.0.1:${server.address().port}`;
  await assert.rejects(loadBackbone({ hub }), { code: 'backendUnavailable', message: /answered 404/ });
  await assert.rejects(loadBackbone({ hub }), { code: 'invalidFile', message: /other bytes/ });
  await assert.rejects(loadBackbone({ hub, download: false }), { code: 'storageUnavailable' });
});
