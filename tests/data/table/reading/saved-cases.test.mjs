// Tables as people save them give their right values, through the library and the command line.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inspectTable } from '../../../../dist/data.js';
import { caseFile, homegrad, json, predicted, scratch } from '../../../support/command-line.mjs';
import { cellsOf, read } from './files.mjs';

/** For each file: its rows, its columns with a mean or the counts of their categories, and a warning that it must give. */
const CASES = {
  'total-zh.csv': [
    300,
    { 地区: { 北京: 152, 上海: 148 }, 广告: 89499 / 300, 销售额: 268514 / 300 },
    /row 302: .*totals/,
  ],
  'bool.xlsx': [8, { a: 3.5, b: { FALSE: 4, TRUE: 4 } }],
  'err.xlsx': [18, { a: 8.5, e: 153 / 11 }],
  'merged.xlsx': [30, { id: 'id', 'Blood pressure sys': 134.5, 'Blood pressure dia': 94.5, outcome: { a: 15, b: 15 } }],
  'workbook-at-root.xlsx': [20, { height: 19.5, kind: 'category' }],
  'table-in-zip.zip': [40, { height: 14.5, kind: 'category' }],
  'survey-three-headers.csv': [
    60,
    { StartDate: 'date', 'Duration (in seconds)': 'number', Q1: 'number', Q2: 3.1333, Q3: { No: 34, Yes: 26 } },
    /rows 2, 3: skipped/,
  ],
  'orange-header.tab': [60, { length: 4.4383, width: 'number', soil: 'category', kind: { fern: 30, moss: 30 } }],
  'weather-location-block.csv': [
    100,
    { time: 'date', 'temperature_2m (°C)': 20.053, 'rain (mm)': 'number' },
    /rows 1 to 2/,
  ],
  'tracker-two-sections.csv': [
    30,
    { Date: 'date', Weight: 71.45, BMI: 22, Fat: 18 },
    /"Body" and not "Activities".*sheet/,
  ],
  'no-header-words.csv': [
    60,
    { column1: 'category', column2: 'category', column3: 'category', column4: { yes: 36, no: 24 } },
  ],
  'table-gbk.csv': [40, { 城市: 'category', 面积: 'number', 价格: 'number', 类型: { 公寓: 22, 住宅: 18 } }, /gb18030/],
  'seeds.arff': [60, { length: 4.5267, width: 'number', soil: { 'fine sand': 35, clay: 25 }, kind: 'category' }],
  'gesture-recordings.json': [
    480,
    {
      ID: 'id',
      name: { wave: 160, still: 160, clap: 160 },
      icon: 'category',
      x: 'number',
      y: 'number',
      z: 'number',
      recording: 'id',
      step: 19.5,
    },
    /12 recordings of x, y, z/,
  ],
};

for (const [name, [rows, columns, warning]] of Object.entries(CASES)) {
  test(name, async () => {
    for (const summary of [
      inspectTable(await read(readFileSync(caseFile(name)))),
      await json('inspect', caseFile(name)),
    ]) {
      assert.deepEqual([summary.rows, summary.columns.map((column) => column.name)], [rows, Object.keys(columns)]);
      for (const { name: column, type, mean, top } of summary.columns) {
        const expected = columns[column];
        if (typeof expected === 'string') assert.equal(type, expected, column);
        else if (typeof expected === 'number') assert.ok(Math.abs(mean - expected) < 1e-4, `${column}: ${mean}`);
        else assert.deepEqual(Object.fromEntries(top.map(({ value, count }) => [value, count])), expected);
      }
      if (warning) assert.match(summary.warnings.map(({ message }) => message).join('\n'), warning);
    }
  });
}

test('health-export.xml is refused as XML', async () => {
  const message = /the file is XML; save the table as CSV/;
  await assert.rejects(read(readFileSync(caseFile('health-export.xml'))), { code: 'invalidFile', message });
  const { code, stderr } = await homegrad('inspect', caseFile('health-export.xml'));
  assert.notEqual(code, 0);
  assert.match(stderr, message);
});

test('each step of a recording is a row, in order', async () => {
  const file = readFileSync(caseFile('gesture-recordings.json'));
  const column = Object.fromEntries((await read(file)).columns.map((each) => [each.name, cellsOf(each)]));
  const recordings = JSON.parse(file).flatMap((gesture) => gesture.recordings);
  assert.deepEqual(
    column.z,
    recordings.flatMap(({ data }) => data.z),
  );
  assert.deepEqual(
    column.recording,
    recordings.flatMap((_, i) => new Array(40).fill(`recording ${i + 1}`)),
  );
});

test('the totals row of total-zh.csv is not learnt, and still gets its answer', async () => {
  const report = await json('train', caseFile('total-zh.csv'), '--target', '销售额', '--out', 'sales.safetensors');
  assert.ok(report.metrics.r2.model.value > 0.99, `R² is ${report.metrics.r2.model.value}`);
  assert.equal((await predicted('sales.safetensors', caseFile('total-zh.csv'))).rows.length, 301);
});

test('a model of a file with no header answers each row of another, with or without its target', async () => {
  await json(
    'train',
    caseFile('no-header-words.csv'),
    '--target',
    'column1',
    '--epochs',
    1,
    '--out',
    'words.safetensors',
  );
  const answers = async (text) => {
    writeFileSync(join(scratch, 'later.csv'), text);
    return (await predicted('words.safetensors', 'later.csv')).rows;
  };
  const whole = await answers('red,mid,flat,yes\nblue,low,round,no\n');
  assert.equal(whole.length, 2);
  assert.deepEqual(await answers('mid,flat,yes\nlow,round,no\n'), whole);
});
