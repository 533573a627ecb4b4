// No identifier leaves a site, and a category's or a class's name only if many people have it.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { simulate } from '../../../dist/federation.js';
import { stripeFiles } from '../../data/photos/support.mjs';
import { eventually, openHall } from '../rounds/kit.mjs';
import { codesOf, joinHall, MODEL, sampleFile, sites, taskOf } from './support.mjs';

const textOf = (bytes) => Buffer.from(bytes).toString('latin1');
const HIV = { kind: 'table', target: 'hiv' };
const DECLARED = {
  ...HIV,
  columns: [
    { name: 'bp', type: 'number' },
    { name: 'hiv', type: 'category' },
  ],
};

for (const secure of [true, false]) {
  test(`no patient is in any frame, model or stored state of a ${secure ? 'secure' : 'plain'} federation`, async (t) => {
    const hall = await openHall(t, { title: 'Clinics', data: HIV, rounds: 2, secure }, { autoStart: 3 });
    const seen = [];
    hall.tap = ({ frame }) => void seen.push(textOf(frame));
    const clinics = await Promise.all([0, 1, 2].map((i) => joinHall(t, hall, sampleFile(`clinic${i}.csv`))));
    for (const clinic of clinics) {
      await clinic.finished;
      const model = await clinic.model();
      assert.deepEqual(
        model.preprocessing.inputs.map(({ name }) => name),
        ['bp'],
      );
      seen.push(textOf(await model.save().finally(() => model.dispose())));
    }
    seen.push(textOf(hall.store.bytes), JSON.stringify(hall.status()));
    assert.deepEqual(
      seen.flatMap((text) => text.match(/given\d+|family\d|example\.org|"P\d{4}"/gi) ?? []),
      [],
    );
  });
}

test("a patient's rows are all held out or all trained on, with or without declared columns", async () => {
  const [header, ...lines] = (await sampleFile('clinic0.csv').text()).trim().split(/\r?\n/);
  // Each row's pressure tells whose it is, and differs from that of every other row.
  const marked = lines.map((line, i) =>
    line.replace(/^P(\d+)(.*,)\d+,/, (_, id, rest) => `P${id}${rest}${id}.${500 + i},`),
  );
  for (const data of [HIV, DECLARED]) {
    const site = await sites.openSite(taskOf(data), new Blob([[header, ...marked].join('\n')]));
    const task = taskOf(data);
    const outline = await sites.agreeOutline(task, [site.describe()]);
    const plan = await sites.agreePlan(task, outline, await site.statistics(outline));
    const [{ mean, scale }] = plan.preprocessing.inputs;
    const trained = Array.from((await site.adopt(plan)).train.x.data, (value) => Math.floor(value * scale + mean));
    assert.ok(site.heldOut > 0);
    const named = site.warnings.flatMap(({ code, subject }) => (code === 'idColumn' ? subject : []));
    assert.deepEqual(named, [...new Set(named)], 'each identifier is named once');
    assert.equal(trained.length, 5 * new Set(trained).size);
  }
});

/** Forty patients with six visits each. */
const visits = (change) =>
  Array.from({ length: 240 }, (_, i) => {
    const patient = i % 40;
    return {
      patient_id: `P${patient}`,
      bp: 100 + (i % 37),
      job: patient % 2 ? 'clerk' : 'cook',
      hiv: i % 3 ? 'no' : 'yes',
      ...change(patient, i),
    };
  });

test('a name is sent only if enough people have it, and a large enough share of them', async () => {
  const rows = visits((patient) => ({ ...(patient < 4 && { job: 'bishop' }), ...(patient < 2 && { hiv: 'kuru' }) }));
  const { preview, warnings } = await sites.openSite(taskOf(HIV), rows);
  assert.deepEqual(preview.categoryNames, [{ column: 'job', names: ['clerk', 'cook'] }]);
  assert.deepEqual(preview.classNames, ['no', 'yes']);
  assert.match(warnings.find(({ code }) => code === 'rareClass').message, /"kuru".*only if another site names/);

  const many = Array.from({ length: 2000 }, (_, i) => ({
    job: i < 19 ? 'bishop' : i < 39 ? 'cook' : 'clerk',
    hiv: i % 2,
  }));
  assert.deepEqual((await sites.openSite(taskOf(HIV), many)).preview.categoryNames[0].names, ['clerk', 'cook']);

  const own = visits(() => ({ patient_id: 'P1' }));
  assert.deepEqual((await sites.openSite(taskOf(HIV), own)).preview.classNames, ['no', 'yes']);
});

test('a rare class of arrays or photos is not named either', async () => {
  const x = { shape: [30, 1], data: Float32Array.from({ length: 30 }, (_, i) => i) };
  const y = { shape: [30], data: Int32Array.from({ length: 30 }, (_, i) => (i < 2 ? 2 : i % 2)) };
  assert.deepEqual((await sites.openSite(taskOf({ kind: 'arrays' }), { x, y })).preview.classNames, ['0', '1']);
  const files = stripeFiles(6).filter(
    ({ name }, i, all) => !name.includes('down') || all.findIndex((file) => file.name.includes('down')) === i,
  );
  const { preview } = await sites.openSite(taskOf({ kind: 'photos', size: 16, test: 0 }), files);
  assert.ok(preview.classNames.includes('across') && !preview.classNames.includes('down'));
});

test('a category that one site alone names is in no model and no warning', async () => {
  const lone = visits((patient) => ({
    ...(patient < 10 && { job: 'lighthouse keeper' }),
    village: patient % 2 ? 'Utsira' : 'Røst',
  }));
  const usual = visits((patient) => ({ village: patient % 2 ? 'Oslo' : 'Bergen' }));
  const task = { title: 'Clinics', data: HIV, rounds: 1 };
  const { model, warnings } = await simulate({ task, sites: [lone, usual], model: MODEL });
  assert.deepEqual(
    model.preprocessing.inputs.map(({ name, levels }) => levels ?? name),
    ['bp', ['clerk', 'cook']],
  );
  assert.deepEqual(codesOf(warnings), ['loneCategories job', 'unusedColumn village']);
  assert.doesNotMatch(JSON.stringify(warnings) + textOf(await model.save()), /lighthouse|Utsira|Oslo/);
  await model.dispose();
});

test('a site that spells the classes otherwise is refused, and the model keeps the two that most have', async (t) => {
  const task = { title: 'Spelling', data: { kind: 'table', target: 'y' }, rounds: 1 };
  const rowsOf = (classes) => Array.from({ length: 60 }, (_, i) => ({ x: i % 17, y: classes[i % 2] }));
  for (const spelling of [
    [0, 1],
    ['nein', 'ja'],
  ]) {
    const hall = await openHall(t, task, { autoStart: 4 });
    const sites = [spelling, ...Array(3).fill(['no', 'yes'])];
    const [odd, usual] = await Promise.all(sites.map((classes) => joinHall(t, hall, rowsOf(classes))));
    await assert.rejects(odd.finished, { code: 'invalidData', message: /"no", "yes"/ });
    await usual.finished;
    assert.deepEqual((await usual.model()).labels, ['no', 'yes']);
    assert.ok(codesOf(hall.status().warnings).includes('oddClasses'));
  }
});

test("a site with a class too many for the task's spec does not end a secure federation", async (t) => {
  const spec = { input: [1], layers: [{ type: 'dense', units: 2 }], loss: 'crossEntropy' };
  const task = { title: 'Classes', data: { kind: 'table', target: 'y' }, spec, rounds: 1 };
  const rowsOf = (classes) => Array.from({ length: 60 }, (_, i) => ({ x: i % 17, y: classes[i % classes.length] }));
  const [usual, odd] = [rowsOf(['no', 'yes']), rowsOf(['no', 'yes', 'maybe'])];

  const hall = await openHall(t, task, { autoStart: 3 });
  const all = await Promise.all([odd, usual, usual].map((rows) => joinHall(t, hall, rows)));
  await eventually(() => hall.status().phase === 'finished' || /could not agree/.test(hall.status().message));
  assert.deepEqual(codesOf(hall.status().warnings), ['oddClasses']);
  assert.deepEqual(codesOf(all[0].status.warnings), ['unseenClass y']);

  // Two that have it are a disagreement, after which the others can go on without them.
  const divided = await openHall(t, task, { autoStart: 5 });
  for (const rows of [odd, odd, usual, usual, usual]) await joinHall(t, divided, rows);
  await eventually(() => /2 outputs, but the sites have the 3 classes/.test(divided.status().message));
  for (const id of [1, 2]) divided.coordinator.remove(id);
  await eventually(() => divided.status().phase === 'finished');
});
