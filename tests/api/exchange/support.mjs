// Seeded values, and ONNX Runtime.

import assert from 'node:assert/strict';

import * as ort from 'onnxruntime-web';

ort.env.wasm.numThreads = 1;

/** A function that gives numbers from 0 to 1. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function tensorOf(Type, shape, value) {
  return { shape, data: Type.from({ length: shape.reduce((a, b) => a * b, 1) }, value) };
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
