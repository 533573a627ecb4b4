// Forecasts tomorrow's high in Seattle from the past week, with a GRU.
//   node examples/forecast.mjs

import { createModel } from 'homegrad';

import { DAYS, FEATURES, readWeather } from './data/weather.mjs';

// A series is split by date: a random split would put a test day's neighbours into training.
const train = readWeather('2012-01-01', '2014-06-30');
const validation = readWeather('2014-07-01', '2014-12-31');
const test = readWeather('2015-01-01', '2015-12-31');

const model = await createModel(
  {
    input: [DAYS, FEATURES],
    layers: [
      { type: 'gru', units: 16 },
      { type: 'dense', units: 1 },
    ],
    loss: 'huber',
  },
  { seed: 1 },
);

const { history, bestEpoch } = await model.fit(train, {
  optimizer: { type: 'adam', learningRate: 0.005 },
  epochs: 200,
  validation,
  earlyStopping: { patience: 15 },
});
console.log(`kept epoch ${bestEpoch} of ${history.length}`);

// Persistence says that tomorrow will be like today, so its error is the whole change.
const persistence = test.y.data.reduce((sum, change) => sum + Math.abs(change), 0) / test.y.data.length;
const { mae } = await model.evaluate(test, { details: true });
console.log(`mean error in 2015: ${mae?.toFixed(3)} °C`);
console.log(`error of persistence: ${persistence.toFixed(3)} °C`);
await model.dispose();
