// Dates and times of day, in the forms that one cell or only a whole column can settle.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspectTable, tableSchema } from '../../../../dist/data.js';
import { cellsOf, columnOf, readColumn, times } from './files.mjs';

const DAY = 86_400_000;
const iso = (time) => new Date(time).toISOString();
const days = (count, first = '2023-02-20') => times(count, (i) => Date.parse(first) + i * DAY);

test('dates in many languages and forms', async () => {
  const cases = {
    '2023-01-02': [
      ...['2023年1月2日', '２０２３年０１月０２日(月)', '令和5年1月2日', '2023년 1월 2일', '2023. 1. 2.', '02JAN2023'],
      ...['2. Januar 2023', 'Montag, 2. Januar 2023', '2 janv. 2023', '2 de enero de 2023', '2 gennaio 2023'],
      ...['2 января 2023 г.', '2 stycznia 2023', '2023-W01', '2023W01', '2023-W01-1', '2023-01-01 24:00'],
    ],
    '2023-08-01': ['2023M08', '2023年8月', '1er AOÛT 2023', 'agosto 2023'],
    '2023-04-01': ['2023Q2', '2023-Q2', '2023 Q2', 'Q2 2023', 'Q2-2023', '2Q23', "Q2'23", '2023年第2季度'],
    '2021-01-03': ['2020-W53-7'],
    '2023-01-02T15:04Z': [
      ...['2023年1月2日 15时04分', '2023. 1. 2. 오후 3:04:00', '2023/1/2 下午3:04', 'Jan 2, 2023 at 3:04 p.m.'],
      ...['02.01.2023 15.04.00', '2 janvier 2023 à 15h04', '20230102T150400Z', '02JAN2023:15:04:00'],
      ...['2023/01/02 10:04:00 AM EST', '2023-01-02 16:04 GMT+1', '2023-01-02 20:34 UTC+05:30', '2023-01-03 00:04 JST'],
      ...['Mon Jan  2 16:04:00 CET 2023', '02/Jan/2023:08:04:00 -0700', '2023-01-02T16:04+01:00[Europe/Paris]'],
    ],
  };
  for (const [time, cells] of Object.entries(cases)) {
    const { format, ...column } = await columnOf(cells, 'x', { firstYear: 1950, types: { x: 'date' } });
    for (const [i, read] of cellsOf(column).entries()) assert.equal(read, iso(time), cells[i]);
    assert.equal(format.strays, undefined);
  }
  for (const cell of ['2023Q5', '2023-W54', 'Q1-10', '2 jui 2023', '2023-01-02 10:00 XYZ', 'Dec01'])
    assert.equal((await columnOf([cell])).type, 'category', cell);
});

test('Jan-23 is a month where the column shows that 23 is a year', async () => {
  const [name, number] = [(time) => new Date(time).toUTCString().slice(8, 11), (text) => text.padStart(2, '0')];
  const months = times(30, (i) => Date.UTC(2021, i, 1));
  for (const write of [
    (time) => `${name(time)}-${iso(time).slice(2, 4)}`,
    (time) => `${iso(time).slice(2, 4)} ${name(time)}`,
  ])
    assert.deepEqual([...(await columnOf(months.map(write))).values], months);
  const withDays = days(60).map((time) => `${name(time)}-${iso(time).slice(8, 10)}`);
  for (const cells of [withDays, times(40, (i) => `SET-${number(String(i + 1))}`)])
    assert.notEqual((await columnOf(cells)).type, 'date', cells[0]);
});

test('digits are dates under a header of time, or where they run as a calendar does', async () => {
  const digits = (length) => (time) => iso(time).replace(/\D/g, '').slice(0, length);
  const months = times(30, (i) => Date.UTC(2021, i, 1));
  for (const [moments, write, notation] of [
    [months, digits(6), 'yyyymm'],
    [days(30), digits(8), 'yyyymmdd'],
    [days(30), digits(14), 'yyyymmddhhmmss'],
    [days(30), (time) => time / 1000, 's'],
    [days(30), (time) => time, 'ms'],
    [days(30), (time) => `${time}000`, 'us'],
    [days(30), (time) => `${time}000000`, 'ns'],
  ]) {
    for (const name of ['timestamp', 'v1']) {
      const { type, values, format } = await columnOf(moments.map(write), name);
      assert.deepEqual([type, [...values], format.notation], ['date', moments, notation], `${notation} under ${name}`);
    }
  }
  for (const [name, make] of [
    ['student_id', (i) => 20230101 + (i % 20) + 100 * Math.floor(i / 20)],
    ['v1', (i) => 20230101 + (i % 28)],
    ['v1', (i) => 20230000 + 37 * i],
    ['v1', (i) => 1_100_000_000 + 7_000_000 * i],
    ['revenue', (i) => 1_700_000_000 + 3600 * i],
    ['revenue per year', (i) => 900_000_000 + 9_876_543 * i],
  ])
    assert.notEqual((await columnOf(times(40, make), name)).type, 'date', `${make(1)} under ${name}`);
});

test('times of day are told from durations', async () => {
  for (const [name, cells, hours] of [
    ['x', ['05:00', '18:30', '24:00'], [5, 18.5, 24]],
    ['x', ['6 PM', '12:30 am'], [18, 0.5]],
    ['Time', ['18.00.00', '19.30.00', '00.00.00'], [18, 19.5, 0]],
    ['Time', ['00:00:00', '00:07:30', '00:15:00', '00:22:30'], [0, 0.125, 0.25, 0.375]],
    ['arrival', ['01:07:30', '03:22:30', '00:52:30'], [1.125, 3.375, 0.875]],
  ]) {
    const { type, values, format } = await columnOf(cells, name);
    assert.deepEqual([type, Array.from(values, (time) => time / 3_600_000), format.timeOfDay], ['date', hours, true]);
  }
  const { min, max } = inspectTable(await readColumn(['05:00', '18:30:15'])).columns[0];
  assert.deepEqual([min, max], ['05:00', '18:30:15']);
  assert.deepEqual(cellsOf(await columnOf(['18.01.23', '19.01.23'])), ['2023-01-18', '2023-01-19'].map(iso));
});

test("a column keeps its file's offset, and each change of it", async () => {
  assert.equal((await columnOf(['2024-03-01 10:00'])).format.offset, undefined);
  assert.equal((await columnOf(['2024-03-01T10:00Z'])).format.offset, 0);
  const table = await readColumn(['2024-03-11 00:00 EDT', '2024-03-09 00:00 EST', '2024-03-10 00:00 EST']);
  const { offset, offsets } = table.columns[0].format;
  assert.equal(offset, -240);
  assert.deepEqual(offsets, [
    [Date.parse('2024-03-09T05:00Z'), -300],
    [Date.parse('2024-03-11T04:00Z'), -240],
  ]);
  const schema = tableSchema(table);
  assert.equal(schema.columns[0].format.offsets, undefined);
  assert.deepEqual(cellsOf(await columnOf(['2024-03-12'], 'x', { schema })), [iso('2024-03-12T04:00Z')]);
});
