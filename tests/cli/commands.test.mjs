// train, evaluate and predict on a slice of real MNIST.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { before, test } from 'node:test';

import { idxFile } from '../data/idx-file.mjs';
import { prepareDawn } from '../support/dawn.mjs';
import { bytesOf, digits, homegrad, json, scratch, start, write } from './harness.mjs';

const [training, testing] = [digits('train', 3000), digits('t10k', 1500)];

let trained;
before(async () => {
  write({
    'mnist/train-images-idx3-ubyte': training.images,
    'mnist/train-labels-idx1-ubyte': training.labels,
    'mnist/t10k-images-idx3-ubyte': testing.images,
    'mnist/t10k-labels-idx1-ubyte': testing.labels,
  });
  trained = await json('train mnist --epochs 3');
});

test('train uses the training pair, and reports each epoch on standard error', () => {
  const { rows, epochs, steps, interrupted, history, stderr } = trained;
  assert.deepEqual({ rows, epochs, steps, interrupted }, { rows: 3000, epochs: 3, steps: 141, interrupted: false });
  assert.ok(history[2].loss < history[0].loss / 2);
  const lines = history.map(
    (h) => `epoch ${h.epoch}/3: loss ${h.loss.toFixed(4)}, accuracy ${(100 * h.accuracy).toFixed(2)}%`,
  );
  assert.deepEqual(stderr.trimEnd().split('\n').slice(1), lines);
});

test('evaluate uses the test pair, and predict agrees with it', async () => {
  const { rows, accuracy } = await json('evaluate model.safetensors mnist');
  assert.equal(rows, 1500);
  assert.ok(accuracy > 0.8 && accuracy < 1, `accuracy ${accuracy}`);

  const [header, ...lines] = (await homegrad('predict model.safetensors mnist')).stdout.trimEnd().split('\n');
  assert.match(header, /^prediction,probability_0,.*,probability_9$/);
  const table = lines.map((line) => line.split(',').map(Number));
  assert.equal(table.length, 1500);
  assert.equal(table.filter(([digit], row) => digit === testing.y[row]).length, Math.round(accuracy * 1500));
  for (const [, ...probabilities] of table) assert.ok(Math.abs(probabilities.reduce((a, b) => a + b) - 1) < 1e-4);
});

test('one epoch of the CNN on 3,000 digits reaches 85%', async () => {
  await json('train mnist --model cnn --epochs 1 --batch-size 32 --out cnn.model');
  assert.match(bytesOf('cnn.model').toString('latin1'), /conv2d2\.weight/);
  const { accuracy } = await json('evaluate cnn.model mnist');
  assert.ok(accuracy >= 0.85, `accuracy ${accuracy}`);
});

test('webgpu trains as wasm does, and the process ends by itself', async () => {
  prepareDawn();
  const { backend, history } = await json('train mnist --epochs 1 --backend webgpu --out gpu.model');
  assert.equal(backend, 'webgpu');
  assert.ok(Math.abs(history[0].loss - trained.history[0].loss) < 1e-3, `loss ${history[0].loss}`);
});

test('the seed fixes the model file, and each setting changes it', async () => {
  const settings = ['', '--seed 1', '--seed 2', '--batch-size 50', '--learning-rate 0.01'];
  await Promise.all(settings.map((flags, i) => json(`train mnist --epochs 1 --out ${i}.model ${flags}`)));
  assert.deepEqual(
    settings.map((_, i) => bytesOf('0.model').equals(bytesOf(`${i}.model`))),
    [true, true, false, false, false],
  );
});

test('the usual spellings of the names are found', async () => {
  const { images, labels } = digits('t10k', 20);
  const pairs = [
    ['t10k-images.idx3-ubyte', 't10k-labels.idx1-ubyte'],
    ['t10k-images-idx3-ubyte.gz', 't10k-labels-idx1-ubyte'],
    ['emnist-digits-test-images-idx3-ubyte.gz', 'emnist-digits-test-labels-idx1-ubyte.gz'],
    ['TEST_IMAGES.IDX', 'test_labels.idx'],
    ['images.idx', 'labels.idx'],
  ];
  for (const [i, [imagesName, labelsName]] of pairs.entries()) {
    write({
      [`names${i}/${imagesName}`]: images,
      [`names${i}/${labelsName}`]: labels,
      [`names${i}/._${imagesName}`]: '',
    });
    assert.equal((await json(`evaluate model.safetensors names${i}`)).rows, 20, imagesName);
  }
  assert.equal((await json('evaluate model.safetensors mnist/train-images-idx3-ubyte')).rows, 3000);
});

test('a spec file may describe a regression, with an input that is the data flattened', async () => {
  const xs = Array.from({ length: 64 }, (_, i) => [i % 4, (i >> 2) % 4, i >> 4, 1]);
  const sums = xs.map(([a, b, c]) => a + b - c);
  write({
    'sums/images.idx': idxFile('int16', [64, 2, 2], xs.flat()),
    'sums/labels.idx': idxFile('float32', [64], sums),
    'linear.json': `\uFEFF${JSON.stringify({ input: [4], layers: [{ type: 'dense', units: 1 }], loss: 'mse' })}`,
  });
  const { accuracy } = await json('train sums --model linear.json --epochs 400 --learning-rate 0.1 --out linear.model');
  assert.equal(accuracy, undefined);
  const [header, ...lines] = (await homegrad('predict linear.model sums/images.idx')).stdout.trimEnd().split('\n');
  assert.equal(header, 'prediction');
  assert.deepEqual(
    lines.map((line) => Math.round(line) + 0),
    sums,
  );
});

test('a spec file may embed token ids, and predict a class at each step', async () => {
  const ids = Array.from({ length: 24 }, (_, i) => (i * i + (i >> 2)) % 3);
  const next = ids.map((id) => (id + 1) % 3);
  const layers = [{ type: 'parallel', branches: [1, 2].map((units) => [{ type: 'embedding', vocabulary: 3, units }]) }];
  write({
    'ids/images.idx': idxFile('uint8', [12, 2], ids),
    'ids/labels.idx': idxFile('uint8', [12, 2], next),
    'ids.json': JSON.stringify({ input: [2], layers, loss: { type: 'crossEntropy', labelSmoothing: 0.1 } }),
  });
  await json('train ids --model ids.json --epochs 100 --learning-rate 0.1 --out ids.model');
  const [header, ...lines] = (await homegrad('predict ids.model ids')).stdout.trimEnd().split('\n');
  assert.match(header, /^prediction,prediction_1,probability_0,.*,probability_5$/);
  assert.deepEqual(
    lines.flatMap((line) => line.split(',', 2).map(Number)),
    next,
  );
});

test('a terminal gets a progress bar', async () => {
  const terminal = ['--import', 'data:text/javascript,process.stderr.isTTY=true;process.env.TERM="xterm"'];
  const { stderr, stdout } = await homegrad('train mnist --epochs 2 --out bar.model', terminal);
  assert.match(stderr, /█{12}░{12} 50% {2}\d+:\d\d left/);
  assert.match(stdout, /^Saved bar\.model after 94 steps/);
});

test('Ctrl-C saves the finished steps', async () => {
  const { child, done } = start('train mnist --epochs 100000 --out stopped.model --json');
  child.stderr.on('data', (text) => text.includes(' 3/100000') && child.kill('SIGINT'));
  const { code, stdout } = await done;
  assert.equal(code, 130);
  const { interrupted, history } = JSON.parse(stdout);
  assert.ok(interrupted && history.length >= 3);
  assert.ok((await json('evaluate stopped.model mnist')).accuracy > 0.8);
  assert.deepEqual(
    readdirSync(scratch).filter((name) => name.endsWith('.tmp')),
    [],
  );
});

test('a run that diverges leaves the old model file alone', async () => {
  write({ 'kept.model': bytesOf('model.safetensors') });
  const { code, stderr } = await homegrad('train mnist --learning-rate 1e30 --out kept.model');
  assert.equal(code, 1);
  assert.match(
    stderr,
    /Doctor \(diverged\): .* first bad layer is dense\d.*gradient norm.*Try --learning-rate 0\.\d+/s,
  );
  assert.ok(bytesOf('kept.model').equals(bytesOf('model.safetensors')));
});

test('a reader that closes the pipe ends predict quietly', async () => {
  const { child, done } = start('predict model.safetensors mnist/train-images-idx3-ubyte');
  await once(child.stdout, 'data');
  child.stdout.destroy();
  const { code, stderr } = await done;
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
});

test('--precision float16 on wasm says that the run is in float32', async () => {
  const { history, stderr } = await json('train mnist --epochs 1 --precision float16 --out half.safetensors');
  assert.match(stderr, /wasm has no float16, so this run is in float32/);
  assert.deepEqual(history[0], trained.history[0]);
});
