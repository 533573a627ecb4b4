// The MNIST data, and the network that learns it.

import { type Dataset, type ModelSpec, readIdx, type Tensor } from 'homegrad';

export const SIDE = 28;

export const SPEC: ModelSpec = {
  input: [SIDE, SIDE],
  layers: [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }, { type: 'dense', units: 10 }],
  loss: 'crossEntropy',
};

export interface Mnist {
  train: Dataset;
  test: Dataset;
}

async function fetchTensor(name: string): Promise<Tensor> {
  try {
    const response = await fetch(`mnist/${name}`);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await readIdx(await response.blob());
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Could not load ${name}: ${reason}. Press Train to try again.`, { cause });
  }
}

async function fetchPair(split: string): Promise<Dataset> {
  const [x, y] = await Promise.all([
    fetchTensor(`${split}-images-idx3-ubyte`),
    fetchTensor(`${split}-labels-idx1-ubyte`),
  ]);
  return { x, y };
}

export async function loadMnist(): Promise<Mnist> {
  const [train, test] = await Promise.all([fetchPair('train'), fetchPair('t10k')]);
  return { train, test };
}

export function randomExample({ x, y }: Dataset): { pixels: Uint8Array; label: number } {
  const row = Math.floor(Math.random() * y.data.length);
  return { pixels: new Uint8Array(x.data.subarray(row * SIDE * SIDE, (row + 1) * SIDE * SIDE)), label: y.data[row] };
}
