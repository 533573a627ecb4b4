// Dated rows are split by time where their target drifts, and only there.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { crossValidate, prepareTable, readTable, train } from '../../../dist/data.js';
import { caseFile, homegrad } from '../../support/command-line.mjs';
import { cases, FULL } from '../../support/extent.mjs';
import { sales } from '../table/support.mjs';
import { day, normal, problemOf, reportOf, seeded, shuffled, splitOf, times } from './support.mjs';

const COUNT = 400;

/** Each gives a function from a step to its target. */
const DRIFTS = {
  'a random walk':
    (random, level = 0) =>
    () =>
      (level += normal(random)),
  'a trend': (random) => (step) => step / 200 + normal(random),
  'shifting class shares': (random) => (step) => (random() < 0.2 + (0.6 * step) / COUNT ? 'yes' : 'no'),
};

/** Rows in no order, whose time column is `name`. */
function dated(targetOf, { name = 'date', timeOf = day, seed = 1 } = {}) {
  const random = seeded(seed);
  const target = targetOf(random);
  const rows = times(COUNT, (step) => ({ [name]: timeOf(step), x: normal(random), y: target(step) }));
  return shuffled(rows, random);
}

const noise = (random) => () => normal(random);
const isLater = ({ test, rest }, name = 'date') =>
  test.every((late) => rest.every((early) => early[name] < late[name]));

test('walk.csv holds out its latest rows, and its R² is not above 0.3', async () => {
  const file = caseFile('walk.csv');
  const { model, report } = await train(await prepareTable(await readTable(readFileSync(file)), { target: 'y' }));
  await model.dispose();
  assert.deepEqual([report.split, [...report.rows]], ['time', times(200, (i) => 800 + i)]);
  assert.ok(report.metrics.r2.model.value <= 0.3);
  assert.match(report.splitReason, /^The latest rows by "date" are held out, since "y" drifts over time/);

  const { stdout, stderr } = await homegrad('train', file, '--target', 'y');
  assert.doesNotMatch(stdout + stderr, /gives "y"\s+away/);
  assert.ok((stdout + stderr).replace(/\s+/g, ' ').includes(report.splitReason));
});

for (const [name, targetOf] of Object.entries(DRIFTS)) {
  test(`${name} is split by time, in any order of rows and with the date ignored`, async () => {
    for (const seed of cases([1], 2, 3, 4, 5, 6)) {
      const split = await splitOf(dated(targetOf, { seed }), { ignore: seed % 2 ? ['date'] : [] });
      assert.deepEqual([split.split, isLater(split), split.test.length], ['time', true, COUNT / 5]);
    }
  });
}

test('a number counts as a time if its name and its values say so', async () => {
  const random = seeded(7);
  const columns = [
    ['Year', (step) => 1980 + Math.floor(step / 10), 'time'],
    ['fiscal_year', (step) => 2015 + Math.floor(step / 50), 'time'],
    ['time (s)', (step) => step / 4, 'time'],
    ['day', (step) => step, 'time'],
    ['days_since_start', (step) => step, 'time'],
    ['hour', (step) => Math.floor((24 * step) / COUNT), 'random'],
    ['Founding date', day, 'random'],
    ['dose', (step) => step / 4, 'random'],
    ['YearBuilt', (step) => 1900 + Math.floor(step / 4), 'random'],
    ['years', (step) => Math.floor(step / 10), 'random'],
    ['month', (step) => 1 + Math.floor((12 * step) / COUNT), 'random'],
    // How long each patient lived.
    ['time', (step) => Math.round(-300 * Math.log(1 - (step + random()) / COUNT)), 'random'],
    ['date_of_birth', day, 'random'],
    ['DOB', day, 'random'],
    ['出生日期', day, 'random'],
  ];
  for (const [name, timeOf, expected] of columns) {
    assert.equal((await problemOf(dated(DRIFTS['a trend'], { name, timeOf }))).split, expected, name);
  }
});

test('a year, a month and a day in three columns are one date', async () => {
  const rows = dated(DRIFTS['a random walk']).map((row) => {
    const [year, month, dayOfMonth] = row.date.split('-').map(Number);
    return { year, month, day: dayOfMonth, x: row.x, y: row.y };
  });
  const { reason, test } = await splitOf(rows);
  assert.match(reason, /^The latest rows by "year-month-day"/);
  assert.ok(test.every(({ year, month, day }) => Date.UTC(year, month - 1, day) >= Date.UTC(2020, 0, 321)));
});

test('the option split keeps a drifting target from being split by time', async () => {
  const rows = dated(DRIFTS['a random walk']);
  const { split, splitReason } = await problemOf(rows, { split: 'random' });
  assert.deepEqual([split, splitReason], ['random', 'The rows are held out at random, as was asked.']);
  await assert.rejects(problemOf(rows, { split: 'random', time: 'date' }), { code: 'invalidOption' });
});

test('no drift is seen in noise, in weekdays, in seasons or in one wild value', async () => {
  const steady = [
    dated((random) => () => (random() < 0.1 ? 'yes' : 'no')),
    dated((random) => (step) => (step % 7 < 2 ? 5 : 0) + normal(random)),
    dated((random) => (step) => (step === 390 ? 25 : normal(random))),
    sales(200).map(({ price, ...row }) => ({ ...row, y: price })),
  ];
  for (const [i, rows] of steady.entries()) assert.equal((await problemOf(rows)).split, 'random', `${i}`);

  // The test of drift is wrong once in a thousand times.
  let alarms = 0;
  for (let seed = 1; seed <= (FULL ? 300 : 3); seed++)
    alarms += (await problemOf(dated(noise, { seed }))).split === 'time';
  assert.ok(alarms <= (FULL ? 2 : 0), `${alarms}`);
});

test('a panel is split by time where each of its series walks, under an identifier or a category', async () => {
  for (const name of ['store_id', 'region', 'site']) {
    const random = seeded(8);
    const rows = times(12, (store) => {
      const walk = DRIFTS['a random walk'](random);
      return times(40, (step) => ({
        [name]: name === 'site' ? store : `S${100 + store}`,
        date: day(step),
        x: normal(random),
        y: walk(),
      }));
    }).flat();
    const split = await splitOf(rows);
    assert.deepEqual([split.split, isLater(split)], ['time', true], name);
  }
});

test("a person's visits are no drift, and stay together under one", async () => {
  for (const [slope, expected] of [
    [0, 'group'],
    [0.02, 'time'],
  ]) {
    const random = seeded(9);
    const rows = times(100, (person) => {
      const y = slope * 4 * person + normal(random);
      return times(4, (visit) => ({
        patient_id: `P${person}`,
        date: day(4 * person + 5 * visit),
        x: normal(random),
        y,
      }));
    }).flat();
    const { split, test, problem } = await splitOf(rows);
    const people = new Set(test.map((row) => row.patient_id));
    assert.deepEqual([split, test.length], [expected, 4 * people.size]);
    // The later visits of those who began before the cut are neither trained on nor scored.
    const cut = split === 'time' ? test[0].date : '9';
    const earlier = rows.filter((row) => !people.has(row.patient_id) && row.date < cut);
    assert.equal(problem.data.y.shape[0], earlier.length);
  }
});

test('classes that were gathered one after another are all learned', async () => {
  const { split, splitReason } = await problemOf(dated(() => (step) => `class ${Math.floor(step / 50)}`));
  assert.equal(split, 'random');
  assert.match(splitReason, /the earlier rows lack a class/);
});

test('folds of a drifting target test on later rows, and an interval counts stretches of time', async () => {
  const rows = dated(DRIFTS['a random walk']);
  const { split, folds } = await crossValidate(await readTable(rows), { target: 'y', folds: 3, train: { epochs: 1 } });
  const firsts = folds.map((fold) => Array.from(fold.rows, (row) => rows[row].date).sort()[0]);
  assert.deepEqual([split, firsts], ['time', [day(100), day(200), day(300)]]);

  const problem = await problemOf(rows);
  const { actual, metrics } = await reportOf(problem);
  const { value, low, high } = metrics.mae.trivial;
  const errors = actual.map((y) => Math.abs(y - problem.preprocessing.target.mean));
  const variance = errors.reduce((sum, error) => sum + (error - value) ** 2, 0) / errors.length;
  const ifIndependent = 4 * Math.sqrt(variance / errors.length);
  assert.ok(high - low > 1.5 * ifIndependent, `${high - low} for ${ifIndependent}`);
});
