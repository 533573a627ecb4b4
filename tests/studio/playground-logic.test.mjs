// The playground without a page: its lessons, its traced step and its links.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel } from '../../dist/index.js';
import { importProject } from './modules.mjs';

const play = await importProject('playground', ['lessons', 'link', 'network', 'points', 'run', 'setup']);
const { FIRST_SETUP, LESSONS, Run, datasetOf, lessonSetup, readQuery, snapped, writeQuery } = play;

/** As a Run trains, but with no pauses. */
async function fit(setup) {
  const model = await createModel(play.specOf(setup), { backend: 'wasm', threads: 1, tune: false, seed: setup.seed });
  const { train, test: heldOut } = play.pointsOf(setup);
  const validation = datasetOf(heldOut, setup);
  const { findings } = await model.fit(datasetOf(train, setup), { ...play.fitOptionsOf(setup), validation });
  const result = { findings, weights: await model.getWeights(), ...(await model.evaluate(validation)) };
  await model.dispose();
  return result;
}

test('every cause that the doctor can name has a lesson', () => {
  const types = readFileSync(new URL('../../src/base/types/doctor.ts', import.meta.url), 'utf8');
  const codes = types.match(/type (Symptom|FindingCode) =[^;]+/g).flatMap((union) => union.match(/(?<=')\w+(?=')/g));
  assert.deepEqual([...Object.keys(LESSONS), 'flatLoss'].sort(), codes.sort());
});

for (const [code, { cure }] of Object.entries(LESSONS)) {
  test(`the lesson ${code} raises its finding, and its cure removes it`, async () => {
    const setup = lessonSetup(code);
    const [ill, well] = [await fit(setup), await fit({ ...setup, ...cure })];
    assert.equal(ill.findings[0]?.code, code);
    assert.deepEqual(well.findings, []);
    assert.ok(well.loss < 0.5 * ill.loss, `${well.loss} against ${ill.loss}`);
    // Only a person can mend labels.
    if (code === 'labels') return;
    const advised = await fit({ ...setup, ...play.advisedChange(ill.findings[0]) });
    assert.ok(advised.findings.every((finding) => finding.code !== code));
  });
}

test('a run that is watched gives the bits and the findings of a plain fit', async () => {
  for (const setup of [{ ...lessonSetup('oscillation'), epochs: 22 }, lessonSetup('diverged')]) {
    const [run, plain] = [await Run.open(setup), await fit(setup)];
    while (!run.finished) await run.advance(50).then(() => run.look());
    assert.deepEqual([(await run.look()).weights, run.findings], [plain.weights, plain.findings]);
    await run.model.dispose();
  }
});

test('the numbers of a traced step are those that its captions describe', async () => {
  const run = await Run.open({ ...FIRST_SETUP, hidden: [1], optimizer: 'sgd', rate: 0.1 });
  const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-5, `${a} against ${b}`);
  for (const stepsBefore of [0, 5]) {
    await run.advance(stepsBefore);
    const { point, values, target, loss, lossAfter, gradients, before, after } = await run.trace();
    const [[x, y], [hidden], [answer]] = values;
    const [w, v] = [before['hidden1.weight'].data, before['output.weight'].data[0]];
    near(x, point.x);
    near(hidden, Math.tanh(w[0] * x + w[1] * y + before['hidden1.bias'].data[0]));
    near(loss, -Math.log(target ? answer : 1 - answer));
    near(gradients['output.bias'].data[0], answer - target);
    near(gradients['output.weight'].data[0], (answer - target) * hidden);
    near(gradients['hidden1.bias'].data[0], (answer - target) * v * (1 - hidden ** 2));
    for (const [name, { data }] of Object.entries(gradients))
      data.forEach((slope, i) => near(after[name].data[i], before[name].data[i] - 0.1 * slope));
    assert.ok(lossAfter < loss);
  }
  await run.model.dispose();
});

const VERSION_1 =
  'v=1&lesson=&shape=drawn&count=300&noise=10&mislabelled=0&heldOut=30&seed=1&features=x-y&scale=1&hidden=6-4' +
  '&activation=tanh&start=usual&optimizer=adam&rate=0.01&batch=16&epochs=300&penalty=none&strength=0.001' +
  '&stopEarly=false&drawn=2.AH_f4Az';

test('a link of version 1 is still read, and written', () => {
  const { setup } = readQuery(`${VERSION_1}&utm_source=chat`);
  assert.deepEqual(setup.drawn, [
    { x: -3, y: 3, value: 1 },
    { x: 3, y: -3, value: -1 },
  ]);
  assert.equal(writeQuery(setup), VERSION_1);
});

test('every lesson, and the fullest drawing, survives its link', () => {
  const drawn = play.generate({ ...FIRST_SETUP, count: play.MOST.drawn }).map(snapped);
  const full = { ...FIRST_SETUP, drawn, features: play.FEATURES, hidden: Array(8).fill(12), rate: 3e-7 };
  for (const setup of [full, { ...FIRST_SETUP, hidden: [] }, ...Object.keys(LESSONS).map(lessonSetup)])
    assert.deepEqual(readQuery(writeQuery(setup)), { setup });
});

test('a link that is cut anywhere, out of range, too long or too new falls back and says why', () => {
  const faultOf = (query) => {
    const { setup, fault } = readQuery(query);
    assert.equal(setup, FIRST_SETUP);
    return fault.key ?? fault.code;
  };
  for (let end = 1; end < VERSION_1.length; end++) assert.ok(faultOf(VERSION_1.slice(0, end)));
  const bad = 'count=1e9 hidden=13 hidden=1-1-1-1-1-1-1-1-1 rate=NaN rate=0 rate= features=x-x features= shape=%E0%A4';
  for (const pair of [...bad.split(' '), 'lesson=constructor', 'drawn=1.A!Az', `drawn=801.${'AAA'.repeat(801)}z`]) {
    const [key] = pair.split('=');
    assert.equal(faultOf(VERSION_1.replace(new RegExp(`&${key}=[^&]*`), `&${pair}`)), key);
  }
  assert.equal(faultOf(VERSION_1.replace('v=1', 'v=2')), 'newer');
  assert.equal(faultOf(`${VERSION_1}&${'a'.repeat(1e6)}`), 'tooLong');
});
