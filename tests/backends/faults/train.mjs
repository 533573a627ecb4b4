// Trains a network whose kernels hold exp, log and tanh. It works in Node and in a page.

import { createModel } from '../../../dist/index.js';
import { examples, FIT } from '../../engine/selection/problem.mjs';

const SPEC = {
  input: [6],
  layers: [
    { type: 'dense', units: 8, activation: 'tanh' },
    { type: 'dense', units: 3 },
  ],
  loss: 'crossEntropy',
};

/** Where it trained and why, and how it does on new examples; or the error, if there is no model. */
export async function train(options) {
  const model = await createModel(SPEC, { seed: 1, tune: false, ...options }).catch((error) => error);
  if (model instanceof Error) return { code: model.code, reason: model.message };
  await model.fit(examples(160), { ...FIT, optimizer: { type: 'sgd', learningRate: 0.5 } });
  const { loss, accuracy } = await model.evaluate(examples(200, 1000));
  const [first] = (await model.predict(examples(1).x)).data;
  const { backend, backendReason: reason, backendTimings: timings } = model;
  await model.dispose();
  return { backend, reason, timings, loss, accuracy, first };
}
