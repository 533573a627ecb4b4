// An identifier is neither learned nor saved, and its rows stay on one side of every split.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { crossValidate, modelFor, predict, prepareSeries, prepareTable, readTable } from '../../../dist/data.js';
import { exportOnnx } from '../../../dist/index.js';
import { sensorLog } from '../series/support.mjs';
import { seeded } from './support.mjs';

const CLINIC = readFileSync(new URL('samples/clinic.csv', import.meta.url), 'utf8');
const SECRETS = /P10\d\d|given\d|Family0|example\.org/i;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const sentences = ({ warnings }) => warnings.filter(({ code }) => code === 'idColumn').map(({ message }) => message);

async function untrained(problem, use = (model) => problem.score(model)) {
  const model = await modelFor(problem, undefined, { backend: 'wasm', threads: 1, seed: 1 });
  return use(model).finally(() => model.dispose());
}

/** No key of the rows at `positions` is among the other rows. */
function assertApart(keys, positions) {
  const inside = new Set(positions);
  const held = new Set(keys.filter((_, row) => inside.has(row)));
  assert.ok(held.size > 0);
  assert.deepEqual(
    keys.filter((key, row) => !inside.has(row) && held.has(key)),
    [],
  );
}

test("a clinic's patients are in no file and on one side, whatever the header", async () => {
  const [header, ...lines] = CLINIC.trim().split(/\r?\n/);
  const patients = lines.map((line) => line.split(',')[0]);
  for (const top of [[header], ['a,b,c,d,e'], []]) {
    const table = await readTable(Buffer.from([...top, ...lines].join('\n')));
    const [amount, target] = table.columns.slice(3).map(({ name }) => name);
    const problem = await prepareTable(table, { target });
    assert.deepEqual(
      problem.preprocessing.inputs.map(({ name }) => name),
      [amount],
    );
    assert.equal(sentences(problem).filter((text) => /neither learns.*one side of every split/.test(text)).length, 3);
    await untrained(problem, async (model) => {
      const report = await problem.score(model);
      assertApart(patients, report.rows);
      for (const saved of [await model.save(), await exportOnnx(model), JSON.stringify([report, problem.warnings])])
        assert.doesNotMatch(Buffer.from(saved).toString('latin1'), SECRETS);
    });
  }
});

test('folds, validation and a declared split keep them apart too', async () => {
  const table = await readTable(Buffer.from(CLINIC));
  const patients = [...table.columns[0].codes];
  const { folds } = await crossValidate(table, { target: 'hiv', folds: 3, train: { epochs: 1 } });
  for (const { rows } of folds) assertApart(patients, rows);
  const columns = [
    { name: 'bp', type: 'number', range: [80, 180] },
    { name: 'hiv', type: 'category', levels: ['negative', 'positive'] },
  ];
  assertApart(patients, (await untrained(await prepareTable(table, { target: 'hiv', columns }))).rows);

  // Each patient has a height of their own, which tells whose rows a part holds.
  const rows = times(200, (i) => ({ patient: 1 + (i % 40), height: 150.5 + (i % 40), bp: i / 7, y: i % 2 }));
  const { data, fit } = await prepareTable(await readTable(rows), { target: 'y', validation: 0.2 });
  const [trained, watched] = [data, fit.validation].map(({ x }) => new Set(x.data.filter((_, i) => i % 2 === 0)));
  assert.ok(watched.size > 0 && [...watched].every((height) => !trained.has(height)));
});

test('identifiers join up, as far as something is left to hold out', async () => {
  const random = seeded(1);
  const person = (i) => ({ email: `${i % 3 ? 'u' : 'U'}${i % 60}@example.org`, x: random(), y: i % 2 });
  const homes = times(300, (i) => ({ ...person(i), phone: `(555) 010-${1001 + Math.floor((i % 60) / 3)}` }));
  const { rows } = await untrained(await prepareTable(await readTable(homes), { target: 'y' }));
  assertApart(
    homes.map(({ phone }) => phone),
    rows,
  );

  const ratings = times(300, (i) => ({ ...person(i), film_id: Math.floor(20 * random()) }));
  const problem = await prepareTable(await readTable(ratings), { target: 'y' });
  assertApart(
    ratings.map((_, i) => i % 60),
    (await untrained(problem)).rows,
  );
  assert.match(sentences(problem)[1], /"film_id".*the score may be too good/);
});

test('an identifier is learned from, or predicted, when it is asked for by name', async () => {
  const typed = await readTable(Buffer.from(CLINIC), { types: { name: 'category' } });
  assert.equal((await prepareTable(typed, { target: 'hiv' })).preprocessing.inputs[0].name, 'name');
  const problem = await prepareTable(await readTable(Buffer.from(CLINIC)), { target: 'name' });
  assert.deepEqual([problem.labels.length, problem.warnings[0].code], [30, 'idTarget']);
  assert.equal(new Set((await untrained(problem)).actual).size, 30);
});

test('a model that learned from serial numbers takes them from a table that has them as ids', async () => {
  const rows = times(60, (i) => ({ patient: 1 + (i % 3), y: i % 2 }));
  const problem = await prepareTable(await readTable(rows, { types: { patient: 'number' } }), { target: 'y' });
  const table = await readTable(rows);
  await untrained(problem, async (model) =>
    assert.deepEqual((await predict(model, table)).probabilities, (await predict(model, rows)).probabilities),
  );
  await assert.rejects(crossValidate(table, { target: 'y' }), /identifiers make only 3 groups; ask for 3 folds/);
});

test("a series holds out whole people, with no option, and keeps none's name", async () => {
  const names = ['Alice Okoro', 'Bob Tipene', 'Carol Ngata', 'Dave Parata'];
  const log = sensorLog({ subjects: 8, bouts: 3 }).map(({ subject, ...rest }) => {
    const number = Number(subject.at(-1));
    return { who: names[number % 4], session: `S-${9001 + number}`, ...rest };
  });
  const problem = await prepareSeries(await readTable(log), { target: 'activity' });
  assert.equal(sentences(problem).filter((text) => /one side of every split/.test(text)).length, 2);
  await untrained(problem, async (model) => {
    const sessions = [...new Set((await problem.score(model)).places.map(({ group }) => Number(group.slice(2))))];
    assert.deepEqual([sessions.length, Math.abs(sessions[0] - sessions[1])], [2, 4]);
    assert.doesNotMatch(Buffer.from(await model.save()).toString('latin1'), /Alice|Tipene|S-900/);
  });
});

test('numbered things and random codes are identifiers, and counts and kinds are not', async () => {
  const thing = (i) => 1 + ((i * i + 7 * (i >> 2)) % 31);
  const hex = (n) => (Math.imul(n, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
  const ids = ['cow', 'case', 'record', 'unit', 'engine_no', 'mouse', 'sample'];
  const rows = times(400, (i) => ({
    ...Object.fromEntries(ids.map((name, k) => [name, 1 + (((i + k) * 37) % (24 + k))])),
    session: hex(thing(i)),
    ...Object.fromEntries(['units', 'cases', 'rooms'].map((name) => [name, 1 + (i % 20)])),
    item: 1 + Math.floor(20 * (i / 400) ** 4 * (i % 2)),
    group: 'abc'[i % 3],
  }));
  const { columns } = await readTable(rows);
  assert.deepEqual(
    columns.filter(({ type }) => type === 'id').map(({ name }) => name),
    [...ids, 'session'],
  );
  const problem = await prepareTable(await readTable(rows.map(({ cow }, i) => ({ cow, x: i % 17, y: i / 7 }))), {
    target: 'y',
  });
  assertApart(
    rows.map(({ cow }) => cow),
    (await untrained(problem)).rows,
  );
});
