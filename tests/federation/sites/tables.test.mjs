// Sites whose tables differ agree on one plan, or are told why they cannot.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import * as ort from 'onnxruntime-web';

import { evaluate, predict, readTable } from '../../../dist/data.js';
import { simulate } from '../../../dist/federation.js';
import { exportOnnx, loadModel } from '../../../dist/index.js';
import { normal, penguins, sales, seeded } from '../../data/table/support.mjs';
import { agree, codesOf, csv, dealt, figuresIn, MODEL, modelOf, PENGUIN_COLUMNS, sites, taskOf } from './support.mjs';

const SPECIES = taskOf({ kind: 'table', target: 'species' });
const namesOf = ({ preprocessing }) => preprocessing.inputs.map(({ name }) => name);
const inputOf = (plan, name) => plan.preprocessing.inputs.find((input) => input.name === name);
const without = (rows, name) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([key]) => key !== name)));

/** Each has its own format and spellings, and none has every class. */
function clinics(birds) {
  const [a, b, c] = dealt(birds, 3);
  const shouted = (row) =>
    Object.entries(row).map(([name, value]) => [
      name.toUpperCase().replaceAll(' ', '_'),
      value?.toUpperCase?.() ?? value,
    ]);
  const german = (row) =>
    Object.entries(row).map(([name, value]) => [
      name,
      typeof value === 'number' ? String(value).replace('.', ',') : value,
    ]);
  return [
    csv(a.filter((row) => row.Species !== 'Gentoo').map((row) => Object.fromEntries(shouted(row).reverse()))),
    csv(
      b
        .filter((row) => row.Species !== 'Adelie')
        .map((row, i) => Object.fromEntries([['Ring id', `R${i}`], ...german(row)])),
      ';',
    ),
    new Blob([
      JSON.stringify(
        without(
          c.filter((row) => row.Species !== 'Chinstrap'),
          'Sex',
        ),
      ),
    ]),
  ];
}

test('sites with other formats, spellings, columns and classes train one model that takes raw rows', async () => {
  const [unseen, birds] = [penguins().filter((_, i) => i % 4 === 0), penguins().filter((_, i) => i % 4 > 0)];
  const task = { title: 'A test', data: SPECIES.data, rounds: 10, seed: 1 };
  const { model: shared, history } = await simulate({ task, sites: clinics(birds), test: unseen, model: MODEL });
  const model = await loadModel(await shared.save(), MODEL);
  assert.deepEqual(
    model.labels.map((label) => label.toLowerCase()),
    ['adelie', 'chinstrap', 'gentoo'],
  );
  const { accuracy } = (await evaluate(model, unseen)).metrics;
  assert.ok(accuracy.model.value > 0.95, String(accuracy.model.value));
  assert.ok(Math.abs(history.at(-1).test.accuracy - accuracy.model.value) < 1e-6);
  assert.equal(accuracy.trivial.value, unseen.filter((row) => row.Species === 'Adelie').length / unseen.length);

  const { inputs } = model.preprocessing;
  const [bird] = unseen;
  const cellOf = ({ name, levels }) => {
    const [, value] = Object.entries(bird).find(([own]) => own.toLowerCase() === name.toLowerCase());
    return levels?.find((level) => level.toLowerCase() === value.toLowerCase()) ?? value;
  };
  const feeds = inputs.map((input) => [
    input.name,
    new ort.Tensor(input.levels ? 'string' : 'float64', [cellOf(input)]),
  ]);
  const session = await ort.InferenceSession.create(await exportOnnx(model));
  const [theirs, ours] = [await session.run(Object.fromEntries(feeds)), await predict(model, bird)];
  ours.probabilities.forEach((value, i) => assert.ok(Math.abs(value - theirs.probabilities.data[i]) < 1e-5));
  await Promise.all([model.dispose(), shared.dispose(), session.release()]);
});

test('sites that each see a third of the range learn one regression', async () => {
  const rows = sales(900).filter(({ area }) => area !== null);
  const [unseen, seen] = [rows.slice(0, 150), rows.slice(150)];
  const parts = [0, 1, 2].map((part) => seen.filter(({ area }) => Math.min(Math.floor((area - 40) / 30), 2) === part));
  const task = { title: 'A test', data: { kind: 'table', target: 'price' }, rounds: 15, seed: 1 };
  const { model, history } = await simulate({ task, sites: parts, test: unseen, model: MODEL });
  const { r2, rmse } = (await evaluate(model, unseen)).metrics;
  assert.ok(r2.model.value > 0.9, String(r2.model.value));
  assert.ok(Math.abs(history.at(-1).test.r2 - r2.model.value) < 1e-4);
  assert.ok(Math.abs(history.at(-1).test.rmse / rmse.model.value - 1) < 1e-4);
  await model.dispose();
});

test('the plan does not depend on the order of the sites', async () => {
  const [a, b, c] = clinics(penguins());
  const [first, second] = [await agree(SPECIES, [a, b, c]), await agree(SPECIES, [c, a, b])];
  assert.deepEqual(second.plan, first.plan);
  assert.deepEqual(codesOf(first.plan.warnings), ['absentColumn SEX']);
  assert.deepEqual(codesOf((await first.opened[2].adopt(first.plan)).warnings), ['absentColumn SEX']);
});

test("the pooled scaling is the joined table's, however far the mean is above the deviation", async () => {
  const random = seeded(5);
  const columns = { tiny: [1e-6, 1e-7], plain: [-3, 40], offset: [1e9, 1e-3], stamp: [1.7e12, 5], huge: [-1e30, 1e22] };
  const parts = [20, 700, 133].map((count, site) =>
    Array.from({ length: count }, (_, i) => ({
      ...Object.fromEntries(
        Object.entries(columns).map(([name, [mean, spread]]) => [name, mean + spread * (site + normal(random))]),
      ),
      gappy: i % 3 ? site + random() : null,
      same: 0.1,
      kind: i % 2 ? 'a' : 'b',
    })),
  );
  const task = taskOf({ kind: 'table', target: 'kind', test: 0 });
  const { plan } = await agree(task, parts, { types: { stamp: 'number', huge: 'number' } });
  for (const name of [...Object.keys(columns), 'gappy']) {
    const values = parts.flat().flatMap((row) => row[name] ?? []);
    const average = (list) => list.reduce((a, b) => a + b) / list.length;
    const offsets = values.map((value) => value - values[0]);
    const centre = average(offsets);
    const deviation = Math.sqrt(average(offsets.map((offset) => (offset - centre) ** 2)));
    const { mean, scale, flagsMissing } = inputOf(plan, name);
    // No double holds a site's mean more closely than this.
    const rounding = 1e-12 * deviation + 4 * Number.EPSILON * Math.abs(mean);
    assert.ok(Math.abs(mean - values[0] - centre) <= rounding, `${name}: the mean ${mean}`);
    assert.ok(Math.abs(scale - deviation) <= rounding, `${name}: ${scale} is not ${deviation}`);
    assert.equal(flagsMissing, name === 'gappy');
  }
  assert.deepEqual(codesOf(plan.warnings), ['unusedColumn same']);
});

test('a column that one site types differently is read as the others read it', async () => {
  const rowsOf = (rooms, ward) =>
    Array.from({ length: 60 }, (_, i) => ({ rooms: rooms(i), ward: ward(i), y: i % 2 ? 'a' : 'b' }));
  const usual = rowsOf(
    (i) => 1 + (i % 4),
    (i) => ['1', '2', 'north'][i % 3],
  );
  const odd = rowsOf(
    (i) => ['1', '2', '3', '4+'][i % 4],
    (i) => 1 + (i % 2),
  );
  const { plan, opened } = await agree(taskOf({ kind: 'table', target: 'y', test: 0 }), [odd, usual, usual]);
  assert.deepEqual(codesOf(plan.warnings), ['mixedTypes rooms', 'mixedTypes ward']);
  const { train, warnings } = await opened[0].adopt(plan);
  assert.equal(warnings[0].code, 'convertedColumn');
  assert.match(warnings[0].message, /"rooms": "4\+" is not a number, and is read as missing, like 14 more/);
  const scaled = (rooms) => Math.fround((rooms - 2.5) / Math.sqrt(1.25));
  const rows = [
    [scaled(1), 0, 1, 0, 0],
    [scaled(2), 0, 0, 1, 0],
    [scaled(3), 0, 1, 0, 0],
    [0, 1, 0, 1, 0],
  ];
  assert.deepEqual([...train.x.data.subarray(0, 20)], rows.flat());
});

test('one odd site changes nothing for the rest, and is told why it cannot take part', async () => {
  const good = dealt(penguins(), 3);
  const stranger = Array.from({ length: 400 }, (_, i) => ({ species: `fish ${i % 100}`, fins: i % 7, depth: i % 11 }));
  const [plain, mixed] = [await agree(SPECIES, good), await agree(SPECIES, [stranger, ...good])];
  assert.deepEqual(mixed.plan.labels, plain.plan.labels);
  const scaling = ({ preprocessing }) =>
    preprocessing.inputs.map(({ name, mean, scale, levels }) => [name, mean, scale, levels]);
  assert.deepEqual(scaling(mixed.plan), scaling(plain.plan));
  assert.ok(['oddClasses', 'rareColumns'].every((code) => codesOf(mixed.plan.warnings).includes(code)));
  await assert.rejects(mixed.opened[0].adopt(mixed.plan), {
    code: 'invalidData',
    message: /learns from "Beak.*but this table has "fins", "depth"/,
  });
});

test('a malformed description or statistic is refused', async () => {
  const { opened, outline } = await agree(SPECIES, [penguins()]);
  const good = opened[0].describe();
  const column = { name: 'a', type: 'number' };
  for (const bad of [
    null,
    [],
    { ...good, rows: [[1, 2]] },
    { ...good, columnNames: undefined },
    { ...good, columnNames: [null] },
    { ...good, columnNames: [{ name: 'a', type: 'text' }] },
    { ...good, columnNames: [{ ...column, mean: 1 }] },
    { ...good, columnNames: [column, { ...column, name: ' A' }] },
    { ...good, columnNames: [{ ...column, name: 'a'.repeat(201) }] },
    { ...good, columnNames: [{ ...column, unit: 'a'.repeat(17) }] },
    { ...good, classNames: ['\ud800', 'a'] },
    { ...good, classNames: JSON.parse(`${'['.repeat(99)}${']'.repeat(99)}`) },
    { ...good, classNames: [''] },
    { ...good, classNames: [1, 2] },
    { ...good, classNames: [{ toString: 1 }] },
    { ...good, categoryNames: [{ column: 'a', names: Array.from({ length: 257 }, (_, i) => `n${i}`) }] },
  ]) {
    assert.throws(() => sites.checkDescription(SPECIES, bad), { code: 'invalidMessage' }, JSON.stringify(bad));
  }
  const sums = await opened[0].statistics(outline);
  // The count of sites, the rows, a column's count, and a digit of its sum.
  for (const [position, value] of [
    [0, 2],
    [2, -1],
    [3, -5],
    [3, 1],
    [7, 0.5],
    [7, Number.NaN],
    [9, 1e9],
  ]) {
    await assert.rejects(sites.checkStatistics(SPECIES, outline, sums.with(position, value)), {
      code: 'invalidMessage',
    });
  }
  const vote = { version: 2, ballot: ['beaklength(mm)'] };
  const ballot = await opened[0].statistics(vote);
  await sites.checkStatistics(SPECIES, vote, ballot);
  for (const bad of [ballot.map((value) => 2 * value), ballot.with(0, 1), ballot.with(1, 1), ballot.with(48, -1)]) {
    await assert.rejects(sites.checkStatistics(SPECIES, vote, bad), { code: 'invalidMessage' });
  }
  const { preprocessing } = await sites.agreePlan(SPECIES, outline, sums.with(9, 1e9));
  assert.ok(preprocessing.inputs.every(({ levels, scale }) => levels ?? scale > 0));
});

test('what cannot work is refused with its cause', async () => {
  const birds = penguins();
  const refused = (work, message) => assert.rejects(work, { code: 'invalidData', message });
  await refused(
    sites.openSite(SPECIES, without(birds, 'Species')),
    /predicts the column "species", but the table has "Island"/,
  );
  await refused(sites.openSite(SPECIES, birds.slice(0, 4)), /a site needs 5/);
  await refused(
    sites.openSite(
      SPECIES,
      birds.slice(0, 15).map((row, i) => ({ ...row, Species: `Person ${i}` })),
    ),
    /too many for classes/,
  );
  await refused(agree(SPECIES, [birds.slice(0, 50), birds.slice(50, 99)]), /only the class "Adelie"/);
  const lone = (name) => birds.map((row) => ({ species: row.Species, [name]: row['Body Mass (g)'] }));
  await refused(agree(SPECIES, ['a', 'b', 'c'].map(lone)), /share no column.*"a", "b", "c"/);
  await refused(agree({ ...SPECIES, secure: true }, ['a', 'a', 'c'].map(lone)), /too few for a secure sum/);
  const spec = { input: [1], layers: [{ type: 'dense', units: 2 }], loss: 'crossEntropy' };
  await refused(agree(taskOf(SPECIES.data, { spec }), [birds]), /2 outputs, but the sites have the 3 classes/);
  await assert.rejects(sites.openSite(SPECIES, birds, { ignore: ['Sx'] }), /names the column "Sx"/);
  const declared = taskOf({ kind: 'table', target: 'species', columns: PENGUIN_COLUMNS });
  await assert.rejects(sites.openSite(declared, birds, { ignore: ['Sx'] }), /names the column "Sx"/);
  await assert.rejects(sites.openSite(SPECIES, birds, { ignore: ['species'] }), /which the task predicts/);

  const privacy = { epsilon: 3, delta: 1e-5 };
  const unranged = [PENGUIN_COLUMNS[0], { name: 'mass', type: 'number' }];
  for (const [data, rest, message] of [
    [undefined, {}, /kind is missing; use one of "table", "arrays"/],
    [{ kind: 'table' }, {}, /target is missing/],
    [{ kind: 'table', target: 'a', labels: 2 }, {}, /unknown option "labels"/],
    [{ kind: 'table', target: 'a', test: 1 }, {}, /test must be a finite number from 0 to 0.9/],
    [{ kind: 'table', target: 'a' }, { privacy }, /under privacy, it must declare its columns/],
    [{ kind: 'table', target: 'species', columns: unranged }, { privacy }, /"mass"\): it needs its range/],
    [{ kind: 'table', target: 'a', columns: PENGUIN_COLUMNS }, {}, /must be among the declared/],
    [{ kind: 'table', target: 'a', task: 'regression' }, { spec }, /need the loss mse/],
    [{ kind: 'arrays', shape: [4] }, { privacy }, /labels or targetRange/],
    [{ kind: 'photos' }, { privacy }, /must declare its labels/],
    [{ kind: 'tensors' }, {}, /need a spec/],
  ]) {
    assert.throws(() => taskOf(data, rest), { code: 'invalidOption', message });
  }
});

test('a late site takes the plan as it is, and hears of what does not fit', async () => {
  const birds = penguins();
  const { plan } = await agree(
    SPECIES,
    dealt(
      birds.filter((row) => row.Species !== 'Gentoo'),
      2,
    ),
  );
  const inKilograms = birds.map((row) => ({
    ...row,
    'Body Mass (g)': row['Body Mass (g)'] && row['Body Mass (g)'] / 1000,
    Ward: 'x',
  }));
  const late = await sites.openSite(SPECIES, inKilograms);
  const { train, weight, warnings } = await late.adopt(plan);
  assert.deepEqual(codesOf(warnings), ['oddScale Body Mass (g)', 'unseenClass species']);
  assert.deepEqual(
    [[...new Set(train.y.data)], train.x.shape],
    [
      [0, 1],
      [weight, plan.spec.input[0]],
    ],
  );
  const numbered = await sites.openSite(
    SPECIES,
    birds.map((row, i) => ({ ...row, Species: i % 2 })),
  );
  await assert.rejects(numbered.adopt(plan), /holds "0", "1" in 344 rows, and the classes are "Adelie", "Chinstrap"/);
  const { warnings: told } = await sites.agreeOutline(SPECIES, [late.describe(), late.describe(), numbered.describe()]);
  assert.match(told[0].message, /classes "0", "1" come from sites that share none/);
});

test('the held-out rows stay where they are when the file is read again, sorted or added to', async () => {
  const rows = sales(400);
  const task = taskOf({ kind: 'table', target: 'price' });
  const { plan } = await agree(task, [rows]);
  const trainedOn = async (data, own = task) =>
    new Set((await (await sites.openSite(own, data)).adopt(plan)).train.y.data);
  const first = await trainedOn(rows);
  assert.ok(Math.abs(first.size - 320) < 25);
  const mirrored = rows.map((row) => Object.fromEntries(Object.entries(row).reverse())).reverse();
  assert.deepEqual(await trainedOn(await readTable(csv(mirrored))), first);
  const answers = await trainedOn(rows.slice(100), taskOf({ ...task.data, test: 0 }));
  assert.deepEqual(await trainedOn(rows.slice(100)), new Set([...first].filter((answer) => answers.has(answer))));

  const visits = rows.map((row, i) => ({ ...row, patient: `p${i % 40}`, price: 5e6 + (i % 40) + 0.5 }));
  const grouped = await (await sites.openSite(taskOf({ ...task.data, group: 'patient' }), visits)).adopt(plan);
  assert.equal(grouped.weight, 10 * new Set(grouped.train.y.data).size);
  assert.ok(grouped.weight < 400);
});

test("the sites' scores add up to the score on all their held-out rows", async () => {
  const { plan, opened } = await agree(SPECIES, dealt(penguins(), 3));
  const model = await modelOf(plan);
  const scores = [];
  for (const site of opened) scores.push(await (await site.adopt(plan)).score(model));
  const total = await sites.readScore(
    plan,
    scores.map(({ sums }) => sums).reduce((a, b) => a.map((value, i) => value + b[i])),
  );
  const weighted = (name) => scores.reduce((sum, { own }) => sum + own[name] * own.examples, 0) / total.examples;
  assert.equal(
    total.examples,
    opened.reduce((sum, { heldOut }) => sum + heldOut, 0),
  );
  for (const name of ['loss', 'accuracy']) assert.ok(Math.abs(total[name] - weighted(name)) < 1e-12);
  assert.equal(await sites.readScore(plan, new Float64Array(sites.SCORE_LENGTH)), undefined);
  await model.dispose();
});

test('an agreement of the first format still reads, splits and encodes as it did', async () => {
  const kept = JSON.parse(readFileSync(new URL('samples/agreement-v1.json', import.meta.url)));
  const site = await sites.openSite(SPECIES, penguins());
  assert.deepEqual(site.describe(), sites.checkDescription(SPECIES, kept.description));
  // The last digits of a sum depend on the order of adding.
  const sums = await site.statistics(kept.outline);
  const rounded = (own) => figuresIn(own).flatMap((figures) => figures.map((value) => value.toPrecision(12)));
  assert.deepEqual([...sums.subarray(0, 3), ...rounded(sums)], [...kept.sums.slice(0, 3), ...rounded(kept.sums)]);
  const { train } = await site.adopt(kept.plan);
  assert.deepEqual([train.x.shape, ...train.x.data.subarray(-kept.plan.spec.input[0])], kept.lastRow);
  assert.deepEqual(
    namesOf(await sites.agreePlan(SPECIES, kept.outline, Float64Array.from(kept.sums))),
    namesOf(kept.plan),
  );
  await assert.rejects(site.adopt({ ...kept.plan, version: 2 }), { code: 'unsupportedVersion' });
  await assert.rejects(
    site.adopt({ ...kept.plan, preprocessing: { ...kept.plan.preprocessing, inputs: [] } }),
    /names no columns/,
  );
});

test('a declared range of dates is read as ISO 8601, in UTC where it names no zone', async () => {
  const planFor = async (range) => {
    const columns = [{ name: 'day', type: 'date', range }, PENGUIN_COLUMNS[0]];
    return sites.declaredPlan(taskOf({ kind: 'table', target: 'species', scaling: 'declared', columns }));
  };
  for (const [first, zone = ''] of [['1969-02-28'], ['2024-02-29 23:59', 'Z'], ['2020-06-01T05:06:07.25-03:30']]) {
    const { preprocessing } = await planFor([first, '2030-01-01T00:00+09:00']);
    assert.deepEqual(preprocessing.inputs[0].range, [Date.parse(first + zone), Date.parse('2029-12-31T15:00Z')]);
  }
  for (const first of ['2020-13-01', '2020-1-01', '2020-01-01T5:00', '2020-01-01T05:00:00.', '2020-01-01Z', 2020]) {
    await assert.rejects(planFor([first, '2030-01-01']), /two dates such as/, String(first));
  }
});
