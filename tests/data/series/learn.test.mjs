// Training on series with the defaults, and using the saved model on raw rows.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { evaluate, predict, prepareSeries, readTable, train } from '../../../dist/data.js';
import { loadModel } from '../../../dist/index.js';
import { homegrad, write } from '../../cli/harness.mjs';
import { caseFile } from '../../support/command-line.mjs';
import { MODEL, sensorLog, vega } from './support.mjs';

async function learn(t, source, options, fit) {
  const { model, report } = await train(await prepareSeries(await readTable(source), options), {
    model: MODEL,
    ...fit,
  });
  const copy = await loadModel(await model.save(), MODEL);
  t.after(() => Promise.all([model.dispose(), copy.dispose()]));
  return { model: copy, report };
}

test("Seattle's temperature is forecast better than by persistence", async (t) => {
  const file = vega('seattle-weather.csv');
  const { model, report } = await learn(t, file, { target: 'temp_max', horizon: 3 });
  const { rmse, mae } = report.metrics;
  assert.ok(rmse.model.value < 0.92 * rmse.trivial.value, JSON.stringify(rmse));
  assert.ok(rmse.model.value < 1.03 * rmse.linear.value, JSON.stringify(rmse));
  assert.ok(rmse.model.low < rmse.model.value && report.blocks >= 5 && report.blocks <= 20);

  const [header, ...lines] = String(file).trim().split('\n');
  const at = (row) => Number(lines[row - 2].split(',')[2]);
  const misses = report.places.flatMap(({ row }) => [1, 2, 3].map((ahead) => Math.abs(at(row + ahead) - at(row))));
  assert.ok(Math.abs(mae.trivial.value - misses.reduce((a, b) => a + b) / misses.length) < 1e-9);

  // The last scored window, given alone, has the answers that were scored.
  const tail = (rows) => new Blob([[header, ...rows].join('\n')]);
  const { predictions } = await predict(model, tail(lines.slice(-17, -3)));
  assert.deepEqual(
    predictions.map(({ time }) => time),
    ['2015-12-29', '2015-12-30', '2015-12-31'],
  );
  predictions.forEach(({ prediction }, i) => assert.ok(Math.abs(prediction - report.predicted.at(i - 3)) < 1e-3));
  await assert.rejects(predict(model, tail(lines.slice(-5))), /needs 14 steps of 1 day in a row/);
  await assert.rejects(predict(model, tail(lines.filter((_, i) => i % 7 === 0))), /these rows are 1 week apart/);
  assert.deepEqual(
    (await evaluate(model, file)).warnings.map(({ code }) => code),
    ['seenInTraining'],
  );
});

test("a new subject's activity is told from a sensor log with holes", async (t) => {
  const rows = sensorLog()
    .map((row, i) => (i % 37 === 0 ? { ...row, x: null } : row))
    .filter((_, i) => i % 101 !== 0);
  const { model, report } = await learn(t, rows, { target: 'activity', group: 'subject' }, { epochs: 8 });
  const { accuracy } = report.metrics;
  assert.ok(accuracy.model.value > 0.9 && accuracy.linear.value < 0.7, JSON.stringify(accuracy));

  const fresh = sensorLog({ subjects: 1, seed: 9 });
  const { predictions, warnings } = await predict(
    model,
    fresh.map(({ y, x, time }) => ({ y, x, time })),
  );
  const right = predictions.filter(
    ({ prediction, row, time }) => prediction === fresh[row - 1].activity && time === fresh[row - 1].time,
  );
  assert.ok(predictions.length === 600 - 31 && right.length > 0.9 * predictions.length, String(right.length));
  const tagged = fresh.map((row, i) => ({ ...row, tag: `00${i}` })).reverse();
  assert.deepEqual((await predict(model, tagged, { keep: ['tag'] })).kept.tag.slice(0, 2), ['0031', '0032']);
  assert.match(warnings[0].message, /31 steps have no prediction/);
  assert.equal((await evaluate(model, fresh)).metrics.accuracy.model.value, right.length / predictions.length);
});

test('the command line inspects, trains on, scores and forecasts a series', async () => {
  write({ 'weather.csv': vega('weather.csv') });
  const run = async (line) => {
    const { code, stdout, stderr } = await homegrad(line);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  assert.match(
    await run('inspect weather.csv --series --group location'),
    /2,922 steps of 1 day by "date", in 2 recordings/,
  );
  const trained = JSON.parse(
    await run('train weather.csv --target temp_max --group location --horizon 2 --epochs 1 --json'),
  );
  assert.ok(trained.split === 'time' && trained.rmse < trained.metrics.rmse.trivial.value);
  assert.match(await run('evaluate model.safetensors weather.csv'), /repeats the last value[^]*mean absolute error/);
  assert.match(
    await run('predict model.safetensors weather.csv'),
    /^prediction,date,location,row,ahead\n[\d.]+,2016-01-01,New York,2923,1\n/,
  );
});

test('a model of version 1 answers as it did when it was saved', async (t) => {
  const model = await loadModel(readFileSync(new URL('samples/series-v1.safetensors', import.meta.url)), MODEL);
  t.after(() => model.dispose());
  const { predictions } = await predict(model, [
    { date: '2020-06-01', temp_max: 20, weather: 'rain' },
    { date: '2020-06-02', temp_max: 24, weather: 'sun' },
  ]);
  [23.784, 23.091].forEach((value, i) => assert.ok(Math.abs(predictions[i].prediction - value) < 1e-3));
});

test('stored models keep their values, on a calendar, past midnight and by group', async (t) => {
  for (const [sample, file, values, time] of [
    ['series-v1-weekdays', 'monday-to-saturday.csv', [19.6511, 24.4807], '2023-10-09'],
    ['series-v1-clock', 'clock-past-midnight.csv', [19.306, 19.5257], '00:00:00'],
    ['series-v2', 'shops-mixed-sizes.csv', [155.9711, 15.9188, 7659.8751], '2023-09-09'],
  ]) {
    const model = await loadModel(readFileSync(new URL(`samples/${sample}.safetensors`, import.meta.url)), MODEL);
    t.after(() => model.dispose());
    const { predictions } = await predict(model, readFileSync(caseFile(file)));
    assert.equal(predictions[0].time, time);
    values.forEach((value, i) => assert.ok(Math.abs(predictions[i].prediction / value - 1) < 1e-5, sample));
  }
});
