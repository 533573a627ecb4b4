// Money, units, durations and sentinels, in a table that is read for the first time.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { tableSchema } from '../../../../dist/data.js';
import { columnOf, readColumn, times, warningsOf } from './files.mjs';

const valuesOf = async (...given) => [...(await columnOf(...given)).values];

test('money as banks write it', async () => {
  const cases = {
    '514.91 CR': 514.91,
    '374.61 DR': -374.61,
    '1,204.50Dr.': -1204.5,
    'DR 12.00': -12,
    '₹ 1,23,456.00 Cr': 123456,
    '5.00 (Dr)': -5,
    '$+610.76': 610.76,
    '12.50+': 12.5,
    '($138.93)': -138.93,
    '(138.93) USD': -138.93,
    '41.60-': -41.6,
    '−41.60 CHF': -41.6,
    'Rs. 12,34,567.50': 1234567.5,
    '$5.25 USD': 5.25,
    '$ -': 0,
    '- €': 0,
    '12,- €': 12,
    '△300': -300,
    '￥１，２００．５': 1200.5,
    '12.5.': 12.5,
  };
  for (const [cell, value] of Object.entries(cases)) assert.deepEqual(await valuesOf([cell]), [value], cell);
  for (const cell of ['DR12', '-5 DR', '$5 EUR', '3+', '4.5+', '5)'])
    assert.equal((await columnOf([cell])).type, 'category', cell);
  assert.deepEqual(await valuesOf(['12.00', '30.50', '5.00 CR']), [12, 30.5, -5], 'a card marks only its credits');
  assert.deepEqual(await valuesOf(['1,200.00', '(30.50)', '-']), [1200, -30.5, 0]);
  assert.deepEqual(await valuesOf(['1,200.00', '30.50', '-']), [1200, 30.5, NaN]);
  assert.deepEqual(await valuesOf(['1.5', '-'], 'x', { notMissing: ['-'] }), [1.5, 0]);
});

test('numbers with one unit', async () => {
  for (const [write, unit] of [
    [(n) => `${n} mm`, 'mm'],
    [(n) => `${String(n).replace('.', ',')}°C`, '°C'],
    [(n) => `${n}m2`, 'm2'],
    [(n) => `${n} mg/dL`, 'mg/dL'],
    [(n) => `${n} sq ft`, 'sq ft'],
    [(n) => `${n} furlongs`, 'furlongs'],
    [(n) => `${n}公里`, '公里'],
    [(n) => `${n} ｋｇ`, 'kg'],
  ]) {
    const numbers = times(60, (i) => (i % 20) - 5.5);
    const { columns, warnings } = await readColumn(numbers.map(write));
    assert.deepEqual([[...columns[0].values], columns[0].format.unit, warnings], [numbers, unit, []], unit);
  }
  assert.deepEqual(await valuesOf([`5'11"`, `6'0"`, `5'4"`], 'height'), [71, 72, 64]);
  assert.deepEqual(await valuesOf(['7 lb 4 oz', '6 lb 15 oz']), [116, 111]);
  const fees = await valuesOf(times(30, (i) => (i % 2 ? `€${i}.5M` : `€${i}0K`)));
  assert.deepEqual(fees.slice(1, 3), [1_500_000, 20_000]);
});

test('doses, bands, seats and ranks stay categories', async () => {
  for (const make of [
    (i) => `${10 * (i % 3)} mg`,
    (i) => `${i % 20}-${1 + (i % 20)} years`,
    (i) => `${i % 5}${'ABCD'[i % 4]}`,
    (i) => `${1920 + 10 * (i % 9)}s`,
    (i) => ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th'][i % 7],
    (i) => ['2am', '10am', '6pm'][i % 3],
    (i) => ['50:50', '60:40', '70:30'][i % 3],
  ]) {
    const { columns, warnings } = await readColumn(times(200, make));
    assert.deepEqual([columns[0].type, warnings], ['category', []], make(1));
  }
});

test('mixed units are converted and said to be, or else stay words', async () => {
  const mixed = await readColumn(['1.1 kg', '500 g', '2 KG', '2.5 kg', '2 lb']);
  assert.deepEqual([...mixed.columns[0].values], [1.1, 0.5, 2, 2.5, 0.90718474]);
  assert.deepEqual(warningsOf(mixed), [['convertedUnits', 3]]);
  assert.deepEqual(await valuesOf(['20 °C', '212 °F', '-5 °C']), [20, 100, -5]);
  assert.deepEqual(await valuesOf(['1.1 kg', '500 g', '7', '2 kg'], 'mass (g)'), [1100, 500, 7, 2000]);

  const unclear = times(30, (i) => [`${i}.5 kg`, `${i}0 g`, `${i}`][i % 3]);
  const twoKinds = times(30, (i) => (i % 3 ? `${60 + i} min` : `${i} seasons`));
  for (const cells of [unclear, twoKinds]) {
    const { columns, warnings } = await readColumn(cells);
    assert.deepEqual([columns[0].values, warnings[0].code], [undefined, 'unitCells']);
  }
  await assert.rejects(readColumn(unclear, 'x', { types: { x: 'number' } }), /row 4, column "x": "2" has no unit/);
});

test('durations and paces are seconds', async () => {
  for (const [name, cells, seconds, unit = 's'] of [
    ['x', ['1:02:03', '45:10', '26:00:00.5'], [3723, 2710, 93600.5]],
    ['x', ['1h 23m', '45m', '2h', '1h30', '5m 30s'], [4980, 2700, 7200, 5400, 330]],
    ['x', ['1 hr 5 mins', '20 mins', '1小时30分'], [3900, 1200, 5400]],
    ['x', ['PT1H23M', 'P1DT0.5S', 'PT45S'], [4980, 86400.5, 45]],
    ['x', ['0 days 01:02:03', '1 day, 2:00:00'], [3723, 93600]],
    ['x', ['5:30 /km', '4:59 min/km'], [330, 299], 's/km'],
    ['x', [`5'30"`, `4'05''`], [330, 245]],
    ['x', ['3:45', '4:12', '2:58'], [225, 252, 178]],
    ['Time', ['2:08:03', '2:09:40', '2:15:11', '3:01:09'], [7683, 7780, 8111, 10869]],
    ['Duration', ['10:20', '12:00'], [620, 720]],
    ['Time asleep', ['7:30', '8:05'], [27000, 29100]],
  ]) {
    const { type, values, format } = await columnOf(cells, name);
    assert.deepEqual([type, [...values], format.unit], ['number', seconds, unit], cells[0]);
  }
  assert.deepEqual(warningsOf(await readColumn(['3:45', '4:12', '2:58'])), [['minutesAndSeconds', 'x']]);
  assert.deepEqual(await valuesOf(['10:20', '12:00'], 'x', { types: { x: 'number' } }), [620, 720]);
});

/** 200 values, of which every tenth is one of `codes`. */
const among = (make, ...codes) => times(200, (i) => (i % 10 === 3 ? codes[(i % 7) % codes.length] : make(i)));
const age = (i) => 18 + ((i * 7) % 70);

test('sentinels are missing, and named with their count', async () => {
  for (const [make, ...codes] of [
    [age, -1],
    [age, 999],
    [age, -9, -8],
    [age, -999, 9999],
    [(i) => 2 + ((i * 37) % 1400), -200],
    [(i) => ((i * 7) % 450) / 10 - 5, -200],
    [(i) => ((i * 7) % 450) / 10 - 20, -99.9],
    [(i) => 1 + (i % 5), 99],
    [(i) => 1000 + 13 * i, 99999],
    [(i) => i / 8, -32768],
    [(i) => 2700 + 18 * i, 9999],
    [(i) => (i * 7) % 360, 999],
  ]) {
    const { missing, format } = await columnOf(among(make, ...codes));
    assert.deepEqual([missing, format.sentinels], [20, codes]);
  }
  const { warnings } = await readColumn(among(age, -999), 'age');
  assert.match(warnings[0].message, /"age": -999 \(20 cells, from row 5\) is taken as missing.*notMissing/);
  assert.equal((await columnOf(among(age, -999), 'x', { notMissing: ['-999'] })).missing, 0);
});

test('real values that repeat are no sentinels', async () => {
  for (const [what, cells, name] of [
    ['zeros beside large values', among((i) => 5000 + i, 0)],
    ['a top code', among((i) => Math.round(41_000 / (1 + i / 4)), 99999)],
    ['an age of 99', among(age, 99)],
    ['full marks', among((i) => i % 20, 100)],
    ['a time limit', among((i) => i / 7, 3600)],
    ['-1 beside 0', among((i) => i % 9, -1)],
    ['two classes', times(200, (i) => (i % 2 ? 1 : -1))],
    ['a price', among((i) => 5 + (i % 60), 999), 'price'],
    ['the rent', among((i) => `$${20 + i}`, '-$900')],
    ['one large value', times(200, (i) => (i === 9 ? 999 : i % 50))],
    ['the end of a range', times(200, (i) => 10 * (i % 41) - 200)],
  ])
    assert.equal((await columnOf(cells, name)).missing, 0, what);
});

test("a ledger's letters are signs where the column has both of a pair, and in later rows", async () => {
  assert.deepEqual(await valuesOf(['1.204,50 S', '3,10 H', '7,00S']), [-1204.5, 3.1, -7]);
  assert.deepEqual(await valuesOf(['R$ 12,50 D', 'R$ 3,10 C']), [-12.5, 3.1]);
  const table = await readColumn(['12.50 Db', '3.10 Cr']);
  assert.deepEqual([...table.columns[0].values], [-12.5, 3.1]);
  assert.deepEqual(await valuesOf(['8.00 D'], 'x', { schema: tableSchema(table) }), [-8]);
  const dioptres = times(20, (i) => i + 0.25);
  assert.deepEqual(await valuesOf(dioptres.map((value) => `${value} D`)), dioptres);
});

test("Eurostat's colon is a missing number", async () => {
  assert.deepEqual(await valuesOf(['1.5', ':', '2.5', ':']), [1.5, NaN, 2.5, NaN]);
});

test('yen have thousands after a comma, and a loss after a triangle', async () => {
  assert.deepEqual(await valuesOf(['¥1,200', '¥980', '▲2,500']), [1200, 980, -2500]);
  assert.deepEqual(await valuesOf(['1,500円', '300円']), [1500, 300]);
});

test('a later number is a time of day only as a fraction of one', async () => {
  const schema = tableSchema(await readColumn(['9:30 AM', '5:10 PM']));
  assert.deepEqual(await valuesOf([0.5], 'x', { schema }), [43_200_000]);
  await assert.rejects(readColumn([25], 'x', { schema }), /"25" is not a date/);
});
