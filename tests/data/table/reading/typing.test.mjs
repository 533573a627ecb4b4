// What cells mean, which type a column gets, and how a saved schema reads later rows.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { inspectTable, tableSchema } from '../../../../dist/data.js';
import { cellsOf, contentsOf, read, warningsOf } from './files.mjs';

const fileOf = (cells, name = 'x', separator = ',') =>
  `${name}${separator}k\n${cells.map((cell, i) => `"${cell}"${separator}${i % 2}\n`).join('')}`;
const valuesOf = async (cells, options) => cellsOf((await read(fileOf(cells), options)).columns[0]);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

test('numbers as people write them', async () => {
  const cases = {
    '1 234,5': 1234.5,
    "1'234.5": 1234.5,
    '12,34,567.5': 1234567.5,
    '1.234.567': 1234567,
    '−3': -3,
    '3-': -3,
    '+.5': 0.5,
    '1,5E3': 1500,
    '12.3 %': 0.123,
    '-€ 4,5': -4.5,
    '$(2.50)': -2.5,
    '10 kr': 10,
    'USD 7': 7,
    '－１２．５': -12.5,
    '$1,234': 1234,
    1.234: 1.234,
  };
  for (const [cell, value] of Object.entries(cases)) assert.deepEqual(await valuesOf([cell]), [value], cell);
  for (const cell of ['1,23,4', '1-2', '--3', '(3', 'x1', '1e', '1e999', '5 kg'])
    assert.deepEqual(await valuesOf([cell]), [cell]);
});

test('a double that a program wrote reads back exactly', async () => {
  const numbers = times(5000, (i) => Math.sin(i + 1) * 10 ** ((i % 50) - 25));
  assert.deepEqual(await valuesOf(numbers), numbers);
});

test('dates as people write them', async () => {
  const cases = {
    '2024-02-29T10:20:30.5+01:00': '2024-02-29T09:20:30.500Z',
    '2024/2/3 4:05': '2024-02-03T04:05:00.000Z',
    '12/31/1999 12:30 AM': '1999-12-31T00:30:00.000Z',
    '03-Jan-68': '1968-01-03T00:00:00.000Z',
    'Friday, March 1st, 2024': '2024-03-01T00:00:00.000Z',
    'Mon, 15 Jan 2024 10:00:00 GMT': '2024-01-15T10:00:00.000Z',
    '1900-03': '1900-03-01T00:00:00.000Z',
    '1:30 pm': '1970-01-01T13:30:00.000Z',
  };
  assert.deepEqual(await valuesOf(Object.keys(cases)), Object.values(cases));
  for (const cell of ['2023-02-29', '1.2.10', '13/13/2020', 'May']) assert.deepEqual(await valuesOf([cell]), [cell]);
  const numbers = await valuesOf([45292, 20240101, 1704067200, 1704067200000, 2024], { types: { x: 'date' } });
  assert.deepEqual(new Set(numbers), new Set(['2024-01-01T00:00:00.000Z']));
});

test('an ambiguous cell is named with the option that settles it', async () => {
  for (const [file, message, options, value] of [
    [fileOf([5, '1,234']), /row 3, column "x": "1,234".*option decimal/, { decimal: ',' }, 1.234],
    [fileOf([5, '1.234'], 'x', ';'), /row 3, column "x": "1.234".*option decimal/, { decimal: ',' }, 1234],
    [fileOf(['1,5', '1,234', '2.5']), /row 3.*option decimal/, { decimal: '.' }, 1234],
    [
      fileOf(['1/1/2024', '01/02/2024']),
      /row 3, column "x".*option dateOrder/,
      { dateOrder: 'mdy' },
      Date.UTC(2024, 0, 2),
    ],
    [fileOf([12, '15%']), /row 2, column "x": "12".*option percent/, { percent: 'ignore' }, 15],
  ]) {
    await assert.rejects(read(file), { code: 'invalidFile', message });
    assert.equal((await read(file, options)).columns[0].values[1], value);
  }
  assert.equal((await read('a;b\n1.234;0,5\n')).columns[0].values[0], 1234, 'another column settles it');
});

test('missing values, and words that only look like them', async () => {
  assert.deepEqual(await valuesOf([1, ' N/A ', 'null', '?', '-', 'None', 'unknown', '-999.0'], { missing: ['-999'] }), [
    1,
    ...times(7, () => null),
  ]);
  for (const cells of [
    ['mild', 'None'],
    ['+', '-'],
    ['EU', 'NA', 'AS', 'AF'],
  ])
    assert.deepEqual(await valuesOf(cells), cells);
  assert.deepEqual(await valuesOf(['yes', 'NA']), ['yes', null]);
  assert.deepEqual(await valuesOf(['yes', 'NA'], { notMissing: ['na'] }), ['yes', 'NA']);
  const slip = await read(fileOf([1.5, 2, '3o', 4]));
  assert.deepEqual([cellsOf(slip.columns[0]), warningsOf(slip)], [[1.5, 2, null, 4], [['strayCells', 4]]]);
});

test('categories merge across case and spacing, unless told not to', async () => {
  assert.deepEqual(
    await valuesOf(['NEW  YORK', 'New York', 'New York ']),
    times(3, () => 'New York'),
  );
  assert.deepEqual(await valuesOf(['yes.', 'ｙｅｓ', 'yes', 'U.S.', 'U.S']), ['yes', 'yes', 'yes', 'U.S.', 'U.S']);
  assert.deepEqual(await valuesOf(['AA', 'Aa', 'aa'], { matchCase: true }), ['AA', 'Aa', 'aa']);
  assert.deepEqual((await read(fileOf([10, '2.0', 2]), { types: { X: 'category' } })).columns[0].levels, ['2', '10']);
});

test('types columns, and warns of useless ones', async () => {
  for (const [name, make, type, warning] of [
    ['mass', (i) => 3000 + 7 * i, 'number'],
    ['time', (i) => i, 'number'],
    ['order date', (i) => 45000 + i, 'date'],
    ['n', (i) => i + 1, 'id', 'idColumn'],
    ['PatientId', (i) => 500 + 3 * i, 'id', 'idColumn'],
    ['acid', (i) => 500 + 3 * i, 'number'],
    ['code', (i) => `A-${i}`, 'id', 'idColumn'],
    ['shop_id', (i) => i % 4, 'category'],
    ['postcode', (i) => `0213${i % 4}`, 'category'],
    ['children', (i) => (i % 15 ? i % 3 : '3+'), 'category', 'mixedColumn'],
    ['remark', (i) => `seen ${i} times`, 'text'],
    ['site', () => 'roof', 'category', 'constantColumn'],
    ['spare', () => 'NA', 'number', 'emptyColumn'],
  ]) {
    const { columns, warnings } = await read(fileOf(times(30, make), name));
    assert.deepEqual([columns[0].type, warnings[0]?.code], [type, warning], name);
  }
});

test('a schema reads later rows under the types and conventions of the first', async () => {
  const first = await read('size;day;kind;share;y\n1,5;13/02/2024;Oak;5%;1\n2;01/03/2024;Elm;7%;0\n');
  const schema = JSON.parse(JSON.stringify(tableSchema(first, undefined, ['y'])));
  const later = await read('Kind ;extra;SHARE;day;size\noak;1,234;9%;01/02/2024;1.234\n7;;;;\n', { schema });
  assert.deepEqual(contentsOf(later), [
    ['size', 'number', [1234, null]],
    ['day', 'date', ['2024-02-01T00:00:00.000Z', null]],
    ['kind', 'category', ['Oak', '7']],
    ['share', 'number', [0.09, null]],
  ]);
  assert.deepEqual(later.columns[2].levels, ['Elm', 'Oak', '7']);
  const row = { size: 1.234, day: new Date(0), kind: null, share: 0.5 };
  assert.deepEqual((await read([row], { schema })).columns.flatMap(cellsOf), [
    1.234,
    '1970-01-01T00:00:00.000Z',
    null,
    0.5,
  ]);
  await assert.rejects(read([{ ...row, size: 'big' }], { schema }), {
    code: 'invalidData',
    message: /row 1, column "size": "big"/,
  });
  await assert.rejects(read([{ ...row, share: '12' }], { schema }), /no percent sign/);
  await assert.rejects(read([{ size: 1 }], { schema }), {
    code: 'invalidData',
    message: /needs the columns "day", "kind", "share"/,
  });
  await assert.rejects(read([row], { schema: { ...schema, version: 2 } }), { code: 'unsupportedVersion' });
});

test('describes the penguins', async () => {
  const file = readFileSync('node_modules/vega-datasets/data/penguins.json');
  const masses = JSON.parse(file).flatMap((row) => row['Body Mass (g)'] ?? []);
  const { rows, columns, preview } = inspectTable(structuredClone(await read(file)));
  const { type, missing, mean, max } = columns.find(({ name }) => name === 'Body Mass (g)');
  assert.deepEqual([rows, type, missing, max], [344, 'number', 2, 6300]);
  assert.equal(mean, masses.reduce((a, b) => a + b) / 342);
  assert.deepEqual(columns[0].top[0], { value: 'Adelie', count: 152 });
  assert.deepEqual(preview[0], Object.values(JSON.parse(file)[0]));
});
