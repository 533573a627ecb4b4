// The MNIST 2NN of McMahan et al. (2017), "Communication-efficient learning of deep networks from decentralized data":
// 100 clients of 600 images, a tenth of them in each round, one epoch at batch 10.

import { simulate } from '../../../dist/federation.js';
import { mnistFolder, readDigits } from '../../support/datasets.mjs';

const CLIENTS = 100;
const PIXELS = 28 * 28;

const hidden = { type: 'dense', units: 200, activation: 'relu' };
const TWO_NN = {
  input: [28, 28, 1],
  layers: [{ type: 'flatten' }, hidden, hidden, { type: 'dense', units: 10 }],
  loss: 'crossEntropy',
};

function shuffled(items) {
  let state = 1;
  const keys = items.map(() => (state = (state * 48271) % 2147483647));
  return [...items.keys()].sort((a, b) => keys[a] - keys[b]).map((i) => items[i]);
}

const cut = (items, parts) =>
  Array.from({ length: parts }, (_, i) => items.slice((i * items.length) / parts, ((i + 1) * items.length) / parts));

/** Shuffled, or else sorted by label and dealt out two shards to a client. */
function partition({ x, y }, isIid) {
  const rows = [...y.data.keys()];
  const order = isIid
    ? shuffled(rows)
    : shuffled(
        cut(
          rows.sort((a, b) => y.data[a] - y.data[b]),
          2 * CLIENTS,
        ),
      ).flat();
  return cut(order, CLIENTS).map((own) => {
    const data = new Uint8Array(own.length * PIXELS);
    own.forEach((row, i) => data.set(x.data.subarray(row * PIXELS, (row + 1) * PIXELS), i * PIXELS));
    return {
      x: { shape: [own.length, 28, 28, 1], data },
      y: { shape: [own.length], data: Int32Array.from(own, (row) => y.data[row]) },
    };
  });
}

/** The rounds up to the first that reaches `accuracy` on the test set. */
export async function trainTwoNn({ isIid, rounds, accuracy }) {
  const folder = await mnistFolder();
  const sites = partition(readDigits(folder, 'train'), isIid);
  const task = {
    title: 'MNIST 2NN',
    data: { kind: 'tensors', test: 0 },
    spec: TWO_NN,
    rounds,
    perRound: CLIENTS / 10,
    fit: { epochs: 1, batchSize: 10, optimizer: { type: 'sgd', learningRate: 0.1 } },
  };
  const onRound = ({ test }) => test.accuracy >= accuracy && 'stop';
  const { model, history } = await simulate({ task, sites, test: readDigits(folder, 't10k'), onRound });
  const { parameters } = await model.summary().finally(() => model.dispose());
  return { history, parameters, mostClasses: Math.max(...sites.map(({ y }) => new Set(y.data).size)) };
}
