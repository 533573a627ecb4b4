// Which century a year of two digits is in. The clock is set, since the answer depends on the present.

import assert from 'node:assert/strict';
import { mock, test } from 'node:test';

import { modelFor, predict, prepareTable, tableSchema } from '../../../../dist/data.js';
import { read } from './files.mjs';

mock.timers.enable({ apis: ['Date'], now: Date.UTC(2026, 5, 1) });

const span = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
const short = (year) => String(year).slice(2);
const fileOf = (name, years, write = (year) => `25/03/${short(year)}`) =>
  `${name},k\n${years.map((year, i) => `"${write(year)}",${i % 2}\n`).join('')}`;
const yearsOf = ({ columns }) => Array.from(columns[0].values, (time) => new Date(time).getUTCFullYear());

test('every form of a short year takes the century that fits', async () => {
  const years = span(1940, 1999);
  for (const form of ['25/03/#', '3/25/#', '25.03.#', '25-Mar-#', '25 March #', 'Mar 25, #', '25-03-# 10:30']) {
    const table = await read(fileOf('a', years, (year) => form.replace('#', short(year))));
    assert.deepEqual(yearsOf(table), years, form);
    assert.match(table.warnings[0].message, /column "a".*1940 to 1999.*firstYear/);
  }
});

test('dates have passed, unless they run on from the present or their header says otherwise', async () => {
  for (const [name, years] of [
    ['a', span(1940, 1968)],
    ['a', [1940, 1995, 2005]],
    ['a', span(1922, 2008)],
    ['a', span(1928, 2020)],
    ['a', span(2015, 2026)],
    ['a', span(2020, 2035)],
    ['a', span(2028, 2056)],
    ['born', span(1928, 1945)],
    ['Geburtsdatum', span(1915, 1950)],
    ['出生日期', span(1930, 1940)],
    ['dob', span(1990, 2027)],
    ['expiry', span(2040, 2068)],
    ['DueDate', span(2030, 2085)],
    ['due', span(1992, 1998)],
    ['到期日', span(2035, 2050)],
  ])
    assert.deepEqual(yearsOf(await read(fileOf(name, years))), years, `${name} from ${years[0]}`);
  const mixed = fileOf('a', span(1850, 1870), (year) => `25/03/${year % 2 ? short(year) : year}`);
  assert.deepEqual(yearsOf(await read(mixed)), span(1850, 1870));
  assert.deepEqual(yearsOf(await read(fileOf('a', [1840, 1939]), { firstYear: 1840 })), [1840, 1939]);
  assert.deepEqual((await read(fileOf('a', span(2001, 2020)))).warnings, []);
});

test('a later file is read in the century of the first, and an older schema as it was', async () => {
  for (const [name, first, later] of [
    ['a', span(2028, 2056), [2055, 2060, 2025]],
    ['a', span(1922, 1990), [1925, 2005]],
    ['born', span(1940, 1968), [1930, 2020]],
  ]) {
    const schema = tableSchema(await read(fileOf(name, first, (year) => `25/03/${year}`)));
    assert.deepEqual(yearsOf(await read(fileOf(name, later), { schema })), later);
  }
  const schema = { version: 1, columns: [{ name: 'born', type: 'date', format: {} }] };
  assert.deepEqual(yearsOf(await read(fileOf('born', [2068, 1969]), { schema })), [2068, 1969]);
});

test('a model gives its century to a table that was read without it', async () => {
  const model = await modelFor(await prepareTable(await read(fileOf('a', span(1910, 1970))), { target: 'k' }));
  const answer = async (input) => (await predict(model, input)).probabilities;
  const [right, wrong] = [await answer([{ a: '1920-03-25' }]), await answer([{ a: '2020-03-25' }])];
  assert.notDeepEqual(right, wrong);
  assert.deepEqual(await answer([{ a: '25/03/20' }]), right);
  assert.deepEqual(await answer(await read(fileOf('a', [1920]))), right);
  await model.dispose();
});
