// Forecasts a range for tomorrow's high in Seattle, with a loss and a layer of its own.
//   node examples/custom-loss.mjs

import { createModel, defineLayer, defineLoss, loadModel } from 'homegrad';

import { DAYS, FEATURES, readWeather } from './data/weather.mjs';

// The pinball loss is smallest when each of the three outputs is its quantile of the single target.
const pinball = defineLoss(
  (output, target, { constant }) => {
    const quantiles = constant([0.1, 0.5, 0.9]);
    const error = target.sub(output);
    return error.mul(quantiles).maximum(error.mul(quantiles.sub(1)));
  },
  { targetShape: [1] },
);

// A middle, and a positive distance to each side of it, so that the quantiles never cross.
const ordered = defineLayer((x, { weight }) => {
  const middle = x.matmul(weight('middle', [x.size(-1), 1])).add(weight('bias', [1]));
  const gaps = x.matmul(weight('gaps', [x.size(-1), 2])).softplus();
  return middle.sub(gaps.slice(0, 0, 1)).concat([middle, middle.add(gaps.slice(0, 1))]);
});

const model = await createModel(
  {
    input: [DAYS, FEATURES],
    layers: [{ type: 'flatten' }, { type: 'dense', units: 16, activation: 'relu', l2: 0.002 }, ordered],
    loss: pinball,
  },
  { seed: 1 },
);
await model.fit(readWeather('2012-01-01', '2014-06-30'), {
  optimizer: { type: 'adam', learningRate: 0.005 },
  epochs: 200,
  validation: readWeather('2014-07-01', '2014-12-31'),
  earlyStopping: { patience: 15 },
});

// The file holds the traced operations, so loading it needs neither function.
const copy = await loadModel(await model.save());
const test = readWeather('2015-01-01', '2015-12-31');
const { data: ranges } = await copy.predict(test.x);

['low', 'middle', 'high'].forEach((name, column) => {
  const below = test.y.data.filter((change, day) => change < ranges[3 * day + column]);
  console.log(`share of 2015 below the ${name}: ${(below.length / test.y.data.length).toFixed(3)}`);
});
console.log(`test loss: ${(await copy.evaluate(test)).loss.toFixed(3)}`);
await Promise.all([model.dispose(), copy.dispose()]);
