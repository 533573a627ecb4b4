// Totals are found by their sums, whatever their label and place, and no ordinary row is taken for one.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { read } from './files.mjs';

let seed = 1;
const draw = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);

/** A shop's rows: its name, an item, units, an amount and a rating. */
const shop = (name, count) =>
  times(count, () => [name, ['fig', 'kiwi', 'lime'][draw(3)], draw(10), draw(90_000) / 100, 1 + draw(5)]);
/** The labels are in no list of words. */
const total = (first, second, rows) =>
  Object.assign([first, second, sum(rows, 2), sum(rows, 3).toFixed(2), (sum(rows, 4) / rows.length).toFixed(1)], {
    isTotal: true,
  });

const shops = [shop('North', 5), shop('South', 1), shop('East', 7), shop('West', 3)];
const all = shops.flat();
const below = (group) => [...group, total(group[0][0], 'Välisumma', group)];
const grand = total('Kaikkiaan', '', all);
const only = (columns, rows) =>
  rows.map((row) =>
    Object.assign(
      columns.map((at) => row[at]),
      { isTotal: row.isTotal },
    ),
  );
const many = shop('North', 6000);

const TABLES = {
  'at the bottom': [...all, grand],
  'at the top': [grand, ...all],
  'with no label': only([2, 3], [...all, grand]),
  'rounded to whole numbers': only(
    [0, 3],
    [...all, Object.assign([...grand], { isTotal: true, 3: Math.round(grand[3]) })],
  ),
  'below each group': shops.flatMap(below),
  'of small counts below each group': only([0, 1, 2], shops.flatMap(below)),
  'below each group, and a grand total below': [...shops.flatMap(below), grand],
  'below each group, and a grand total above': [grand, ...shops.flatMap(below)],
  'above each group, as in a pivot table': [
    ...shops.flatMap((group) => [total(group[0][0], '', group), ...group]),
    grand,
  ],
  'on three levels': [
    ...[shops.slice(0, 2), shops.slice(2)].flatMap((half) => [...half.flatMap(below), total('Alue', '', half.flat())]),
    grand,
  ],
  'sorted in among the rest': [...all.slice(0, 6), grand, ...all.slice(6)],
  'that is a mean': only(
    [0, 1, 3, 4],
    [...all, Object.assign(total('Keskiarvo', '', all), { 3: (sum(all, 3) / all.length).toFixed(2) })],
  ),
  'with rows added below it': [...all, grand, ...shop('Far', 4)],
  'and then a mean': [...all, grand, Object.assign(['Average', '', 4.5, 450, 3], { isTotal: true })],
  'of a long table': [...many, total('Kaikkiaan', '', many)],
};

const textOf = (rows, separator = ',') =>
  [rows[0].map((_, i) => `c${i}`), ...rows].map((row) => row.join(separator)).join('\n');
const realRowsOf = (rows) => rows.flatMap((row, i) => (row.isTotal ? [] : [i + 2]));

for (const [name, rows] of Object.entries(TABLES)) {
  test(`finds a total ${name}`, async () => {
    const { sourceRows, warnings } = await read(textOf(rows));
    assert.deepEqual([...sourceRows], realRowsOf(rows));
    assert.equal(warnings.find(({ code }) => code === 'footerRows').row, rows.findIndex((row) => row.isTotal) + 2);
  });
}

test('finds totals with decimal commas, and keeps them when told to', async () => {
  const rows = only([0, 1, 3], shops.flatMap(below));
  const file = textOf(rows, ';').replaceAll('.', ',');
  assert.deepEqual([...(await read(file)).sourceRows], realRowsOf(rows));
  assert.equal((await read(file, { keepFooter: true })).rows, rows.length);
});

test('takes no ordinary row for a total', async () => {
  const fibonacci = [1, 1];
  while (fibonacci.length < 30) fibonacci.push(fibonacci.at(-1) + fibonacci.at(-2));
  let running = 0;
  const tables = [
    [
      [1, 10],
      [2, 20],
      [3, 30],
    ],
    [
      ['a', 1],
      ['b', 2],
      ['c', 3],
      ['d', 6],
    ],
    [
      ['Shell', 210],
      ['BP', 180],
      ['Eni', 90],
      ['Total', 200],
    ],
    times(25, (i) => [`day ${i}`, 2 ** i]),
    fibonacci.map((value, i) => [`month ${i}`, value]),
    times(40, (i) => [`n${i}`, 0, i === 7 || i === 39 ? 250 : 0]),
    times(60, (i) => [`n${i}`, (running += i % 4 ? 0 : draw(500)), running * 2]),
    ...times(4, () =>
      times(400, (i) => times(64, () => (draw(2001) - 1000) / 100).map((x) => (i < 200 ? x : Math.round(x)))),
    ),
    ...times(120, (n) =>
      times(3 + (n % 20), (i) => [`n${i}`, ...times(1 + (n % 4), () => (n % 3 ? draw(4) : 100 * draw(3)))]),
    ),
  ];
  for (const rows of tables) {
    const records = rows.map((row) => ({ ...row }));
    assert.equal((await read(records)).rows, rows.length, JSON.stringify(rows));
  }
});

test('finds totals of durations and of amounts with units, and the margins of means in pivot tables', async () => {
  const rowsIn = async (text) => (await read(text)).rows;
  assert.equal(await rowsIn('job,took\na,1:10:07\nb,0:25:31\nc,2:02:44\nd,0:48:09\nKaikkiaan,4:26:31\n'), 4);
  assert.equal(await rowsIn('box,mass\na,12.51 kg\nb,3.07 kg\nc,8.94 kg\nd,6.33 kg\nKaikkiaan,30.85 kg\n'), 4);
  assert.equal(await rowsIn('item,sales\nfig,12.51\nkiwi,3.07\nlime,8.94\nAll,7.12\n'), 3);
  const means = 'N,fig,4.1\nN,kiwi,7.3\nN Total,,5.2\nS,fig,2.9\nS,kiwi,8.8\nS Total,,6.4\nGrand Total,,5.9\n';
  assert.equal(await rowsIn(`shop,item,mean\n${means}`), 4);
});
