// The MNIST data, and the networks that learn it.

import { type Dataset, HomegradError, type Layer, readIdx, type Tensor } from 'homegrad';
import { type ClassScore, type Problem, scoreClasses } from 'homegrad/data';

import { sampleFile } from '../../base/samples.js';
import { SIDE } from './images.js';

export const NETWORKS = {
  dense: { epochs: 5, body: [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }] },
  cnn: {
    epochs: 3,
    body: [
      { type: 'conv2d', filters: 8, kernel: 5, activation: 'relu' },
      { type: 'maxPool2d', size: 2 },
      { type: 'conv2d', filters: 16, kernel: 5, activation: 'relu' },
      { type: 'maxPool2d', size: 2 },
      { type: 'flatten' },
    ],
  },
} satisfies Record<string, { epochs: number; body: Layer[] }>;
export type Network = keyof typeof NETWORKS;

/** Of private training. It is below one over the number of images. */
export const DELTA = 1e-5;

export interface Mnist {
  train: Dataset;
  test: Dataset;
  /** It has no layers yet: see `problemFor`. */
  problem: Problem<ClassScore>;
}

async function fetchTensor(name: string): Promise<Tensor> {
  const file = await sampleFile(name);
  return readIdx(file).catch((cause: Error) => {
    throw new HomegradError('invalidFile', `${name}: ${cause.message}`, { cause });
  });
}

async function fetchPair(split: string): Promise<Dataset> {
  const [x, y] = await Promise.all([
    fetchTensor(`${split}-images-idx3-ubyte.gz`),
    fetchTensor(`${split}-labels-idx1-ubyte.gz`),
  ]);
  return { x, y };
}

/** As `prepareArrays` makes it, less the linear baseline, whose fit would take longer than the network's. */
function problemOf(train: Dataset, test: Dataset): Problem<ClassScore> {
  const labels = [...'0123456789'];
  const trivial = labels.map(() => 0);
  for (const digit of train.y.data) trivial[digit] += 1 / train.y.data.length;
  const input = [SIDE, SIDE, 1];
  return {
    kind: 'arrays',
    spec: { input, layers: [], loss: 'crossEntropy' },
    // All 60,000 are trained on. The test images draw the validation curve, which by default decides nothing.
    fit: { optimizer: { type: 'adam', learningRate: 0.001 }, batchSize: 64, validation: test },
    data: train,
    labels,
    preprocessing: { kind: 'arrays', version: 1, shape: [SIDE, SIDE], input, baselines: { task: 'classes', trivial } },
    split: 'given',
    splitReason: "MNIST's own test images are held out.",
    warnings: [],
    async score(model, options) {
      const { data } = await model.predict(test.x);
      const answers = { model: data as Float32Array, trivial: Float64Array.from(trivial) };
      return scoreClasses(Int32Array.from(test.y.data), labels, answers, options);
    },
  };
}

export async function loadMnist(): Promise<Mnist> {
  const [train, test] = await Promise.all([fetchPair('train'), fetchPair('t10k')]);
  return { train, test, problem: problemOf(train, test) };
}

/** Larger batches drown less in the noise. The file must not hold the true share of each digit either. */
function privately(problem: Problem<ClassScore>, epsilon: number): Problem<ClassScore> {
  const baselines = { task: 'classes', trivial: Array<number>(10).fill(0.1) };
  return {
    ...problem,
    fit: {
      ...problem.fit,
      optimizer: { type: 'adam', learningRate: 0.005 },
      batchSize: 512,
      privacy: { epsilon, delta: DELTA },
    },
    preprocessing: { ...problem.preprocessing, baselines, declared: true },
  };
}

export function problemFor(mnist: Mnist, network: Network, epsilon?: number): Problem<ClassScore> {
  const problem = epsilon === undefined ? mnist.problem : privately(mnist.problem, epsilon);
  const { epochs, body } = NETWORKS[network];
  return {
    ...problem,
    spec: { ...problem.spec, layers: [...body, { type: 'dense', units: 10 }] },
    fit: { ...problem.fit, epochs },
  };
}
