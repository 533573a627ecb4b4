// A site's data takes the way that one person's does: wild cells, written units, bounded answers and honest splits.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { predict } from '../../../dist/data.js';
import { simulate } from '../../../dist/federation.js';
import { openBudget } from '../../../dist/privacy.js';
import { normal, seeded } from '../../data/table/support.mjs';
import { cases } from '../../support/extent.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { agree, codesOf, csv, MODEL, sites, taskOf } from './support.mjs';

const DOSE = { kind: 'table', target: 'dose' };

function patients(seed, count = 100) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => {
    const [weight, age] = [Math.round(720 + 130 * normal(random)) / 10, Math.round(20 + 60 * random())];
    return { weight, age, dose: Math.round(20 * weight + 5 * age + 10 * normal(random)) / 100 };
  });
}

async function federate(t, all, changes, test) {
  const task = { title: 'Doses', data: DOSE, rounds: 6, seed: 1, ...changes };
  const simulation = await simulate({ task, sites: all, test, model: MODEL });
  t.after(() => simulation.model.dispose());
  return simulation;
}

const changed = (rows, change) => rows.map((row, i) => ({ ...row, ...change(row, i) }));

test('a wild cell or a sentinel at one site costs little, and the site takes part', async (t) => {
  const [first, ...rest] = [1, 2, 3].map((seed) => patients(seed));
  const scoreOf = async (own, secure) => {
    const { history, warnings } = await federate(t, [own, ...rest], { secure }, patients(4));
    assert.deepEqual([codesOf(warnings), history.at(-1).participants], [[], 3]);
    return history.at(-1).test.r2;
  };
  const clean = await scoreOf(first, false);
  assert.ok(clean > 0.98, String(clean));
  const typos = changed(first, (row, i) => ({ ...(i === 7 && { weight: 72_000 }), ...(i === 9 && { dose: 1e5 }) }));
  const sentinels = changed(first, (row, i) => i % 7 === 0 && { age: 9999 });
  for (const [own, secure] of cases(
    [
      [typos.slice(0, 12), false],
      [sentinels, false],
    ],
    [typos, true],
  ))
    assert.ok((await scoreOf(own, secure)) > clean - 0.02);

  const { warnings, preview } = await sites.openSite(taskOf({ ...DOSE, test: 0 }), typos);
  assert.deepEqual(codesOf(warnings), ['wildCells dose', 'wildCells weight']);
  assert.deepEqual(
    preview.statistics.map(({ count, deviation }) => [count, deviation < 25]),
    [
      [99, true],
      [100, true],
      [99, true],
    ],
  );
});

test('so does one among arrays', async (t) => {
  const arraysOf = (rows) => ({
    x: { shape: [rows.length, 2], data: Float32Array.from(rows.flatMap(({ weight, age }) => [weight, age])) },
    y: { shape: [rows.length], data: Float32Array.from(rows, ({ dose }) => dose) },
  });
  const all = [1, 2, 3].map((seed) => arraysOf(patients(seed)));
  [all[0].x.data[14], all[0].y.data[9]] = [72_000, 1e5];
  const { history, warnings, model } = await federate(
    t,
    all,
    { data: { kind: 'arrays' }, rounds: 20 },
    arraysOf(patients(4)),
  );
  assert.deepEqual(warnings, []);
  assert.ok(history.at(-1).test.r2 > 0.95, String(history.at(-1).test.r2));
  const { outside, predictions } = await predict(model, { shape: [2, 2], data: Float32Array.of(70, 50, 70_000, 50) });
  assert.deepEqual([outside, predictions[1] < 100], [[false, true], true]);
});

test('answers are bounded and marked, and negative only if some site has such an answer', async (t) => {
  const all = [1, 2, 3].map((seed) => patients(seed));
  const probes = [70, 70_000, -70].map((weight) => ({ weight, age: 50 }));
  const { model } = await federate(t, all, { secure: true });
  const { predictions, outside } = await predict(model, probes);
  assert.deepEqual(outside, [false, true, false]);
  assert.ok(Math.abs(predictions[0] - 16.5) < 0.5 && predictions[1] < 100, String(predictions));
  assert.equal(predictions[2], 0);

  for (const shift of [0, -15]) {
    const { plan } = await agree(taskOf(DOSE), [all[0], changed(all[1], ({ dose }) => ({ dose: dose + shift }))]);
    assert.equal(plan.preprocessing.target.nonNegative, shift === 0);
  }
});

test("what the model keeps of a number follows from the sums alone, and so is nobody's own value", async () => {
  const rowsOf = (weights) => weights.map((weight, i) => ({ weight, dose: i % 2 ? 'low' : 'high' }));
  const task = taskOf({ ...DOSE, test: 0 });
  // These have one mean and one deviation, and differ in their ends and their median.
  const plans = [];
  for (const offsets of [
    [-3, -3, 0, 0, 3, 3],
    [-5, -1, 1, 1, 2, 2],
  ])
    plans.push((await agree(task, [rowsOf(offsets.map((x) => 70 + x))])).plan);
  const [first, second] = plans.map(({ preprocessing }) =>
    JSON.stringify(preprocessing, (_, value) => value?.toPrecision?.(12) ?? value),
  );
  assert.equal(first, second);
});

test('written units are converted, and the model takes rows in any of them', async (t) => {
  const written = (seed, factor, unit, separator) =>
    csv(
      changed(patients(seed), ({ weight }) => ({
        weight: `${(weight * factor).toFixed(1)} ${unit}`.replace('.', separator ? ',' : '.'),
      })),
      separator,
    );
  const all = [written(1, 1, 'kg'), written(2, 1, 'kg', ';'), written(3, 1000, 'g'), written(5, 2.20462, 'lb')];
  const { model, history, warnings } = await federate(t, all, { secure: true }, patients(4));
  assert.deepEqual([warnings, history.at(-1).participants], [[], 4]);
  assert.ok(history.at(-1).test.r2 > 0.98, String(history.at(-1).test.r2));
  const { predictions } = await predict(model, [{ weight: '70000 g', age: 50 }]);
  assert.ok(Math.abs(predictions[0] - 16.5) < 0.5, String(predictions));
});

test('only a known unit is sent, and votes in other units tell no more than the preview', async () => {
  const rows = changed(patients(1), ({ weight, age }) => ({ weight: `${weight} kg`, age: `${age} winters` }));
  const site = await sites.openSite(taskOf(DOSE), rows);
  assert.doesNotMatch(JSON.stringify(site.preview.columnNames), /winters/);
  assert.deepEqual(site.preview.columnNames[0], { name: 'weight', type: 'number', unit: 'kg' });
  // A little lighter is the same step in kilograms.
  const other = await sites.openSite(
    taskOf(DOSE),
    changed(patients(1), ({ weight }) => ({ weight: `${(0.92 * weight).toFixed(1)} kg` })),
  );
  assert.deepEqual(other.preview.magnitudes[0], site.preview.magnitudes[0]);
  for (const unit of ['kg', 'g', 'lb', 'oz', 'mg', 't']) {
    const ballot = { version: 3, ballot: ['weight'], units: [{ key: 'weight', unit }] };
    assert.deepEqual(await other.statistics(ballot), await site.statistics(ballot), unit);
  }
});

/** The answers of the rows that a site trains on, which tell those rows apart. */
async function trainedOn(task, rows, options) {
  const { opened, plan } = await agree(task, [rows], options);
  const { mean, scale } = plan.preprocessing.target;
  const { data } = (await opened[0].adopt(plan)).train.y;
  return { site: opened[0], answers: Array.from(data, (value) => Math.round(value * scale + mean)) };
}

test('copies and near-copies of a row stay on one side, each with its own row id', async () => {
  const random = seeded(8);
  const rows = Array.from({ length: 150 }, (_, dose) => ({
    dose,
    ...Object.fromEntries([...'abcdef'].map((name) => [name, normal(random)])),
  }));
  for (const jitter of [0, 1e-3]) {
    const twice = changed(
      [...rows, ...changed(rows, ({ a, b }) => ({ a: a + jitter * random(), b: b - jitter * random() }))],
      (_, i) => ({ id: `R${i}` }),
    );
    const { site, answers } = await trainedOn(taskOf(DOSE), twice);
    assert.deepEqual([answers.length, site.split, site.heldOut > 30], [2 * new Set(answers).size, 'hash', true]);
    assert.match(site.splitReason, /copies/);
  }
});

test('dated rows that drift are split by time, but not under privacy, where no row may move another', async () => {
  const random = seeded(9);
  const rows = Array.from({ length: 200 }, (_, dose) => ({
    day: new Date(Date.UTC(2023, 0, 1 + dose)).toISOString().slice(0, 10),
    x: normal(random),
    dose,
  }));
  const { site, answers } = await trainedOn(taskOf({ ...DOSE, task: 'regression' }), rows);
  assert.deepEqual([site.split, Math.max(...answers)], ['time', 159]);
  assert.match(site.splitReason, /"day"/);

  const columns = [
    { name: 'day', type: 'date', range: ['2023-01-01', '2023-12-31'] },
    { name: 'x', type: 'number', range: [-3, 3] },
    { name: 'dose', type: 'number', range: [0, 200] },
  ];
  const privacy = { epsilon: 3, delta: 1e-5 };
  const budget = await openBudget('drift', { ...privacy, folder: scratchFolder() });
  const task = taskOf({ ...DOSE, columns }, { privacy });
  const [all, rest] = [await trainedOn(task, rows, { budget }), await trainedOn(task, rows.slice(50), { budget })];
  assert.deepEqual([all.site.split, rest.answers], ['hash', all.answers.filter((dose) => dose >= 50)]);
});

test('held-out answers that have run far past what was learnt are all scored, and as they are', async () => {
  const rows = Array.from({ length: 100 }, (_, i) => ({
    day: new Date(Date.UTC(2023, 0, 1 + i)).toISOString(),
    x: i % 7,
    dose: 1.3 ** i,
  }));
  const { opened, plan } = await agree(taskOf(DOSE), [rows]);
  const model = {
    evaluate: async () => ({ loss: 1 }),
    predict: async ({ shape }) => ({ data: new Float32Array(shape[0]) }),
  };
  const { own } = await (await opened[0].adopt(plan)).score(model);
  const errors = rows.slice(80).map(({ dose }) => (dose - plan.preprocessing.target.mean) ** 2);
  assert.equal(own.examples, 20);
  assert.ok(Math.abs(own.rmse / Math.sqrt(errors.reduce((a, b) => a + b) / 20) - 1) < 1e-6, String(own.rmse));
});
