// Seeded values, and ONNX Runtime.

import assert from 'node:assert/strict';

import * as ort from 'onnxruntime-web';

import { createModel } from '../../../dist/index.js';

ort.env.wasm.numThreads = 1;

/** A function that gives numbers from 0 to 1. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function tensorOf(Type, shape, value) {
  return { shape, data: Type.from({ length: shape.reduce((a, b) => a * b, 1) }, value) };
}

export const random = seeded(1);

/** Biases and statistics start at 0 or 1, which would hide a mistake in them. */
export async function shaken(spec, options) {
  const model = await createModel(spec, { backend: 'wasm', seed: 1, threads: 1, ...options });
  const weights = await model.getWeights();
  for (const weight of Object.values(weights)) weight.data = weight.data.map((value) => value + 0.6 * random() - 0.3);
  await model.setWeights(weights);
  return model;
}

/** Opens a file. `run` takes and gives tensors by name, and `close` frees it. */
export async function openOnnx(bytes) {
  const session = await ort.InferenceSession.create(bytes);
  const convert = (tensors, change) =>
    Object.fromEntries(Object.entries(tensors).map(([name, each]) => [name, change(each)]));
  return {
    inputs: session.inputNames,
    outputs: session.outputNames,
    async run(inputs) {
      const outputs = await session.run(convert(inputs, ({ shape, data }) => new ort.Tensor(data, shape)));
      return convert(outputs, ({ dims, data }) => ({ shape: dims, data }));
    },
    close: () => session.release(),
  };
}

/** Runs a file on each tensor, in one session. */
export async function runOnnx(bytes, inputs) {
  const session = await ort.InferenceSession.create(bytes);
  const outputs = [];
  for (const { shape, data } of inputs) {
    const { output } = await session.run({ input: new ort.Tensor(data, shape) });
    outputs.push({ shape: output.dims, data: output.data });
  }
  const declared = [...session.inputMetadata, ...session.outputMetadata].map(({ shape }) => shape);
  assert.deepEqual(
    declared,
    [inputs[0], outputs[0]].map(({ shape }) => ['batch', ...shape.slice(1)]),
  );
  await session.release();
  return outputs;
}
