// The table is found among titles, headers of several rows, other tables and notes, and no row of it is lost.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { tableSchema } from '../../../../dist/data.js';
import { cellsOf, contentsOf, read, warningsOf } from './files.mjs';

const lines = (count, write) => Array.from({ length: count }, (_, i) => `${write(i)}\n`).join('');
const pairs = (count) => lines(count, (i) => `${(i * 37) % 50}.5,${(i * 7) % 11}`);
const fours = lines(12, (i) => `${i % 5}.1,${(i * 3) % 5}.2,${i % 3}.3,${i % 4}.4`);
const before = (text, write) => text.replace(/^.+$/gm, (line) => write(line));
const namesOf = ({ columns }) => columns.map(({ name }) => name).join();

/** Each has 12 rows of data. */
const LAYOUTS = {
  "NumPy's comment": [`# a b c d\n${fours.replaceAll(',', ' ')}`, 'a,b,c,d'],
  "R's row names": [`"a" "b"\n${lines(12, (i) => `"Car ${i}x" ${i % 5}.5 ${i % 3}`)}`, 'column1,a,b'],
  'row numbers, and a first row with words among numbers': [
    `,bags,count\n1,1 and 2,34\n${lines(11, (i) => `${i + 2},${i % 5},${(i * 7) % 11}`)}`,
    'column1,bags,count',
  ],
  'row numbers, and a first row that lacks its lags': [
    `,a,b,c,d\n1,2.5,,,\n${lines(11, (i) => `${i + 2},${i % 5}.1,${i % 3}.2,${i % 4}.3,${i % 2}.4`)}`,
    'column1,a,b,c,d',
  ],
  "pandas' series with no name": [`,0\n${lines(12, (i) => `${i},${(i * 37) % 50}.5`)}`, 'column1,0'],
  "pandas' aggregates by two keys": [
    `,,sales,sales,n,n\n,,mean,sum,min,max\nshop,item,,,,\n${before(fours, (line) => `a,b,${line}`)}`,
    'shop,item,sales mean,sales sum,n min,n max',
  ],
  "pandas' pivot by years": [
    `,n,n,sales,sales\nyear,2021,2022,2021,2022\nitem,,,,\n${before(fours, (line) => `a,${line}`)}`,
    'item,n 2021,n 2022,sales 2021,sales 2022',
  ],
  'dates as names': [
    `item,2023-01-01,2023-02-01\n${before(pairs(12), (line) => `a,${line}`)}`,
    'item,2023-01-01,2023-02-01',
  ],
  "Qualtrics' rows above answers in words": [
    `Q1,Q2\nDo you run?,Do you swim?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n${lines(12, (i) => (i % 3 ? 'Yes,No' : 'No,Yes'))}`,
    'Q1,Q2',
  ],
  'ticked boxes between semicolons': [
    `age,score,boxes\n${before(pairs(12), (line) => `${line},car;bus`)}`,
    'age,score,boxes',
  ],
  'two levels with blank cells': [
    `kind,Sepal,,Petal,\n,length,width,length,width\n${before(fours, (line) => `a,${line}`)}`,
    'kind,Sepal length,Sepal width,Petal length,Petal width',
  ],
  'an upper level over some columns': [
    `Sepal,,Petal,,\nlength,width,length,width,kind\n${before(fours, (line) => `${line},a`)}`,
    'Sepal length,Sepal width,Petal length,Petal width,kind',
  ],
  'two levels from pandas': [
    `,a,a,b,b\n,x,y,x,y\nday,,,,\n${before(fours, (line) => `2024-01-31,${line}`)}`,
    'day,a x,a y,b x,b y',
  ],
  'years below their measures': [
    `Shop,Sales,,Cost,\n,2022,2023,2022,2023\n${before(fours, (line) => `a,${line}`)}`,
    'Shop,Sales 2022,Sales 2023,Cost 2022,Cost 2023',
  ],
  'one unit': [`kind,mass\n,kg\n${lines(12, (i) => `${'ab'[i % 2]},${(i * 7) % 11}`)}`, 'kind,mass'],
  'a slip in the first row': [`name,mass\nBo,absent\n${lines(11, (i) => `n${i},${(i * 7) % 11}`)}`, 'name,mass'],
  'a slip below a row that has only a name': [
    `name,mass\n${lines(12, (i) => `n${i},${{ 4: '', 5: 'absent' }[i] ?? (i * 7) % 11}`)}`,
    'name,mass',
  ],
  "a logger's four rows": [
    `TOA5,Roof,CR1000,1234,CPU:x,Hourly\nTIME,Air,RH\nTS,Deg C,%\n,Avg,Smp\n${before(pairs(12), (line) => `2024-01-31 10:00,${line}`)}`,
    'TIME,Air,RH',
  ],
  "Orange's rows over words": [`a\tb\ndiscrete\tdiscrete\n\tclass\n${lines(12, (i) => `x${i % 2}\ty${i % 3}`)}`, 'a,b'],
  'settings with no space below': [`Model,TBS1052\nFirmware,4.1\nLength,2500\nt,volts\n${pairs(12)}`, 't,volts'],
  'more settings than rows': [`${lines(25, (i) => `Setting ${i},${3 * i}`)}\nt,volts\n${pairs(12)}`, 't,volts'],
  'hundreds of comments': [`${lines(300, (i) => `# note ${i}`)}t,volts\n${pairs(12)}`, 't,volts'],
  'sentences above aligned columns': [
    `Oxford\nEstimated data is marked with a star after the value\n  tmax  rain\n  degC  mm\n${pairs(12).replaceAll(',', '   ')}`,
    'tmax,rain',
  ],
  "a bank's blocks above and below": [
    `Account:;DE123\nBalance:;1.234,50\n\nDate;Text;Amount\n${lines(12, (i) => `${13 + i}.01.2024;Shop;-${(i * 7) % 40},50`)}\nOpening balance;900,00\nClosing balance;801,00\n`,
    'Date,Text,Amount',
  ],
  'a closing balance, and a note with commas': [
    `Date,Amount\n${lines(12, (i) => `2024-01-${13 + i},${(i * 7) % 40}`)}Closing balance,801\n\nPrinted by us, for you, today\n`,
    'Date,Amount',
  ],
  'pages that repeat the header': [lines(3, (page) => `Page ${page}\nt,volts\n${pairs(4)}`), 't,volts'],
  'a legend below words': [
    `a,b\n${lines(12, (i) => `x${i % 2},y${i % 3}`)}\nLegend\ncode,meaning,note\nx0,off,a\nx1,on,b\ny0,low,c\n`,
    'a,b',
  ],
  'a blank line after each row': [
    `name,mass\n\n${lines(12, (i) => `n${i},${i === 7 ? 'absent' : (i * 7) % 11}\n`)}`,
    'name,mass',
  ],
  'labels and sentences with no header': [
    lines(12, (i) => `${i % 3 ? 'ham' : 'spam'}\t"Best" thing of the day ${'abcdefghijkl'[i]}`),
    'column1,column2',
  ],
  'a name that is also a category': [
    `sex,smoker\n${lines(12, (i) => `${'mf'[i % 2]},${i % 3 ? 'smoker' : 'never'}`)}`,
    'sex,smoker',
  ],
};

for (const [name, [file, names]] of Object.entries(LAYOUTS)) {
  test(`finds the table with ${name}`, async () => {
    const table = await read(file);
    assert.deepEqual([namesOf(table), table.rows], [names, 12]);
  });
}

test('a section is chosen by its size, its name, its number, its header, or the columns of a model', async () => {
  const file = `Place\nlat,lon,height\n1,2,5\n\nBody\nmass,fat\n${pairs(6)}\nSleep\nhours,wakes\n${pairs(8)}`;
  const table = await read(file);
  assert.deepEqual(
    [namesOf(table), table.source.sheet, table.source.sheets],
    ['mass,fat', 'Body', ['Place', 'Body', 'Sleep']],
  );
  const schema = tableSchema(await read(`hours,wakes\n${pairs(3)}`));
  for (const options of [{ sheet: 'sleep' }, { sheet: 3 }, { header: 15 }, { schema }]) {
    const other = await read(file, options);
    assert.deepEqual([namesOf(other), other.rows], ['hours,wakes', 8]);
  }
  await assert.rejects(read(file, { sheet: 'Food' }), {
    code: 'invalidOption',
    message: /has "Place", "Body", "Sleep"/,
  });
});

test('a model that knows only one level of a header, or a first row as its names, still finds them', async () => {
  for (const [file, header] of [
    [`id,Pressure,,kind\n,sys,dia,\n${before(pairs(12), (line) => `7,${line},a`)}`, 2],
    [lines(30, (i) => `${'ab'[i % 2]},${'xyz'[i % 3]},${'pqrst'[i % 5]}`), 1],
  ]) {
    const first = await read(file, { header });
    assert.deepEqual(contentsOf(await read(file, { schema: tableSchema(first) })), contentsOf(first));
  }
});

test('with everyRow, each row between the header and the last keeps its place', async () => {
  const column = async (file, at = 0) => cellsOf((await read(file, { everyRow: true })).columns[at]);
  assert.deepEqual(await column('x\n\n2\n\n\n5\n\n'), [null, 2, null, null, 5]);
  assert.deepEqual(await column('Title\n\nx,y\n2,1\n,\n\n5,1\nx,y\n9,4\n,\n\nSource: a survey\n'), [
    2,
    null,
    5,
    null,
    9,
  ]);
  assert.deepEqual(await column('name,x,y\nAl,1,2\nBo,3,1\nJo Day,,\n'), ['Al', 'Bo', 'Jo Day']);
  const totals = 'year,x\n2001,130\n2002,275\n2004,412\n2007,96\nYhteensä,913\n';
  assert.deepEqual(
    [await column(totals), await column(totals, 1)],
    [
      [2001, 2002, 2004, 2007, null],
      [130, 275, 412, 96, 913],
    ],
  );
  assert.deepEqual(await column([{ x: 1 }, {}, { x: 3 }]), [1, null, 3]);
  const schema = tableSchema(await read('x,y\n1,2\n4,3\n'));
  for (const none of [[], 'x,y\n']) assert.equal((await read(none, { schema, everyRow: true })).rows, 0);
});

test('keys that differ in spelling are one column, unless a row has both', async () => {
  const table = await read([{ 'body mass': 1 }, { Body_Mass: 5 }, { 'BODY MASS': null }]);
  assert.deepEqual(contentsOf(table), [['body mass', 'number', [1, 5, null]]]);
  assert.equal(warningsOf(table)[0][0], 'joinedKeys');
  assert.equal(namesOf(await read([{ t: 1, T: null }, { T: 300 }])), 't,T');
});

test('a space inside the values of one column is no separator', async () => {
  assert.deepEqual(contentsOf(await read('len\n39.1 mm\n40.2 mm\n')), [['len', 'number', [39.1, 40.2]]]);
  assert.equal(namesOf(await read('first day\n2 Jan 2020\n5 Feb 2021\n')), 'first day');
  assert.equal(namesOf(await read('a b\n12 345\n7 8\n9 1\n')), 'a,b');
});
