// Wild cells, shifts of level, series of different sizes and copies: what they may cost, and what must be kept.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { predict } from '../../../dist/data.js';
import { codes, dayAt, forecast, messageOf, noise, prepare, sensorLog, times, untrained, vega } from './support.mjs';

const WEEK = [100, 116, 120, 109, 91, 80, 84];

/** A weekly cycle with noise, whose `y` also follows the day before's `x`. */
function daily(count, change = (y) => y, seed = 1) {
  const random = noise(seed);
  const xs = times(count + 1, () => +(50 + 10 * random()).toFixed(2));
  return times(count, (i) => ({
    date: dayAt(i),
    x: xs[i + 1],
    y: +change(WEEK[i % 7] + xs[i] - 50 + random(), i).toFixed(2),
  }));
}

const slipped = (rows, name, positions, factor) =>
  rows.map((row, i) => (positions.includes(i) ? { ...row, [name]: +(factor * row[name]).toFixed(2) } : row));
const maeOf = ({ report }) => report.metrics.mae.model.value;

test('a lost decimal point costs little in training and in the score, and is named', async () => {
  const rows = daily(500);
  const clean = await forecast(rows, { horizon: 1 });
  assert.deepEqual([codes(clean.problem), clean.answers.outside], [[], [false]]);
  for (const name of ['y', 'x']) {
    for (const factor of [10, 100, -1000]) {
      const result = await forecast(slipped(rows, name, [50, 123, 340, 460], factor), { horizon: 1 });
      assert.ok(maeOf(result) < 1.5 * maeOf(clean), `${name} times ${factor}: ${maeOf(result)}, ${maeOf(clean)}`);
      assert.match(
        messageOf(result.problem, 'wildCells'),
        new RegExp(`"${name}".*row 51,.*row 124,.*row 341,.*row 461,`),
      );
      assert.match(messageOf(result.report, 'unscoredCells'), name === 'y' ? /: -?[\d.]+ in row 461$/ : /^$/);
    }
  }
});

test('a few rows in a row in another unit are wild together', async () => {
  const result = await forecast(slipped(daily(300), 'y', [120, 121, 122], 100), { horizon: 1 });
  assert.match(messageOf(result.problem, 'wildCells'), /row 121,.*row 122,.*row 123,/);
  assert.ok(maeOf(result) < 1, String(maeOf(result)));
});

test('a wild cell among the last rows barely moves a forecast, which is marked', async () => {
  const rows = daily(500);
  const problem = await prepare(rows, { target: 'y', horizon: 2 });
  await untrained(problem, async (model) => {
    const clean = await predict(model, rows);
    for (const [name, row] of [
      ['y', 499],
      ['y', 494],
      ['x', 498],
    ]) {
      for (const given of [500, 14]) {
        const answers = await predict(model, slipped(rows, name, [row], 100).slice(-given));
        assert.deepEqual([answers.outside, answers.predictions[0].time], [[true, true], dayAt(500)]);
        assert.match(messageOf(answers, 'outsideTraining'), new RegExp(`"${name}".* row ${row + 1 - 500 + given},`));
        const moved = answers.predictions.map(({ prediction }, i) =>
          Math.abs(prediction - clean.predictions[i].prediction),
        );
        assert.ok(Math.max(...moved) < 8, `${name} in row ${row} of ${given}: ${moved}`);
      }
    }
    const grams = await predict(
      model,
      rows.map((row) => ({ ...row, x: 1000 * row.x })),
    );
    assert.ok(grams.outside[0] && grams.predictions.every(({ prediction }) => prediction > 0 && prediction < 300));
    assert.deepEqual((await predict(model, [])).predictions, []);
  });
});

test('real spikes are no slips', async () => {
  const random = noise(7);
  for (const rows of [
    daily(800, (y, i) => (i % 91 === 30 ? 12 * y : y)),
    daily(800, (y, i) => (i % 364 === 326 ? 8 * y : y)),
    daily(800, (y) => (random() > 0.94 ? y * (6 + 4 * random()) : y)),
    daily(800, (y, i) => (i === 357 ? 0 : y)),
    daily(800, (y, i) => (i === 702 ? 6 * y : y)),
    daily(800, (y, i) => (i >= 400 && i < 420 ? y * (1 + 20 / (i - 399)) : y)),
  ]) {
    assert.deepEqual(codes(await prepare(rows, { target: 'y' })), []);
  }
  assert.deepEqual(codes(await prepare(vega('seattle-weather.csv'), { target: 'precipitation' })), []);
});

test('a forecast follows a trend and a new level, and is not negative where the target never was', async () => {
  const shifted = daily(500, (y, i) => (i >= 470 ? y + 900 : y));
  const { values, answers } = await forecast(shifted.slice(0, 400), {}, shifted);
  values.forEach((value, i) => assert.ok(Math.abs(value - 900 - WEEK[(500 + i) % 7]) < 15, String(values)));
  assert.ok(answers.outside[0] && !codes(answers).includes('wildCells'));

  const rising = await forecast(
    daily(500, (y, i) => y + 5 * i),
    { horizon: 1 },
  );
  assert.ok(maeOf(rising) < 3 && !rising.answers.outside[0], String(maeOf(rising)));

  const falling = daily(300, (y, i) => Math.max(0, 590 - 2 * i + y / 50));
  assert.equal(Math.min(...(await forecast(falling, { horizon: 10 }, falling.slice(0, 294))).values), 0);
});

test('each series of a group has its own scale, even one that training never saw', async () => {
  const shop = (name, size, seed) =>
    daily(200, (y) => size * y, seed).map((row) => ({ shop: name, town: `${name}ville`, ...row }));
  const rows = [...shop('kiosk', 0.1, 1), ...shop('market', 50, 2)];
  const later = [...shop('stall', 0.02, 3), ...shop('mall', 3000, 4)];
  const { problem, answers } = await forecast(rows, { group: 'shop', horizon: 1 }, later);
  assert.doesNotMatch(JSON.stringify(problem.preprocessing), /kiosk|market/);
  assert.deepEqual(answers.outside, [false, false]);
  for (const [i, [size, seed]] of [
    [3000, 4],
    [0.02, 3],
  ].entries()) {
    const truth = daily(201, (y) => y, seed)[200].y;
    assert.ok(Math.abs(answers.predictions[i].prediction / size - truth) < 3, JSON.stringify(answers.predictions[i]));
  }
});

test('a series that starts with a long standstill does not upset its group', async () => {
  const item = (name, start, seed) =>
    daily(300, (y, i) => (i < start ? 0 : y), seed).map((row) => ({ item: name, ...row }));
  const [steady, launched] = await Promise.all(
    [0, 100].map((start) => forecast([...item('a', 0, 1), ...item('b', start, 2)], { ignore: ['x'] })),
  );
  assert.ok(maeOf(launched) < 1.5 * maeOf(steady), `${maeOf(launched)}, ${maeOf(steady)}`);
});

test('two years of months are enough to forecast a year by its seasons and its trend', async () => {
  const [random, year] = [noise(2), [70, 60, 80, 80, 90, 90, 70, 30, 100, 130, 190, 250]];
  const truth = (i) => year[i % 12] + 2 * i;
  const months = (count) =>
    times(count, (i) => ({ year: 2020 + Math.floor(i / 12), month: 1 + (i % 12), y: truth(i) + 2 * random() }));
  for (const count of [24, 36, 44]) {
    const rows = months(count);
    const { problem, report, values } = await forecast(rows, { horizon: 12 });
    assert.ok(
      values.every((value, i) => Math.abs(value - truth(count + i)) < 7),
      String(values),
    );
    assert.ok(maeOf({ report }) < 4 && report.metrics.r2.model.value > 0.99, JSON.stringify(report.metrics));
    assert.deepEqual([codes(problem), codes(report).includes('shortScore')], [['shortSeries'], count < 36]);

    // The first scored month reaches nothing that is learnt, though the last training windows would forecast it.
    const first = report.places[0].row;
    const changed = await prepare(rows.with(first, { ...rows[first], y: 111 }), { target: 'y', horizon: 12 });
    assert.deepEqual([changed.data, changed.preprocessing], [problem.data, problem.preprocessing]);
  }
  await assert.rejects(prepare(months(14), { target: 'y', horizon: 12 }), /shorten the window or the horizon/);
});

test('scattered gaps leave a long horizon windows, and only known steps are scored', async () => {
  const random = noise(5);
  const rows = times(400, (i) => ({ date: dayAt(i), y: WEEK[i % 7] + random() })).filter((_, i) => i % 10 !== 4);
  const { report, values } = await forecast(rows, { horizon: 14 });
  assert.ok(
    values.every((value, i) => Math.abs(value - WEEK[(400 + i) % 7]) < 3),
    String(values),
  );
  const byTime = new Map(rows.map(({ date, y }) => [Date.parse(date), y]));
  assert.deepEqual(
    [...report.actual],
    Array.from(report.forecasts.times, (time) => byTime.get(time) ?? NaN),
  );
  const errors = report.actual.map((y, i) => Math.abs(y - report.predicted[i])).filter((error) => error >= 0);
  assert.ok(Math.abs(maeOf({ report }) - errors.reduce((a, b) => a + b) / errors.length) < 1e-9);
});

test('copies of a recording stay on one side of a split', async () => {
  const random = noise(3);
  const log = sensorLog({ subjects: 6, bouts: 3 });
  const copies = [
    log,
    log.filter((_, i) => i % 300 >= 40),
    log.map((row) => ({ ...row, x: row.x + random() / 500 })),
  ].flatMap((rows, copy) => rows.map((row) => ({ ...row, subject: `${row.subject} take ${copy}` })));
  for (const seed of [0, 1, 2]) {
    const problem = await prepare(copies, { target: 'activity', group: 'subject', seed });
    const tested = [...new Set((await untrained(problem)).places.map(({ group }) => group))];
    assert.equal(tested.length, 3 * new Set(tested.map((name) => name.split(' take')[0])).size);
    assert.match(messageOf(problem, 'copiedRecordings'), /^12 of 18/);
  }

  // A copy that is dated later has its last steps scored, as its original has, and not all of them.
  const first = daily(200).map((row) => ({ ...row, site: 'first' }));
  const again = first.map((row, i) => ({ ...row, site: 'again', date: dayAt(700 + i) }));
  const { report } = await forecast([...first, ...again], { group: 'site' });
  assert.ok(report.places.every(({ row }) => (row - 1) % 200 >= 160));
});

test('a saved forecaster learns from raw rows', async () => {
  const problem = await prepare(daily(300), { target: 'y' });
  const changed = daily(300, (y, i) => y + 15 * Math.sin(i), 2);
  await untrained(problem, async (model) => {
    const error = async () => (await model.evaluate(changed)).metrics.mae.model.value;
    const before = await error();
    await model.learn(changed);
    assert.ok((await error()) < 0.8 * before, `${before}, then ${await error()}`);
  });
});
