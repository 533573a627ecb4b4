// A table gives the same columns however it was saved, and a file that cannot be read says why.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { cellsOf, contentsOf, read, warningsOf, workbook, zip } from './files.mjs';

const CLEAN = 'town,price,day\nZürich,1234.5,2024-01-31\nCœuvres,,2024-02-01\nZürich,-7,2024-03-02\n';
const DAYS = ['2024-01-31', '2024-02-01', '2024-03-02'];
const EXPECTED = [
  ['town', 'category', ['Zürich', 'Cœuvres', 'Zürich']],
  ['price', 'number', [1234.5, null, -7]],
  ['day', 'date', DAYS.map((day) => `${day}T00:00:00.000Z`)],
];
const RECORDS = DAYS.map((day, i) => ({ town: EXPECTED[0][2][i], price: EXPECTED[1][2][i], day }));
const byColumn = (wrap) =>
  Object.fromEntries(['town', 'price', 'day'].map((name) => [name, wrap(RECORDS.map((row) => row[name]))]));

const SAVED = {
  'a clean file': CLEAN,
  'a Blob': new Blob([CLEAN]),
  'a byte order mark': `\ufeff${CLEAN}`,
  'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'UTF-16, big-endian and unmarked': Buffer.from(CLEAN, 'utf16le').swap16(),
  'Windows-1252': Buffer.from(CLEAN.replace('œ', '\x9c'), 'latin1'),
  'decomposed accents': CLEAN.normalize('NFD'),
  'mixed line ends': CLEAN.replace('\n', '\r\n').replace('31\n', '31\r').trimEnd(),
  tabs: CLEAN.replaceAll(',', '\t'),
  bars: CLEAN.replaceAll(',', '|'),
  'aligned spaces': CLEAN.replace(',,', ',NA,').replaceAll(',', '   '),
  "Excel's hint": `sep=^\n${CLEAN.replaceAll(',', '^')}`,
  'trailing separators': CLEAN.replaceAll('\n', ',,\n'),
  'spaces and quotes': CLEAN.replace(/[^,\n]+/g, ' "$&" '),
  'German habits': 'town;price;day\nZürich;1.234,50 €;31.01.2024\nCœuvres;k.A.;01.02.2024\nZÜRICH ;-7,00 €;2.3.2024\n',
  'American habits': 'town,price,day\nZürich,"$1,234.50",1/31/24\nCœuvres,#N/A,2/1/24\nZürich,($7.00),"Mar 2, 2024"\n',
  'titles and notes': `Prices,,\nSaved,2024-05-01,\n,,\n${CLEAN}\nTotal,1227.5,\nSource: a survey,,\n`,
  'a row of units': CLEAN.replace('\n', '\n,EUR,\n'),
  'padding with zeros': CLEAN.replaceAll('ich', 'ich\0'),
  'quotes around all': CLEAN.replace(/[^,\n]+/g, '"$&"'),
  gzip: gzipSync(CLEAN),
  zip: await zip({ 'prices.csv': CLEAN, '__MACOSX/._prices.csv': 'x' }),
  objects: RECORDS,
  JSON: JSON.stringify(RECORDS, null, 2),
  'JSON in an envelope': JSON.stringify({ count: 3, items: RECORDS }),
  'JSON by column': JSON.stringify(byColumn((values) => values)),
  'JSON from pandas': JSON.stringify(byColumn((values) => ({ ...values }))),
  'JSON arrays': JSON.stringify([Object.keys(RECORDS[0]), ...RECORDS.map(Object.values)]),
  'JSON Lines from Python': RECORDS.map((row) => JSON.stringify(row).replace('null', 'NaN')).join('\r\n\r\n'),
};

for (const [name, file] of Object.entries(SAVED)) {
  test(`reads ${name}`, async () => assert.deepEqual(contentsOf(await read(file)), EXPECTED));
}

test('every row that is left out is named', async () => {
  const table = await read('Report\n\na,b,c\n1,2,x\n\na,b,c\n3,5\n4,4,y,z\n5,9,y\nTotal,20,\n', { longRows: 'skip' });
  assert.deepEqual([...table.sourceRows], [4, 7, 9]);
  const expected = { titleRows: 1, emptyRows: 2, repeatedHeader: 6, shortRows: 7, longRows: 8, footerRows: 10 };
  assert.deepEqual(warningsOf(table), Object.entries(expected));
  assert.equal((await read('a,b\nx,1\nTotal,2\n', { keepFooter: true })).rows, 2);
});

test('finds the header, or its absence', async () => {
  const names = async (text, options) => (await read(text, options)).columns.map(({ name }) => name).join();
  assert.equal(await names('5.1,3.5,setosa\n4.9,3.0,setosa\n'), 'column1,column2,column3');
  assert.equal(await names('country,2019,2020\nPeru,4,9\nChad,3,1\n'), 'country,2019,2020');
  assert.equal(await names(',a,b\n0,4,9\n1,3,1\n'), 'column1,a,b');
  assert.equal(await names('a,b\n"1",4,9\n"2",3,1\n'), 'column1,a,b');
  assert.equal(await names('Device,probe\nSite,roof\n\nt,v\n1,5\n2,6\n'), 't,v');
  assert.equal(await names('# one, two\na,a\n1,5\n2,6\n'), 'a,a (2)');
  assert.equal(await names('a,b\nc,d\ne,f\n', { header: 2 }), 'c,d');
  assert.equal(await names('a,b\nc,d\n', { header: false }), 'column1,column2');
  assert.deepEqual(contentsOf(await read('x\n1,5\n2,25\n')), [['x', 'number', [1.5, 2.25]]]);
});

test('rows survive the ends of chunks, quoted or not, and a late byte that is not UTF-8', async () => {
  const notes = Array.from({ length: 60_000 }, (_, i) => (i > 30_000 && i % 3 ? `é "${i}",\nmore` : `note ${i}`));
  const text = `n,note\n${notes.map((note, i) => `${3 * i},${note.includes('"') ? `"${note.replaceAll('"', '""')}"` : note}\n`).join('')}`;
  for (const encoding of ['utf8', 'latin1']) {
    const table = await read(Buffer.from(text.replaceAll('\n', '\r\n'), encoding));
    assert.deepEqual(cellsOf(table.columns[1]), notes);
    assert.ok(table.columns[0].values.every((value, i) => value === 3 * i && table.sourceRows[i] === i + 2));
  }
});

test('reads a workbook: shared and rich strings, dates, gaps and sheets', async () => {
  const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const rows = (shift) => `<row r="1">${text('B1', 'Prices &amp; towns')}</row>
    <row r="3">${text('B3', 'town')}${text('C3', 'price')}${text('D3', 'day')}</row>
    <row r="4"><c r="B4" t="s"><v>0</v></c><c s="3"><f>1+1</f><v>1234.5</v></c><c s="1"><v>${45322 - shift}</v></c></row>
    <row r="5">${text('B5', 'C_x0153_uvres')}<c r="C5" t="e"><v>#DIV/0!</v></c><c r="D5" s="2"><v>${45323 - shift}</v></c></row>
    <row r="6"><c r="B6" t="s"><v>0</v></c><c r="C6"><v>-7</v></c>${text('D6', '2 March 2024')}</row>`;
  const strings = ['<r><t>Zü</t></r><r><t>rich</t></r><rPh><t>no</t></rPh>'];
  const notes = `<row>${text('A1', 'note')}</row><row><c t="b"><v>1</v></c></row>`;
  const file = await workbook({ Notes: notes, Data: rows(0) }, { strings });
  const table = await read(file);
  assert.deepEqual(contentsOf(table), EXPECTED);
  assert.deepEqual([...table.sourceRows], [4, 5, 6]);
  assert.match(table.warnings.at(-1).message, /"Data" and not "Notes"/);
  assert.deepEqual(contentsOf(await read(file, { sheet: 'notes' })), [['note', 'category', ['TRUE']]]);
  await assert.rejects(read(file, { sheet: 3 }), /has "Notes", "Data"/);
  assert.deepEqual(
    contentsOf(await read(await workbook({ Data: rows(1462) }, { strings, properties: 'date1904="1"' }))),
    EXPECTED,
  );
});

test('a damaged or foreign file is refused with its cause', async () => {
  const archive = await zip({ 'a.csv': CLEAN });
  const flipped = Buffer.from(archive);
  flipped[archive.indexOf('PK\x01\x02') - 30] ^= 1;
  for (const [file, message] of [
    ['', /empty/],
    ['a,b\n', /no rows below its header/],
    ['a,b\n1,2\n3,4,5\n6,7\n', /row 3 has 3 cells.*longRows/],
    ['a,b\n1,2\n3,"x\n4,y\n', /row 3 has a quote/],
    ['a,b\n1,"x\n2,"y"\n3,z\n', /row 2 has a quote/],
    ['{"a":1}\n{"a":\n', /line 2 is not valid JSON/],
    ['[{"a":1},3]', /row 2 must be an object/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old .xls/],
    [Buffer.from('89504e470d0a1a0a0000000d', 'hex'), /a PNG image/],
    [gzipSync(CLEAN).subarray(0, 40), /gzip data is truncated/],
    [archive.subarray(0, 60), /truncated or damaged/],
    [flipped, /truncated or damaged/],
  ]) {
    await assert.rejects(read(file), { code: 'invalidFile', message });
  }
  await assert.rejects(read(CLEAN, { seperator: ';' }), {
    code: 'invalidOption',
    message: /unknown option "seperator"/,
  });
  await assert.rejects(read(CLEAN, { types: { prize: 'id' } }), { code: 'invalidOption', message: /"prize".*"price"/ });
});

test('input past a limit is refused unread, and a zip cannot inflate past its stated size', async () => {
  const huge = Object.defineProperty(new Blob([CLEAN]), 'size', { value: 2 ** 30 + 1 });
  await assert.rejects(read(huge), { code: 'tooLarge', message: /1 GiB/ });
  await assert.rejects(read('a,'.repeat(20_001)), { code: 'tooLarge', message: /20000 columns/ });
  const stating = async (size) => {
    const archive = await zip({ 'a.csv': `a\n${'1\n'.repeat(100_000)}` });
    archive.writeUInt32LE(size, archive.indexOf('PK\x01\x02') + 24);
    return archive;
  };
  await assert.rejects(read(await stating(2 ** 31)), {
    code: 'tooLarge',
    message: /inflates past the limit of 1024 MiB/,
  });
  await assert.rejects(read(await stating(100)), { code: 'invalidFile', message: /damaged/ });
});

test('reports progress, and stops at an abort', async () => {
  const seen = [];
  await read(CLEAN, { onProgress: (progress) => seen.push(progress) });
  assert.deepEqual(seen.at(-1), { stage: 'typing', done: 3, total: 3 });
  const controller = new AbortController();
  await assert.rejects(read(CLEAN, { signal: controller.signal, onProgress: () => controller.abort() }), {
    code: 'aborted',
  });
});
