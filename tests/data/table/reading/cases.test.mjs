// Files whose cells were once misread, through the library and the command line.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inspectTable, predict, readTable } from '../../../../dist/data.js';
import { loadModel } from '../../../../dist/index.js';
import { caseFile, homegrad, json, predicted, scratch } from '../../../support/command-line.mjs';

const bytesOf = (name) => readFileSync(caseFile(name));

const INSPECTED = {
  'bank-dr-cr.csv': { Amount: { type: 'number', missing: 0, mean: -185.1277 } },
  'bank-plus-and-brackets.csv': { Amount: { type: 'number', mean: -18.3355 } },
  'accounting-dash.csv': { fee: { type: 'number', missing: 0, mean: 304.7837 } },
  'watch-activities.csv': { Time: { type: 'number', unit: 's', mean: 2968.6875 }, 'Avg Pace': { mean: 351.425 } },
  'forms-zone-name.csv': { Timestamp: { type: 'date', missing: 0, min: '2023-01-02T05:05:07.000Z' } },
  'dates-chinese.csv': { 日期: { type: 'date', min: '2023-01-02', max: '2023-03-02' } },
  'sentinel.csv': { age: { missing: 25, sentinels: [{ value: -999, count: 25 }] } },
  'sentinel-minus-200.csv': {
    CO: { missing: 25, mean: 3.0549, sentinels: [{ value: -200, count: 25 }] },
    Time: { type: 'date', min: '00:00', max: '23:00' },
  },
};

for (const [file, expected] of Object.entries(INSPECTED)) {
  test(`inspects ${file}`, async () => {
    for (const { columns } of [inspectTable(await readTable(bytesOf(file))), await json('inspect', caseFile(file))]) {
      for (const [name, { mean, ...facts }] of Object.entries(expected)) {
        const column = columns.find((own) => own.name === name);
        assert.deepEqual(column, { ...column, ...facts });
        if (mean !== undefined) assert.ok(Math.abs(column.mean - mean) < 1e-4, `${name}: ${column.mean}`);
      }
    }
  });
}

async function trained(file, target = 'y') {
  const path = join(scratch, `${file}.safetensors`);
  const report = await json('train', caseFile(file), '--target', target, '--out', path);
  return { path, report, model: await loadModel(readFileSync(path)) };
}

for (const [first, later, answer] of [
  ['dot.csv', 'new-comma.csv', 21.25],
  ['comma.csv', 'new-dot.csv', 21.25],
  ['plain.csv', 'new-percent.csv', 45],
]) {
  test(`a model of ${first} answers ${later}`, async () => {
    const { path, model } = await trained(first);
    const answers = [
      Number((await predicted(path, caseFile(later))).rows[0].prediction),
      (await predict(model, bytesOf(later))).predictions[0],
      (await predict(model, await readTable(bytesOf(later)))).predictions[0],
    ];
    for (const given of answers) assert.ok(Math.abs(given - answer) < 1, String(answers));
    await model.dispose();
  });
}

test('a model of percent.csv refuses 45 with no sign, by column and unit', async () => {
  const { path, model } = await trained('percent.csv');
  const message = /column "rate": "45" has no percent sign/;
  await assert.rejects(predict(model, bytesOf('new-45.json')), message);
  assert.match((await homegrad('predict', path, caseFile('new-45.json'))).stderr, message);
  await model.dispose();
});

test('a duration is a target of regression', async () => {
  const { report, model } = await trained('watch-activities.csv', 'Time');
  assert.equal(report.task, 'regression');
  await model.dispose();
});
