// Squeezes each digit's 784 pixels into 16 numbers, and draws it again from those.
//   node examples/autoencoder.mjs [--quick]

import { createModel } from 'homegrad';

import { readMnist } from './data/mnist.mjs';

const quick = process.argv.includes('--quick');

/**
 * Each image is its own target. Only an `x` of bytes is scaled to 0..1, so `y` is scaled here.
 *
 * @param {import('homegrad').Dataset} digits
 */
const toItself = ({ x }) => ({ x, y: { shape: x.shape, data: Float32Array.from(x.data, (pixel) => pixel / 255) } });
const train = toItself(await readMnist('train', quick ? 4000 : Infinity));
const test = toItself(await readMnist('t10k', quick ? 1000 : Infinity));

const model = await createModel(
  {
    input: [28, 28],
    layers: [
      { type: 'flatten' },
      { type: 'dense', units: 128, activation: 'relu' },
      { type: 'dense', units: 16, name: 'code' },
      { type: 'dense', units: 128, activation: 'relu' },
      { type: 'dense', units: 784 },
      { type: 'reshape', shape: [28, 28] },
    ],
    loss: 'binaryCrossEntropy',
  },
  { seed: 1 },
);

await model.fit(train, {
  optimizer: { type: 'adam', learningRate: 0.003 },
  schedule: { type: 'cosine' },
  epochs: 10,
  batchSize: 64,
  onEpoch: ({ epoch, loss }) => console.log(`epoch ${epoch}: loss ${loss.toFixed(4)}`),
});

const codes = await model.predict(test.x, { layer: 'code' });
const { data: redrawn } = await model.predict(test.x);
console.log(`the first digit's code: ${Array.from(codes.data.subarray(0, 16), (value) => value.toFixed(1)).join(' ')}`);

/** @type {(pixels: Float32Array, row: number) => string} */
const draw = (pixels, row) =>
  Array.from(pixels.subarray(28 * row, 28 * row + 28), (value) => ' .+#'[Math.round(3 * value)]).join('');
for (let row = 0; row < 28; row += 2) console.log(draw(test.y.data, row), '->', draw(redrawn, row));

// To be of any use, the code must beat drawing the average digit every time.
const average = new Float64Array(784);
train.y.data.forEach((value, i) => (average[i % 784] += value / train.y.shape[0]));
/** @param {ArrayLike<number>} guess */
const squaredError = (guess) =>
  test.y.data.reduce((sum, value, i) => sum + (value - guess[i % guess.length]) ** 2, 0) / test.y.data.length;
console.log(`test error: ${squaredError(redrawn).toFixed(4)}`);
console.log(`error of the average digit: ${squaredError(average).toFixed(4)}`);
await model.dispose();
