// A variational autoencoder: learns a code for digits that is spread like normal noise, and draws new digits from noise.
//   node examples/vae.mjs [--quick]

import { createModel, defineLayer } from 'homegrad';

import { readMnist } from './data/mnist.mjs';
import { seededRandom } from './data/random.mjs';

const quick = process.argv.includes('--quick');
const [PIXELS, CODE] = [784, 8];

/** Each image is its own target. @param {import('homegrad').Dataset} digits */
const toItself = ({ x }) => ({ x, y: { shape: x.shape, data: Float32Array.from(x.data, (pixel) => pixel / 255) } });
const train = toItself(await readMnist('train', quick ? 4000 : Infinity));
const test = toItself(await readMnist('t10k', quick ? 1000 : Infinity));

// Draws a code around the mean, and charges for the distance of its distribution from the standard normal one.
// The model's loss is a mean over pixels, so the charge is divided among them too.
const sample = defineLayer(
  ([mean, logVariance], { randomNormal, addLoss }) => {
    addLoss(
      mean
        .square()
        .add(logVariance.exp())
        .sub(logVariance)
        .sub(1)
        .sum()
        .div(2 * PIXELS),
    );
    return mean.add(
      logVariance
        .div(2)
        .exp()
        .mul(randomNormal([CODE])),
    );
  },
  { inputs: 2 },
);

const model = await createModel(
  {
    input: [28, 28],
    layers: [
      { type: 'flatten' },
      { type: 'dense', name: 'hidden', units: 256, activation: 'relu' },
      { type: 'dense', name: 'mean', units: CODE },
      { type: 'dense', name: 'logVariance', from: 'hidden', units: CODE },
      { ...sample, name: 'code', from: ['mean', 'logVariance'] },
      { type: 'dense', units: 256, activation: 'relu' },
      { type: 'dense', units: PIXELS },
      { type: 'reshape', shape: [28, 28] },
    ],
    loss: 'binaryCrossEntropy',
  },
  { seed: 1 },
);
await model.fit(train, {
  optimizer: { type: 'adam', learningRate: 0.003 },
  schedule: { type: 'cosine' },
  epochs: 8,
  batchSize: 64,
  onEpoch: ({ epoch, loss }) => console.log(`epoch ${epoch}: ${(loss * PIXELS).toFixed(1)} nats a digit`),
});

// The decoder alone: the model from the layer `code` onwards, on normal noise.
const random = seededRandom();
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const noise = { shape: [4, CODE], data: Float32Array.from({ length: 4 * CODE }, normal) };
const { data: drawn } = await model.predict(noise, { from: 'code' });
for (let row = 0; row < 28; row += 2) {
  const pixels = [0, 1, 2, 3].flatMap((digit) => [...drawn.subarray(digit * PIXELS + 28 * row).subarray(0, 28)]);
  console.log(pixels.map((value) => ' .+#'[Math.round(3 * value)]).join(''));
}

// Noise gives digits only if real digits have codes of about its size.
const { data: codes } = await model.predict(test.x, { layer: 'mean' });
console.log(
  `spread of the codes: ${Math.sqrt(codes.reduce((sum, value) => sum + value ** 2, 0) / codes.length).toFixed(2)}`,
);

// To beat: each pixel's own average, with no code at all.
const average = new Float64Array(PIXELS).fill(1e-6);
train.y.data.forEach((value, i) => (average[i % PIXELS] += value / train.y.shape[0]));
const surprise = test.y.data.reduce((sum, value, i) => {
  return sum - value * Math.log(average[i % PIXELS]) - (1 - value) * Math.log(1 - average[i % PIXELS]);
}, 0);
console.log(`test loss in nats: ${((await model.evaluate(test)).loss * PIXELS).toFixed(1)}`);
console.log(`loss of the average digit: ${(surprise / test.y.shape[0]).toFixed(1)}`);
await model.dispose();
