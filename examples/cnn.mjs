// Reads handwritten digits with a convolutional network.
//   node examples/cnn.mjs [--quick]

import { createModel } from 'homegrad';

import { readMnist } from './data/mnist.mjs';

const quick = process.argv.includes('--quick');
const train = await readMnist('train', quick ? 4000 : Infinity);
const test = await readMnist('t10k', quick ? 1000 : Infinity);

const model = await createModel(
  {
    input: [28, 28, 1],
    layers: [
      { type: 'conv2d', filters: 16, kernel: 3, padding: 'same', activation: 'relu' },
      { type: 'maxPool2d', size: 2 },
      { type: 'conv2d', filters: 32, kernel: 3, padding: 'same', activation: 'relu' },
      { type: 'maxPool2d', size: 2 },
      { type: 'flatten' },
      { type: 'dense', units: 128, activation: 'relu' },
      { type: 'dense', units: 10 },
    ],
    loss: 'crossEntropy',
  },
  { seed: 1 },
);
console.table((await model.summary()).layers, ['name', 'output', 'parameters', 'flops']);

await model.fit(train, {
  optimizer: { type: 'adam', learningRate: 0.002 },
  schedule: { type: 'cosine' },
  epochs: quick ? 2 : 3,
  batchSize: 64,
  onEpoch: ({ epoch, loss }) => console.log(`epoch ${epoch}: loss ${loss.toFixed(4)}`),
});

const { accuracy } = await model.evaluate(test);
console.log(`test accuracy: ${accuracy}`);
await model.dispose();
