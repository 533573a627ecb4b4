// Later rows for a saved table model: their keys, their places, and what comes back.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { loadModel } from 'homegrad';
import { answerTable, modelSchema, prepareTable, readTable } from 'homegrad/data';

import { caseFile, homegrad, json, predicted, scratch } from '../../support/command-line.mjs';

// In dot.csv, y is ten times kg.
await json('train', caseFile('dot.csv'), '--target', 'y', '--out', 'dot.model');
const model = await loadModel(readFileSync(join(scratch, 'dot.model')));
after(() => model.dispose());

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const file = (name, text) => (writeFileSync(join(scratch, name), text), name);

function assertNear(answers, expected) {
  assert.equal(answers.length, expected.length);
  expected.forEach((value, i) => assert.ok(value === null || Math.abs(answers[i] - value) < 1, `${answers}`));
}

test("a model's schema reads a later file as the model does", async () => {
  const { columns } = await readTable(new Blob(['kg;z;y\n2,125;1;21']), { schema: await modelSchema(model) });
  assert.equal(columns[0].values[0], 2.125);
});

test('a missing date is filled with an hour that the rows have', async () => {
  // Of two lengths, one has an even number of training rows.
  for (const length of [40, 41]) {
    const rows = Array.from({ length }, (_, i) => ({ at: new Date(Date.UTC(2023, 0, 1 + i, 7)), y: i * 1.5 }));
    const { preprocessing } = await prepareTable(await readTable(rows), { target: 'y' });
    assert.equal(new Date(preprocessing.inputs[0].fill).getUTCHours(), 7);
  }
});

for (const [name, expected] of [
  ['new-keys.json', [20, 20]],
  ['new-blank.csv', [20, null, 50, 90]],
]) {
  test(`${name} gets one right answer for each row, in its place`, async () => {
    assertNear((await model.predict(readFileSync(caseFile(name)))).predictions, expected);
    const { header, rows } = await predicted('dot.model', caseFile(name));
    assert.deepEqual(header, ['prediction']);
    assertNear(
      rows.map(({ prediction }) => Number(prediction)),
      expected,
    );
  });
}

test('an absent key is a missing value, but an absent column of a file is refused', async () => {
  const [absent, empty] = [await model.predict({ kg: 2 }), await model.predict({ kg: 2, z: null })];
  assert.deepEqual([absent.predictions, codes(absent), codes(empty)], [empty.predictions, ['absentColumn'], []]);
  assertNear((await model.predict([{ ' KG ': 2 }, { kg: 5, z: 1 }])).predictions, [20, 50]);
  await assert.rejects(model.predict(new Blob(['kg\n2\n'])), /needs the column "z", but the table has "kg"/);
});

test('rows of other keys get no answers in silence', async () => {
  await assert.rejects(model.predict([{ weight: 2, size: 1 }]), /needs the columns "kg", "z".*"weight"/);
  await assert.rejects(model.predict({ kgs: 2, z: 1 }), /no column "kgs"; did you mean "kg"\?/);
  assert.deepEqual(
    codes(
      await model.predict([
        { kg: 2, z: 1 },
        { gk: 2, z: 1 },
      ]),
    ),
    ['misspeltKey'],
  );
  assert.deepEqual(codes(await model.predict([{}])), ['absentColumn']);
  // Neither is a slip of "z".
  assert.deepEqual(codes(await model.predict({ kg: 2, x: 1, z2: 1 })), ['absentColumn']);
});

test('a file with no header is answered by the places of its columns', async () => {
  const lines = Array.from({ length: 60 }, (_, i) => [Math.sqrt(i), Math.cos(i), 10 * Math.sqrt(i)].join());
  await json('train', file('bare.csv', lines.join('\n')), '--target', 'column3', '--out', 'bare.model');
  const { rows } = await predicted('bare.model', file('bare-new.csv', '4,0.5\n'));
  assert.ok(Math.abs(rows[0].prediction - 40) < 5, rows[0].prediction);
});

test('no rows give no answers, and cannot be scored or learned', async () => {
  const { predictions, outside, kept } = await model.predict([], { keep: ['id'] });
  assert.deepEqual([[...predictions], outside, kept], [[], [], { id: [] }]);
  assert.equal((await homegrad('predict', 'dot.model', file('none.csv', 'kg,z\n'))).stdout, 'prediction\n');
  for (const call of ['evaluate', 'learn']) await assert.rejects(model[call]([]), /empty|no rows/);
});

test('kept columns stand beside the answers as they were written, and then any mark of being outside', async () => {
  const text = 'ID,kg,z,__proto__\n007,2.50,1,NA\n,,,\n1.0,5000,1,=a\n';
  const answers = await model.predict(new Blob([text]), { keep: ['id', 'kg', '__proto__'] });
  assert.deepEqual(Object.entries(answers.kept), [
    ['id', ['007', null, '1.0']],
    ['kg', ['2.50', null, '5000']],
    ['__proto__', ['NA', null, '=a']],
  ]);
  assert.deepEqual(
    [answers.outside, codes(answers)],
    [
      [false, false, true],
      ['emptyRows', 'outsideTraining'],
    ],
  );
  assert.deepEqual((await answerTable(model, answers)).cells(2).slice(1), ['1.0', '5000', '=a', 'true']);

  const { header, rows, stderr } = await predicted('dot.model', file('kept.csv', text), '--keep', 'ID,__proto__');
  assert.deepEqual(
    [header, rows.map(({ ID }) => ID)],
    [
      ['prediction', 'ID', '__proto__', 'outside'],
      ['007', '', '1.0'],
    ],
  );
  assert.match(stderr, /"kg".*row 4|row 4.*"kg"/);
  assert.match((await homegrad('predict', 'dot.model', 'kept.csv', '--keep', 'name')).stderr, /--keep names.*"name"/);

  const table = await readTable([{ name: 'Ada', kg: 2, z: 1 }]);
  assert.deepEqual((await model.predict(table, { keep: ['name', 'kg'] })).kept, { name: ['Ada'], kg: ['2'] });
});

test('answers and reports survive JSON, and keep their typed arrays', async () => {
  const rows = [2, 4, 6].map((kg) => ({ kg, z: 0.5, y: 10 * kg }));
  const [answers, report] = [await model.predict(rows), await model.evaluate(rows)];
  assert.ok(answers.predictions instanceof Float64Array && report.metrics.r2.model.value > 0.99);
  const copy = JSON.parse(JSON.stringify({ answers, report }));
  assert.deepEqual([copy.answers.predictions, copy.report.actual], [[...answers.predictions], [20, 40, 60]]);
  assert.deepEqual(structuredClone(answers), answers);
});

test('calls that overlap get their own answers', async () => {
  const weights = [1, 3, 5, 7, 9];
  const answers = await Promise.all(weights.map((kg) => model.predict({ kg, z: 0.5 })));
  assertNear(
    answers.map(({ predictions }) => predictions[0]),
    [10, 30, 50, 70, 90],
  );
});
