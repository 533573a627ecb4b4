// How rows become windows: no leak across the split, and irregular times.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspectSeries, predict, prepareSeries, readTable } from '../../../dist/data.js';
import { codes, noise, prepare, sensorLog, times, untrained, vega } from './support.mjs';

test('a row reaches one part only, as an input or as a target', async () => {
  const random = noise(1);
  const rows = Array.from({ length: 200 }, (_, t) => ({
    t: t / 2,
    value: random(),
    other: t % 10 < 3 ? null : random(),
  }));
  const options = { target: 'value', window: 6, horizon: 3 };
  const views = async (changed) => {
    const problem = await prepare(changed, options);
    const { actual, predicted } = await untrained(problem);
    const { channels, change, baselines } = problem.preprocessing;
    return [[problem.data, channels, change, baselines], problem.fit.validation, [actual, predicted]];
  };
  const before = await views(rows);
  // The parts are the steps from 0, 130 and 160. Whatever is fitted comes from the first, so that may change all three.
  for (const [t, expected] of [
    [129, [true, true, true]],
    [130, [false, true, false]],
    [159, [false, true, false]],
    [160, [false, false, true]],
    [199, [false, false, true]],
  ]) {
    const after = await views(rows.with(t, { ...rows[t], value: 1000.5, other: -1000.5 }));
    assert.deepEqual(
      after.map((view, part) => JSON.stringify(view) !== JSON.stringify(before[part])),
      expected,
      `step ${t}`,
    );
  }
  assert.deepEqual((await prepare(rows, options)).plan.windows, { train: 130 - 8, validation: 30 - 8, test: 40 - 8 });
});

test('a subject is in one part only, and its name stays out of the model', async () => {
  const rows = sensorLog();
  const options = { target: 'activity', group: 'subject' };
  const problem = await prepare(rows, options);
  assert.equal(problem.plan.split, 'group');
  const tested = new Set((await untrained(problem)).places.map(({ group }) => group));
  assert.equal(problem.plan.windows.test, tested.size * (600 - 31));
  const changed = await prepare(
    rows.map((row) => (tested.has(row.subject) ? { ...row, x: 50.5 } : row)),
    options,
  );
  assert.deepEqual(
    [changed.data, changed.fit, changed.preprocessing],
    [problem.data, problem.fit, problem.preprocessing],
  );
  assert.doesNotMatch(JSON.stringify(problem.preprocessing), /person/);
});

test('unsorted and repeated rows give the windows of a clean table, and are named', async () => {
  const random = noise(2);
  const rows = Array.from({ length: 100 }, (_, i) => ({ time: i + 1, value: Math.round(64 * random()) / 4 }));
  const messy = [
    ...rows.with(7, { time: 8, value: rows[7].value - 1 }),
    { time: 8, value: rows[7].value + 1 },
    { time: null, value: 1 },
  ].reverse();
  const [clean, problem] = [await prepare(rows, { target: 'value' }), await prepare(messy, { target: 'value' })];
  assert.deepEqual(problem.data, clean.data);
  assert.deepEqual([codes(clean), codes(problem)], [[], ['unplacedRows', 'unsortedTimes', 'repeatedTimes']]);
});

test('short gaps are filled, long ones cut, and no filled value is a target', async () => {
  const random = noise(3);
  const all = Array.from({ length: 100 }, (_, i) => ({ time: 10 * i + (i === 5 ? 4 : 0), value: random() }));
  const problem = await prepare(
    all.filter((_, i) => i !== 20 && (i < 40 || i >= 45)),
    { target: 'value', window: 4 },
  );
  assert.deepEqual(codes(problem), ['unevenTimes', 'shortGaps', 'longGaps']);
  const { train, validation, test } = problem.plan.windows;
  // Each of four stretches loses four windows, and the filled step neither ends a window nor is forecast.
  assert.equal(train + validation + test, 95 - 4 * 4 - 2);
});

test('forecasts follow months and weekdays, and a step averages', async () => {
  const random = noise(4);
  const next = async (dates, options) => {
    const rows = dates.map((date) => ({ date: date.toISOString(), value: random() }));
    const problem = await prepare(rows, { target: 'value', horizon: 2, ...options });
    const { predictions } = await untrained(problem, (model) => predict(model, rows));
    return [problem.plan.step, ...predictions.map(({ time }) => time)];
  };
  const dates = (length, make) => Array.from({ length }, (_, i) => new Date(make(i)));
  assert.deepEqual(await next(dates(97, (i) => Date.UTC(2016, i + 1, 0))), ['1 month', '2024-02-29', '2024-03-31']);
  const days = dates(138, (i) => Date.UTC(2024, 0, 1 + i));
  assert.deepEqual(await next(days.filter((day) => day.getUTCDay() % 6 !== 0)), [
    '1 weekday',
    '2024-05-20',
    '2024-05-21',
  ]);
  const minutes = dates(600, (i) => Date.UTC(2024, 0, 1, 0, 10 * i));
  assert.deepEqual(await next(minutes, { step: '1h' }), ['1 h', '2024-01-05T04:00:00Z', '2024-01-05T05:00:00Z']);
});

test('classes recorded one after another are split by runs, and a telltale column is named', async () => {
  const rows = sensorLog({ subjects: 1, bouts: 3 }).map((row) => ({ ...row, code: row.activity.length }));
  const problem = await prepare(rows, { target: 'activity' });
  assert.equal(problem.plan.split, 'runs');
  assert.deepEqual(codes(problem), ['idColumn', 'splitByRuns', 'leakingColumn']);
});

test('what cannot be a series is refused with the cause', async () => {
  const table = await readTable(vega('weather.csv'));
  const unnamed = await readTable(times(100, (i) => ({ t: i >> 1, y: i / 7 })));
  await assert.rejects(inspectSeries(unnamed), /50 of 100 rows repeat a time.*the option group/);
  const { step, recordings } = await inspectSeries(table);
  assert.deepEqual(
    [step, recordings[1]],
    ['1 day', { group: 'Seattle', steps: 1461, first: '2012-01-01', last: '2015-12-31' }],
  );
  for (const [options, message] of [
    [{ window: 500 }, /needs 501 steps of 1 day in a row.*validation part has none/],
    [{ target: 'weather', horizon: 1 }, /only numbers can be forecast/],
    [{ step: 'soon' }, /step: expected a number with/],
    [{ time: 'weather' }, /neither dates nor numbers/],
    [{ horizon: 0 }, /horizon must be a whole number from 1/],
    [{ windows: 3 }, /unknown option "windows"; did you mean "window"/],
    [{ signal: AbortSignal.abort() }, /aborted/],
  ]) {
    await assert.rejects(prepareSeries(table, { target: 'wind', group: 'location', ...options }), message);
  }
});
