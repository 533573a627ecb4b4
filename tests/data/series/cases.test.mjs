// The series of tests/data/cases, each through the library and the command line.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { predict, train } from '../../../dist/data.js';
import { caseFile, json, predicted } from '../../support/command-line.mjs';
import { messageOf, MODEL, prepare } from './support.mjs';

const near = (values, expected, tolerance) =>
  expected.forEach((value, i) => assert.ok(Math.abs(values[i] - value) < tolerance, `${values} are not ${expected}`));
const cellsOf = (name) =>
  readFileSync(caseFile(name), 'utf8')
    .split('\n')
    .map((line) => line.split(','));

/** Both ways give `{ timeline, window, r2, mae, warnings, predictions }`. One epoch is enough for a linear series. */
const WAYS = {
  async library(name, { group, ...options }) {
    const file = readFileSync(caseFile(name));
    const problem = await prepare(file, { ...options, group: group?.split(',') });
    const { model, report } = await train(problem, { model: MODEL, epochs: 1 });
    const { predictions } = await predict(model, file).finally(() => model.dispose());
    const [r2, mae] = ['r2', 'mae'].map((metric) => report.metrics[metric].model.value);
    return { ...problem.plan, ...report, r2, mae, warnings: problem.warnings, predictions };
  },
  async 'command line'(name, options) {
    const flags = Object.entries(options).flatMap(([option, value]) => [`--${option}`, value]);
    const report = await json(
      'train',
      caseFile(name),
      ...flags,
      '--epochs',
      1,
      '--threads',
      1,
      '--out',
      `${name}.model`,
    );
    const { header, rows } = await predicted(`${name}.model`, caseFile(name));
    const predictions = rows.map((row) => ({
      prediction: Number(row.prediction),
      time: row[header[1]],
      row: Number(row.row),
      group:
        header.length > 4
          ? header
              .slice(2, -2)
              .map((column) => row[column])
              .join(', ')
          : undefined,
    }));
    return { ...report, predictions };
  },
};

const at = (day, hours) => hours.map((hour) => `${day}T${hour}:00:00`);
const inZone = (zone, days) => days.map((day) => `${day}T00:00:00${zone}`);

/** `next` are the forecast's times, `recordings` their steps, and the rest is compared with the report's timeline. */
const CASES = {
  'daily-typo.csv': {
    options: { target: 'y', horizon: 1 },
    check({ r2, warnings }) {
      assert.ok(r2 > 0.95, String(r2));
      assert.ok(warnings.some(({ message }) => /99999.* row 52/.test(message)));
    },
  },
  'sales-daily.csv': {
    options: { target: 'units', horizon: 7 },
    gaps: 0,
    next: [15, 16, 17, 18, 20, 21, 22].map((day) => `2024-05-${day}`),
  },
  'gapend.csv': {
    options: { target: 'temp' },
    next: at('2024-04-30', ['00', '01', '02']),
    check({ predictions }) {
      const dayBefore = cellsOf('gapend.csv').filter(([time]) => /2024-04-28 0[012]/.test(time));
      near(
        predictions.map(({ prediction }) => prediction),
        dayBefore.map((cells) => Number(cells[2])),
        1,
      );
    },
  },
  'dailytz.csv': { options: { target: 'temp' }, next: inZone('+08:00', ['2025-04-05', '2025-04-06', '2025-04-07']) },
  'daily-year-typo.csv': {
    options: { target: 'y', horizon: 1 },
    next: ['2022-01-01'],
    check: (result) => assert.match(messageOf(result, 'strayTimes'), /2202-02-20 in row 52/),
  },
  'shops-mixed-sizes.csv': {
    options: { group: 'shop' },
    check({ predictions, places, predicted: scored, actual }) {
      const kiosk = predictions.filter(({ group }) => group === 'kiosk');
      assert.equal(kiosk[0].time, '2023-09-09');
      near(
        kiosk.map(({ prediction }) => prediction),
        [15, 6, 8],
        1.5,
      );
      if (!places) return;
      const errors = actual
        .map((value, i) => Math.abs(value - scored[i]))
        .filter((_, i) => places[Math.floor(i / 3)].group === 'kiosk');
      assert.ok(errors.reduce((a, b) => a + b) / errors.length < 1);
    },
  },
  'monthly-seasonal.csv': {
    options: { horizon: 12 },
    check({ window, mae, seasonal, predictions }) {
      assert.ok(window >= 12 && mae < 4.62 && mae < seasonal.mae, JSON.stringify({ window, mae, seasonal }));
      near(
        predictions.map(({ prediction }) => prediction),
        [70, 60, 80, 80, 90, 90, 70, 30, 100, 130, 190, 250],
        8,
      );
    },
  },
  'date-and-time-columns.csv': { steps: 480, step: '1 h', next: at('2023-03-21', ['00', '01', '02']) },
  'dates-yyyymmdd.csv': { steps: 365, gaps: 0, next: ['2024-01-01', '2024-01-02', '2024-01-03'] },
  'dates-mon-yy.csv': { steps: 120, step: '1 month', next: ['2024-01-01', '2024-02-01', '2024-03-01'] },
  'dates-quarters.csv': { steps: 120, step: '3 months', next: ['2024-01-01', '2024-04-01', '2024-07-01'] },
  'weekdays-east-of-utc.csv': {
    step: '1 weekday',
    gaps: 0,
    next: inZone('+09:00', ['2023-12-18', '2023-12-19', '2023-12-20']),
  },
  'monday-to-saturday.csv': { gaps: 0, next: ['2023-10-09', '2023-10-10', '2023-10-11'] },
  'clock-past-midnight.csv': {
    steps: 480,
    gaps: 0,
    next: ['05:00:00', '05:01:00', '05:02:00'],
    check: ({ predictions }) => assert.equal(predictions[0].row, 481),
  },
  'timer-restarts.csv': {
    recordings: [300, 60],
    check: (result) => assert.match(messageOf(result, 'restartedTimes'), /row 302/),
  },
  'two-group-columns.csv': {
    options: { group: 'store,item' },
    recordings: [120, 120, 120, 120],
    check: ({ predictions }) => assert.equal(predictions.at(-1).group, '2, nuts'),
  },
  'two-series-no-group.csv': {
    group: 'shop',
    recordings: [300, 60],
    check: ({ predictions }) => assert.deepEqual([predictions[0].group, predictions[3].group], ['north', 'south']),
  },
  'sensor-nanoseconds.csv': { steps: 500, step: '10 ms' },
};

for (const [name, { options, next, recordings, check, ...facts }] of Object.entries(CASES)) {
  for (const [way, run] of Object.entries(WAYS)) {
    test(`${name}, through the ${way}`, async () => {
      const result = await run(name, { target: 'sales', horizon: 3, ...options });
      const { timeline, predictions } = result;
      for (const [fact, value] of Object.entries(facts)) assert.equal(timeline[fact], value, fact);
      if (recordings)
        assert.deepEqual(
          timeline.recordings.map(({ steps }) => steps),
          recordings,
        );
      if (next)
        assert.deepEqual(
          predictions.map(({ time }) => time),
          next,
        );
      check?.(result);
    });
  }
}
