// A site in other units is held back and told, and one whose population is merely different is not.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readTable } from '../../../dist/data.js';
import { simulate } from '../../../dist/federation.js';
import { normal, penguins, seeded } from '../../data/table/support.mjs';
import { readFromCoordinator } from '../rounds/internals.mjs';
import { eventually, openHall } from '../rounds/kit.mjs';
import { joinHall, MODEL, sampleFile } from './support.mjs';

const TASK = { title: 'Weights', data: { kind: 'table', target: 'y' }, rounds: 8 };
const [FIRST, SECOND, GRAMS] = [0, 1, 2].map((i) => sampleFile(`site${i}.csv`));

async function converted(file, factor) {
  const [weight, age, y] = (await readTable(file)).columns;
  return Array.from(weight.values, (value, i) => ({
    weight: value * factor,
    age: age.values[i],
    y: y.levels[y.codes[i]],
  }));
}

let seeds = 0;
/** Each column is a mean and a deviation, or a function of a random source. */
function rowsOf(columns, count = 120) {
  const random = seeded(++seeds);
  const draw = (how) => (typeof how === 'function' ? how(random) : how[0] + how[1] * normal(random));
  return Array.from({ length: count }, (_, i) => ({
    ...Object.fromEntries(Object.entries(columns).map(([name, how]) => [name, draw(how)])),
    y: i % 2 ? 'yes' : 'no',
  }));
}

async function heldBackIn(sites, data = TASK.data) {
  const task = { ...TASK, data, rounds: 1, quorum: 1, fit: { epochs: 1 } };
  const { model, warnings } = await simulate({ task, sites, model: MODEL });
  await model.dispose();
  return warnings.flatMap(({ code, subject }) => (code === 'heldBack' ? subject : [])).sort();
}

async function weightIn(holder) {
  const model = await holder.model();
  await model.dispose();
  return model.preprocessing.inputs.find(({ name }) => name === 'weight');
}

async function assertServed(participation) {
  await participation.finished;
  assert.deepEqual(participation.status.warnings, []);
  const { accuracy } = participation.status.history.at(-1).shared;
  assert.ok(accuracy > 0.9, String(accuracy));
  const { mean, scale } = await weightIn(participation);
  assert.ok(Math.abs(mean - 70) < 3 && scale < 20, `${mean} ± ${scale}`);
}

const IN_GRAMS = {
  code: 'invalidData',
  message: /held back.*column "weight" is typically \d{5} here, and is roughly \d\d at most sites\. Convert the file/,
  units: { columns: ['weight'], disputed: false },
};

function assertOrganiserTold(hall, name) {
  const { participants, warnings } = hall.status();
  assert.equal(participants.find((one) => one.name === name).state, 'heldBack');
  assert.match(
    warnings.find(({ subject }) => subject === name).message,
    /held back: its "weight" seems to be in other/,
  );
}

/** Notes what each request for sums is about. */
function noteSums(hall) {
  const asked = new Map();
  hall.tap = ({ frame, up }) => {
    const { type, id, outline } = up ? {} : readFromCoordinator(frame);
    if (type === 'statistics') asked.set(`${hall.coordinator.resumed} ${id}`, outline);
  };
  return { ballots: () => [...asked.values()].flatMap(({ ballot }) => (ballot ? [ballot] : [])) };
}

for (const [name, secure, right] of [
  ['a plain federation of three', false, [FIRST, SECOND]],
  ['a secure federation of four', true, [FIRST, SECOND, await converted(GRAMS, 1e-3)]],
]) {
  test(`${name} goes on without its site in grams, and without one that comes late`, async (t) => {
    const hall = await openHall(t, { ...TASK, secure }, { autoStart: right.length + 1 });
    const odd = await joinHall(t, hall, GRAMS, { name: 'Grams' });
    const others = await Promise.all(right.map((data) => joinHall(t, hall, data)));
    await assert.rejects(odd.finished, IN_GRAMS);
    for (const participation of others) await assertServed(participation);
    assertOrganiserTold(hall, 'Grams');

    await hall.restart();
    const late = await joinHall(t, hall, GRAMS, { name: 'Late' });
    await assert.rejects(late.finished, IN_GRAMS);
    await eventually(() => hall.states().at(-1) === 'heldBack');
    assertOrganiserTold(hall, 'Late');
  });
}

test('two that are left of a secure three wait, and go on with the converted file and no second vote', async (t) => {
  const hall = await openHall(t, { ...TASK, secure: true }, { autoStart: 3 });
  const { ballots } = noteSums(hall);
  const others = [await joinHall(t, hall, FIRST), await joinHall(t, hall, SECOND)];
  const third = { name: 'Grams', identity: 'the same site each time' };
  const why =
    /Grams is held back.*"weight".*two could work out each other's updates.*convert its file.*another site.*plain/;
  for (let again = 0; again < 2; again++) {
    await assert.rejects((await joinHall(t, hall, GRAMS, third)).finished, IN_GRAMS);
    await eventually(() => why.test(hall.status().message));
    assert.deepEqual([hall.status().phase, hall.status().round], ['waiting', 0]);
  }
  await hall.restart();
  await joinHall(t, hall, await converted(GRAMS, 1e-3), third);
  for (const participation of others) await assertServed(participation);
  assert.deepEqual(ballots(), [['age', 'weight']]);
  assert.deepEqual(hall.status().warnings, []);
});

test('with no majority nobody trains, until they have settled on one unit', async (t) => {
  for (const [secure, kilograms, grams] of [
    [false, [FIRST], [GRAMS]],
    [true, [FIRST, SECOND], [GRAMS, await converted(FIRST, 1000)]],
  ]) {
    const all = [...kilograms, ...grams];
    const hall = await openHall(t, { ...TASK, secure }, { autoStart: all.length });
    const { ballots } = noteSums(hall);
    const joinAll = (sites) =>
      Promise.all(sites.map((data, i) => joinHall(t, hall, data, { identity: `the site numbered ${i}` })));
    for (const { finished } of await joinAll(all)) {
      await assert.rejects(finished, {
        message: /"weight".*no majority/,
        units: { columns: ['weight'], disputed: true },
      });
    }
    await eventually(() => /"weight" in different units, and none has a majority/.test(hall.status().message));
    assert.equal(hall.status().round, 0);
    const right = await converted(GRAMS, 1e-3);
    const [first] = await joinAll(all.map((data) => (grams.includes(data) ? right : data)));
    await assertServed(first);
    assert.deepEqual(ballots()[1], secure ? ['weight'] : ['age', 'weight']);
  }
});

test('the simulator goes on without the odd site, or says why it cannot', async () => {
  const sites = [FIRST, SECOND, GRAMS];
  const { model, history, warnings } = await simulate({ task: TASK, sites, model: MODEL });
  await model.dispose();
  assert.ok(history.at(-1).score.accuracy > 0.9 && history.every(({ participants }) => participants === 2));
  assert.match(warnings.at(-1).message, /^sites\[2\]: .*column "weight"/);
  await assert.rejects(
    simulate({ task: { ...TASK, secure: true }, sites }),
    /sites\[2\] is held back.*leaves 2 of the 3/,
  );
  await assert.rejects(simulate({ task: TASK, sites: [FIRST, GRAMS] }), /"weight".*none has a majority/);
});

const ADULTS = { weight: [72, 13], age: (random) => 20 + 60 * random() };

test('other units of any kind are found, however large the odd site is', async () => {
  const often =
    (share, [mean, deviation]) =>
    (random) =>
      random() < share ? mean + deviation * normal(random) : 0;
  for (const [usual, odd] of [
    [{ weight: [72, 13] }, { weight: [0.072, 0.013] }],
    [{ weight: [72, 13] }, { weight: [159, 29] }],
    [{ weight: [72, 13] }, { weight: (random) => (60 + 24 * random()) * (random() < 0.3 ? 1000 : 1) }],
    [{ height: [170, 9] }, { height: [66.9, 3.5] }],
    [{ gap: [12, 2] }, { gap: [120, 20] }],
    [{ t: [37.2, 0.7] }, { t: [99, 1.26] }],
    [{ t: [99, 1.26] }, { t: [37.2, 0.7] }],
    [{ air_temp: [12, 8] }, { air_temp: [53.6, 14.4] }],
    [{ 温度: [12, 8] }, { 温度: [285, 8] }],
    [{ share: (random) => random() }, { share: (random) => 100 * random() }],
    [{ share: (random) => 100 * random() }, { share: (random) => random() }],
    [{ change: [0, 1] }, { change: [0, 1000] }],
    [{ rain: often(0.25, [6, 2]) }, { rain: often(0.25, [0.006, 0.002]) }],
    [{ age: [50, 15] }, { age: [600, 180] }],
  ]) {
    const sites = [
      rowsOf({ ...ADULTS, ...odd }, 600),
      rowsOf({ ...ADULTS, ...usual }),
      rowsOf({ ...ADULTS, ...usual }),
    ];
    assert.deepEqual(await heldBackIn(sites), ['sites[0]'], Object.entries(odd).join());
  }
  const five = [1, 1000, 1, 1e-3, 1].map((unit) => rowsOf({ ...ADULTS, weight: [72 * unit, 13 * unit] }));
  assert.deepEqual(await heldBackIn(five), ['sites[1]', 'sites[3]']);
  assert.deepEqual(await heldBackIn(five, { kind: 'table', target: 'weight' }), ['sites[1]', 'sites[3]']);
});

test('so is a seventh of the cells in grams, while a twentieth are wild and set aside', async () => {
  const partly = (nth) => rowsOf(ADULTS, 700).map((row, i) => (i % nth ? row : { ...row, weight: 1000 * row.weight }));
  await assert.rejects(
    simulate({ task: TASK, sites: [partly(7), FIRST] }),
    /"weight" has values as large as \d+ here.*Blank/,
  );
  const { model, warnings } = await simulate({
    task: { ...TASK, rounds: 1 },
    sites: [partly(20), FIRST],
    model: MODEL,
  });
  const { scale } = await weightIn({ model: () => model });
  assert.ok(warnings.length === 0 && scale < 20, String(scale));
});

function arraysOf(shape, valueAt) {
  const random = seeded(++seeds);
  const data = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => valueAt(i, random));
  return { x: { shape, data }, y: { shape: [shape[0]], data: Int32Array.from({ length: shape[0] }, (_, i) => i % 2) } };
}

test('arrays are judged channel by channel', async () => {
  const flat = (unit) => arraysOf([80, 3], (i, random) => (5 + normal(random)) * (i % 3 === 1 ? unit : 1));
  const series = (unit) => arraysOf([40, 16, 2], (i, random) => normal(random) * (i % 2 ? unit : 1));
  // Each site is blank in a third of the places, where the other two would tie.
  const wide = (unit, site) => arraysOf([40, 90], (i, random) => (i % 90 < 60 && i % 3 === site ? 0 : unit * random()));
  for (const make of [flat, series, wide]) {
    assert.deepEqual(await heldBackIn([1, 255, 1].map(make), { kind: 'arrays' }), ['sites[1]'], make.name);
  }
});

test('a site with another population takes part', async () => {
  for (const [usual, other] of [
    [{}, { age: [24, 3] }],
    [{}, { age: [5, 1.6] }],
    [{}, { age: [10, 3], weight: [33, 6] }],
    [{ longitude: [-74, 0.05] }, { longitude: [-0.12, 0.05] }],
    [{ altitude: () => 1600 }, { altitude: () => 5 }],
    [{ temperature: [7, 7] }, { temperature: [28, 5] }],
    [{ speed: [130, 25] }, { speed: [260, 45] }],
    [{ cost: (random) => Math.exp(3 * normal(random)) }, { cost: (random) => Math.exp(2 + 3 * normal(random)) }],
  ]) {
    const sites = [other, usual, usual].map((columns) => rowsOf({ ...ADULTS, ...columns }));
    assert.deepEqual(await heldBackIn(sites), [], Object.entries(other).join());
    assert.deepEqual(await heldBackIn(sites.slice(0, 2)), [], Object.entries(other).join());
  }
  const species = ['Adelie', 'Chinstrap', 'Gentoo'].map((name) => penguins().filter((row) => row.Species === name));
  assert.deepEqual(await heldBackIn(species, { kind: 'table', target: 'Species' }), []);
});

test('a site that has checked its units takes part', async (t) => {
  const hall = await openHall(t, { ...TASK, secure: false, rounds: 1 }, { autoStart: 2 });
  const both = [await joinHall(t, hall, FIRST), await joinHall(t, hall, GRAMS, { unitsChecked: true })];
  await Promise.all(both.map(({ finished }) => finished));
  assert.equal(hall.status().history[0].participants, 2);
});

test('declared ranges are the judge where no vote is taken, and under privacy before anything is sent', async () => {
  const columns = [
    { name: 'weight', type: 'number', range: [30, 150] },
    { name: 'age', type: 'number', range: [18, 90] },
    { name: 'share', type: 'number', range: [0, 100] },
    { name: 'temp', type: 'number', range: [-10, 40] },
    { name: 'y', type: 'category', levels: ['yes', 'no'] },
  ];
  const usual = { ...ADULTS, share: (random) => 100 * random(), temp: [16, 7] };
  const data = { ...TASK.data, columns, scaling: 'declared' };
  const task = { ...TASK, data, privacy: { epsilon: 3, delta: 1e-5 } };
  for (const odd of [
    { weight: [72e3, 13e3] },
    { weight: [0.072, 0.013] },
    { share: (random) => random() },
    { temp: [61, 13] },
  ]) {
    const sites = [usual, usual, { ...usual, ...odd }].map((own) => rowsOf(own));
    assert.deepEqual(await heldBackIn(sites, data), ['sites[2]']);
    const message = new RegExp(`sites\\[2\\]: .*column "${Object.keys(odd)}".*the task's range`);
    await assert.rejects(simulate({ task, sites }), { code: 'invalidData', message });
  }
  assert.deepEqual(await heldBackIn([rowsOf({ ...usual, age: [8, 3], weight: [26, 7] })], data), []);
});

test('no secure sum of a column is taken that fewer than three add to', async (t) => {
  const hall = await openHall(t, { ...TASK, secure: true, rounds: 1 }, { autoStart: 3 });
  const scarce = rowsOf({ ...ADULTS, dose: [9.5, 2] }).map((row, i) => (i < 3 ? row : { ...row, dose: null }));
  for (const rows of [scarce, scarce, rowsOf({ ...ADULTS, dose: [9.5, 2] })]) await joinHall(t, hall, rows);
  await hall.coordinator.finished;
  const model = await hall.coordinator.model();
  await model.dispose();
  assert.deepEqual(
    model.preprocessing.inputs.map(({ name }) => name),
    ['age', 'weight'],
  );
  assert.match(hall.status().warnings[0].message, /"dose" has 5 numbers at too few sites for a secure sum/);
});
