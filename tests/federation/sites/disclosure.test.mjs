// Holds `disclosure` and `site.preview` to the frames that a participant really sends.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { openBudget } from '../../../dist/privacy.js';
import { normal, penguins, seeded } from '../../data/table/support.mjs';
import { stripeFiles } from '../../data/photos/support.mjs';
import { invitationOver, readToCoordinator } from '../rounds/internals.mjs';
import { eventually, openHall } from '../rounds/kit.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { agree, figuresIn, MODEL, PENGUIN_COLUMNS, sites, taskOf } from './support.mjs';

const PRIVACY = { epsilon: 3, delta: 1e-5 };
const folder = scratchFolder();
let budgets = 0;
const newBudget = (limit = PRIVACY) => openBudget(`site-${budgets++}`, { ...limit, folder });

/** Every cell that must stay on the device holds the word "secret". */
function patients() {
  const random = seeded(7);
  return Array.from({ length: 120 }, (_, i) => ({
    'secret id': `secret-${i}`,
    'secret note': `secret words about patient ${i}`,
    'secret ward': i % 4,
    'secret kept': i % 5,
    age: Math.round(500 + 100 * normal(random)) / 10,
    rarely: i < 4 ? 777.5 + i : null,
    town: i < 2 ? 'secret village' : ['Ås', 'Bergen'][i % 2],
    outcome: i < 3 ? 'rare' : ['well', 'ill'][i % 2],
  }));
}

/** Runs two rounds with one participant, and sorts all that it sends by what it is. */
async function record(t, task, data, options = {}) {
  const hall = await openHall(t, { title: 'A test', rounds: 2, quorum: 1, secure: false, ...task }, { autoStart: 1 });
  const sent = { codes: new Set(), frames: [], weights: new Set() };
  const asked = new Map();
  hall.tap = ({ frame, up }) => {
    const text = Buffer.from(frame).toString('latin1');
    if (!up) return void asked.set(/"id":"([^"]+)"/.exec(text)?.[1], text);
    sent.frames.push(text);
    const { type, id, description, payload } = readToCoordinator(frame);
    if (type === 'description') {
      sent.description = description;
      return void Object.keys(description).forEach((code) => sent.codes.add(code));
    }
    if (type !== 'contribution')
      return void sent.codes.add(
        ['hello', 'join', 'ready', 'done', 'leave', 'pass'].includes(type) ? 'connection' : type,
      );
    const [request] = /(?<="type":")\w+/.exec(asked.get(id));
    const numbers = (count) => new Float64Array(new Uint8Array(payload.subarray(0, 8 * count)).buffer);
    if (asked.get(id).includes('"ballot"')) {
      sent.ballots = numbers(payload.length / 8).slice(1);
      sent.codes.add('magnitudes');
    } else if (request === 'statistics') {
      sent.sums = numbers(payload.length / 8).slice(1);
      sent.codes.add('statistics');
    }
    if (request === 'train') {
      sent.weights.add(numbers(1)[0]);
      sent.codes.add('updates').add('rowCount');
    }
    if (request === 'score' || asked.get(id).includes('"scores":true')) {
      if (
        numbers(1 + sites.SCORE_LENGTH)
          .subarray(1)
          .some(Boolean)
      )
        sent.codes.add('scores');
    }
  };
  const invitation = await invitationOver(hall.dial, hall.token);
  const site = await invitation.prepare(data, options);
  assert.deepEqual([...sent.codes], ['connection']);
  const participation = await invitation.join(site, { alone: false, model: MODEL });
  await participation.finished;
  await participation.leave();
  assert.deepEqual([...sent.codes].sort(), invitation.disclosure.map(({ code }) => code).sort());
  return { ...sent, preview: site.preview, site, disclosure: invitation.disclosure };
}

/** Reads each ballot's size and spread back as powers of the root of 2, without the core. */
function magnitudesIn(ballots = []) {
  const valueOf = (numbers) => {
    const at = numbers.findIndex(Boolean);
    assert.ok(numbers.filter(Boolean).length <= 1);
    return at < 0 ? [] : [6 * at + Math.log2(numbers[at]) / 8 - 64];
  };
  return Array.from({ length: ballots.length / 49 }, (_, i) =>
    [1, 25].flatMap((first) => valueOf(ballots.subarray(49 * i + first, 49 * i + first + 24))).join(),
  ).filter(Boolean);
}

function assertPreviewed({ preview, description, ballots, sums, weights }) {
  const { magnitudes = [], statistics = [], rowCount, ...names } = preview;
  const steps = (value) => Number((2 * Math.log2(value)).toFixed(12));
  assert.deepEqual(
    magnitudesIn(ballots).sort(),
    magnitudes.map(({ size, spread }) => `${steps(size)},${steps(spread)}`).sort(),
  );
  assert.deepEqual(description ?? {}, names);
  assert.deepEqual([...weights], [rowCount]);
  const figures = sums ? figuresIn(sums).filter(Boolean) : [];
  assert.deepEqual(sums ? [...sums.subarray(0, 3)] : [1, 0, rowCount], [1, 0, rowCount]);
  const signs = statistics.flatMap(({ negative }) => (negative === undefined ? [] : Number(negative)));
  assert.deepEqual(sums ? [...sums.subarray(sums.length - ((sums.length - 3) % 21))] : [], signs);
  const rounded = (list) => list.map((row) => row.map((value) => value.toPrecision(12)).join()).sort();
  assert.deepEqual(rounded(figures), rounded(statistics.map(({ count, mean, deviation }) => [count, mean, deviation])));
}

test('a table sends what its preview shows, and no id, text, rare category or figure of a few rows', async (t) => {
  const data = { kind: 'table', target: 'outcome', ignore: ['Secret Ward'] };
  const sent = await record(t, { data }, patients(), { ignore: ['secret kept'] });
  assertPreviewed(sent);
  assert.deepEqual(sent.preview.categoryNames, [{ column: 'town', names: ['Bergen', 'Ås'] }]);
  assert.deepEqual(sent.preview.classNames, ['ill', 'rare', 'well']);
  assert.deepEqual(
    sent.preview.statistics.map(({ name }) => name),
    ['age'],
  );
  // The invitation's token is the one field of that name.
  assert.deepEqual(
    sent.frames.filter((frame) => /secret(?!":)/i.test(frame)),
    [],
  );
});

test('each other task sends just what it discloses', async (t) => {
  const random = seeded(1);
  const floats = (...shape) => ({ shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, random) });
  const unlevelled = PENGUIN_COLUMNS.map((column) =>
    column.name === 'Island' ? { name: 'Island', type: 'category' } : column,
  );
  for (const [data, own] of [
    [{ kind: 'table', target: 'Body Mass (g)', task: 'regression', test: 0 }, penguins()],
    [{ kind: 'table', target: 'Species', columns: unlevelled }, penguins()],
    [{ kind: 'table', target: 'Species', columns: PENGUIN_COLUMNS, scaling: 'declared' }, penguins()],
    [
      { kind: 'arrays', task: 'regression' },
      { x: floats(60, 3), y: { shape: [60, 2], data: floats(60, 2).data.map((value, i) => value - (i % 2)) } },
    ],
    [{ kind: 'photos', size: 16, test: 0 }, stripeFiles(3)],
  ]) {
    assertPreviewed(await record(t, { data }, own));
  }
});

test('a coordinator gets nothing of a column that was not offered, by asking for it', async () => {
  const task = taskOf({ kind: 'table', target: 'outcome', ignore: ['secret ward'] });
  const rows = patients().map((row, i) => ({ ...row, 'secret id': 1000 + 7 * i }));
  const { opened, outline, plan } = await agree(task, [rows], { ignore: ['secret kept'] });
  const names = ['secret id', 'secret ward', 'secret kept'];
  const sums = await opened[0].statistics({ ...outline, columns: names.map((name) => ({ name, type: 'number' })) });
  assert.deepEqual(figuresIn(sums), [undefined, undefined, undefined]);
  const [age] = plan.preprocessing.inputs;
  const inputs = [age, ...names.map((name) => ({ ...age, name }))];
  const columns = [
    ...inputs.map(({ name, type }) => ({ name, type, format: {} })),
    plan.preprocessing.schema.columns.at(-1),
  ];
  const preprocessing = { ...plan.preprocessing, inputs, schema: { version: 1, columns } };
  const { train } = await opened[0].adopt({ ...plan, preprocessing });
  const width = train.x.shape[1];
  assert.ok(train.x.data.every((value, i) => i % width === 0 || value === train.x.data[i % width]));
});

test('a score of fewer than five rows stays on the device', async () => {
  const task = taskOf({ kind: 'table', target: 'Species', test: 0.012 });
  const { plan, opened } = await agree(task, [penguins()]);
  const model = { evaluate: async () => ({ loss: 1, accuracy: 1 }) };
  const { own, sums } = await (await opened[0].adopt(plan)).score(model);
  assert.ok(own.examples > 0 && own.examples < 5 && !sums.some(Boolean));
});

test('under privacy nothing exact is sent, and each noisy figure is charged once', async (t) => {
  const data = { kind: 'table', target: 'Species', columns: PENGUIN_COLUMNS, scaling: 'pooled' };
  const budget = await newBudget();
  const sent = await record(t, { data, privacy: PRIVACY }, penguins(), { budget });
  assert.deepEqual([sent.preview, sent.description, sent.weights.size], [{}, undefined, 1]);
  assert.ok(sent.disclosure.every(({ code, noisy }) => noisy === (code !== 'connection')));
  const releases = (await budget.history()).filter(({ sampleRate, steps }) => sampleRate === 1 && steps === 1);
  assert.equal(releases.length, 2);
  // A row adds at most 1 to each of 13 sums.
  assert.ok(releases.some(({ noiseMultiplier }) => Math.abs((13 * noiseMultiplier ** 2) / sent.sums[1] - 1) < 1e-9));

  const task = taskOf(data, { privacy: PRIVACY });
  const { opened, outline, plan } = await agree(task, [penguins()], { budget: await newBudget() });
  assert.deepEqual(await opened[0].statistics(outline), await opened[0].statistics({ ...outline, columns: [] }));
  // The same rows give other figures. Noise is rounded, so a pair can meet by chance.
  const other = await opened[0].statistics(outline);
  assert.ok(other.length === 15 && other.filter((value, i) => i >= 2 && value === sent.sums[i]).length <= 2);
  const weights = new Set();
  for (let i = 0; i < 6; i++) {
    const site = await sites.openSite(task, penguins(), { budget: await newBudget() });
    const [first, again] = [await site.adopt(plan), await site.adopt(plan)];
    assert.equal(first.weight, again.weight);
    weights.add(first.weight);
  }
  assert.ok(weights.size > 1);
});

test('joining again costs nothing and sends the very same figures, until the data is quite another', async (t) => {
  const data = { kind: 'table', target: 'Species', columns: PENGUIN_COLUMNS };
  const hall = await openHall(t, { title: 'A test', rounds: 2, data, privacy: PRIVACY });
  const spentBy = async (rows) => {
    const budget = await openBudget('lobby', { ...PRIVACY, folder });
    const participation = await hall.join(rows, { budget });
    await eventually(() => hall.states().at(-1) === 'ready');
    await participation.leave();
    return budget.spent();
  };
  const spent = await spentBy(penguins());
  assert.ok(spent > 0);
  for (const rows of [penguins(), penguins(), penguins().slice(1)]) assert.equal(await spentBy(rows), spent);

  const task = taskOf({ ...data, scaling: 'pooled' }, { privacy: PRIVACY });
  const budget = await newBudget();
  const sentFor = async (rows) => {
    const { opened, outline, plan } = await agree(task, [rows], { budget });
    const [sums, { weight }] = [await opened[0].statistics(outline), await opened[0].adopt(plan)];
    return { sums, weight, spent: await budget.spent() };
  };
  const first = await sentFor(penguins());
  assert.deepEqual(await sentFor(penguins().slice(1)), first);
  const larger = await sentFor(Array.from({ length: 20 }, penguins).flat());
  assert.ok(larger.spent > first.spent && Math.abs(larger.weight - 20 * 275) < 1000, String(larger.weight));
  assert.deepEqual(await sentFor(penguins()), { ...first, spent: larger.spent });
});

test('noisy statistics clamp to the declared range, and give way to it where the noise drowns them', async () => {
  const random = seeded(4);
  const columns = [
    { name: 'x', type: 'number', range: [0, 100] },
    { name: 'y', type: 'category', levels: ['a', 'b'] },
  ];
  const task = taskOf({ kind: 'table', target: 'y', columns, scaling: 'pooled' }, { privacy: PRIVACY });
  const rows = Array.from({ length: 20_000 }, (_, i) => ({
    x: i < 9 ? 1e12 : 20 + 10 * normal(random),
    y: i % 2 ? 'a' : 'b',
  }));
  const ruleOf = async (own) => (await agree(task, [own], { budget: await newBudget() })).plan.preprocessing.inputs[0];
  const [many, few] = [await ruleOf(rows), await ruleOf(rows.slice(0, 20))];
  assert.ok(Math.abs(many.mean - 20) < 1 && Math.abs(many.scale - 10) < 2, JSON.stringify(many));
  assert.deepEqual([few.mean, few.scale], [50, 25]);
});
