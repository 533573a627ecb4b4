// Zips, Parquet, ARFF, workbooks from other programs, legacy encodings, and the formats that are refused by name.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { tableSchema } from '../../../../dist/data.js';
import { cellsOf, contentsOf, read, warningsOf, zip } from './files.mjs';

const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));
const cellsByName = ({ columns }) => Object.fromEntries(columns.map((column) => [column.name, cellsOf(column)]));

test('a zip joins its tables that have the same columns, and keeps the parts that their names give', async () => {
  const clutter = { 'README.txt': 'a, b', '__MACOSX/._train.csv': 'x', 'dataset-metadata.json': '{}' };
  const pair = await read(await zip({ 'd/test.csv': 'Y,x\nb,7\n', 'd/train.csv': 'x,y\n1,a\n5,b\n', ...clutter }));
  assert.deepEqual(cellsByName(pair), { x: [1, 5, 7], y: ['a', 'b', 'b'] });
  assert.deepEqual(pair.source.files, [
    { name: 'd/train.csv', rows: 2, part: 'train' },
    { name: 'd/test.csv', rows: 1, part: 'test' },
  ]);
  assert.deepEqual([...pair.sourceRows], [2, 3, 5]);

  const months = await zip({ 'm10.csv.gz': gzipSync('x\n9\n'), 'm2.csv': 'x\n1\n5\n7\n', 'places.csv': 'p,q\na,1\n' });
  const joined = await read(months);
  assert.deepEqual(cellsByName(joined), { x: [1, 5, 7, 9] });
  assert.deepEqual(
    warningsOf(joined).map(([code]) => code),
    ['joinedFiles', 'otherTables'],
  );
  assert.ok(joined.source.files.every(({ part }) => part === undefined));
  assert.deepEqual(cellsByName(await read(months, { sheet: 'places' })), { p: ['a'], q: [1] });
});

test('a test file with no target stays out, and a fault names its file', async () => {
  const table = await read(
    await zip({ 'test.csv': 'x\n1\n2\n3\n', 'train.csv': 'x,y\n1,a\n5,b\n', 'sample_submission.csv': 'y\na\n' }),
  );
  assert.deepEqual([table.rows, table.source.sheet], [2, 'train.csv']);
  assert.match(table.warnings[0].message, /not "test.csv"; the option sheet/);
  await assert.rejects(
    read(await zip({ 'a.csv': 'x\n1\n', 'b.csv': 'x,y\n"1\n' })),
    /b.csv in the zip: row 2 has a quote/,
  );
});

test('reads what pyarrow writes, with each compression', async () => {
  const moments = ['2024-01-31T10:20:30.000Z', null, '2024-02-01T00:00:00.000Z'];
  for (const codec of ['snappy', 'gzip', 'zstd', 'brotli', 'lz4']) {
    const table = await read(sample(`${codec}.parquet`));
    assert.deepEqual(cellsByName(table), {
      count: [3, null, 2 ** 40],
      mass: [1.1, 2.5, null],
      price: [1.1, null, -20.35],
      day: ['2024-01-31T00:00:00.000Z', null, '1960-02-01T00:00:00.000Z'],
      local: moments,
      instant: moments,
      clock: ['1970-01-01T05:30:00.000Z', null, '1970-01-01T23:59:59.000Z'],
      kind: ['fern', null, '苔'],
      wet: ['true', 'false', null],
      'plot.x': [1.5, 2.5, null],
    });
    assert.deepEqual(
      table.columns.slice(4, 6).map(({ format }) => format.offset),
      [undefined, 0],
    );
  }
  assert.equal((await read(await zip({ 'a.parquet': sample('snappy.parquet') }))).source.format, 'parquet');
  await assert.rejects(read(sample('snappy.parquet').subarray(0, 900)), { code: 'invalidFile', message: /Parquet/ });
});

test('reads workbooks with empty and hidden sheets, merges, durations, percentages and unsaved results', async () => {
  const table = await read(sample('openpyxl.xlsx'));
  assert.deepEqual(cellsByName(table), {
    region: ['North', 'North', 'South', 'South'],
    start: [0, 1, 2, 3].map((minute) => `1970-01-01T08:0${minute}:00.000Z`),
    took: [20, 23, 26, 29].map((hours) => 3600 * hours),
    share: [0, 0.25, 0.5, 0.75],
    twice: [null, null, null, null],
  });
  assert.deepEqual([table.columns[2].format.unit, table.columns[3].format.percent], ['s', 'divide']);
  const placeholders = await read(sample('xlsxwriter.xlsx'));
  assert.deepEqual(cellsByName(placeholders), { a: [1.5, 4], twice: [null, null] });
  assert.deepEqual(warningsOf(placeholders)[0], ['uncomputedFormula', 2]);
});

test('reads ARFF with quotes, comments, sparse rows and categories that are digits', async () => {
  const head =
    "% a note\n@RELATION r\n@ATTRIBUTE 'leaf size' REAL\n@attribute grade{2,5}\n@attribute note string\n@data\n";
  const table = await read(`${head}1.234, 5, 'it\\'s, wet' % why\n% a note\n?,2,"dry",{3}\n{2 dry}\n{0 7, 1 5, 2 ?}\n`);
  assert.deepEqual(contentsOf(table), [
    ['leaf size', 'number', [1.234, null, 0, 7]],
    ['grade', 'category', ['5', '2', '2', '5']],
    ['note', 'category', ["it's, wet", 'dry', 'dry', null]],
  ]);
  assert.deepEqual([...table.sourceRows], [7, 9, 10, 11]);
  await assert.rejects(read(`${head}1,2,a,b\n`), /row 7 does not fit the 3 attributes/);
});

test("pandas' durations in Parquet are seconds", async () => {
  assert.deepEqual(cellsByName(await read(sample('durations.parquet'))), { took: [90.5, null, -86_400] });
});

test('rows may follow the details of their page, in a pair', async () => {
  assert.deepEqual(cellsByName(await read('[{"page":1},[{"x":5},{"x":2}]]')), { x: [5, 2] });
});

test('a list of numbers among many members is a cell, and not a recording', async () => {
  const rows = [1, 2].map((n) => ({ a: n, b: 'x', c: 3, d: 4, vector: new Array(16).fill(n) }));
  assert.equal((await read(JSON.stringify(rows))).rows, 2);
  const steps = await read(
    JSON.stringify(rows.map(({ a, vector }) => ({ label: `g${a}`, steps: vector.map((x) => ({ x, y: -x })) }))),
  );
  assert.deepEqual([steps.rows, steps.columns.map(({ name }) => name)], [32, ['label', 'x', 'y', 'recording', 'step']]);
});

/** Text in a legacy encoding, from a table that TextDecoder gives. */
function encode(text, label) {
  const [decoder, codes] = [new TextDecoder(label), new Map()];
  for (let lead = 0xfe; lead >= 0x80; lead--) {
    codes.set(decoder.decode(Uint8Array.of(lead)), [lead]);
    for (let trail = 0x40; trail < 0xff && !/^(windows|ibm)/.test(label); trail++)
      codes.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
  }
  return Buffer.from([...text].flatMap((letter) => (letter < '\x80' ? [letter.charCodeAt(0)] : codes.get(letter))));
}

test('finds legacy encodings', async () => {
  for (const [label, text] of Object.entries({
    shift_jis: '都市,価格\n東京,1\n大阪,5\nマンション,3\n',
    big5: '城市,價格\n台北,1\n高雄,5\n公寓,3\n',
    'euc-kr': '도시,가격\n서울,1\n부산,5\n아파트,3\n',
    'windows-1250': 'město,výška\nPlzeň,1\nDěčín,5\nPřerov,3\n',
    'windows-1251': 'город,цена\nМосква,1\nКазань,5\nОмск,3\n',
    'windows-1252': 'año,t (°C)\nEspaña,1\nPerú,5\nMéxico,3\n',
  })) {
    assert.deepEqual(contentsOf(await read(encode(text, label))), contentsOf(await read(text)), label);
  }
});

test('a few accents or signs are Windows-1252', async () => {
  for (const word of ['£5 note', 't (°C)', 'µg/m³', 'Muñoz', 'København', 'très', 'naïve', 'informações']) {
    const { columns, warnings } = await read(encode(`${word},n\na,1\nb,5\n`, 'windows-1252'));
    assert.equal(columns[0].name, word);
    assert.match(warnings[0].message, /read as windows-1252; .* the option encoding/);
  }
});

test("a model's own names and labels settle the encoding of a later file", async () => {
  const file = encode('pet,n\n猫,1\n狗,5\n', 'gbk');
  for (const encoding of ['gbk', 'windows-1252']) {
    const first = await read(file, { encoding });
    assert.deepEqual(contentsOf(await read(file, { schema: tableSchema(first) })), contentsOf(first));
  }
});

test("finds the code page of a zip's names", async () => {
  for (const [label, names] of Object.entries({
    gbk: ['猫', '狗'],
    shift_jis: ['ねこ', 'いぬ'],
    ibm866: ['кошка', 'собака'],
  })) {
    const raw = names.map((name) => encode(name, label).toString('latin1'));
    const stand = raw.map((name, i) => 'QZ'[i].repeat(name.length));
    const archive = (
      await zip({ [`${stand[0]}.csv`]: 'x\n1\n', [`${stand[1]}.csv`]: 'x\n2\n' }, { useUnicodeFileNames: false })
    ).toString('latin1');
    const renamed = stand.reduce((text, name, i) => text.replaceAll(`${name}.csv`, `${raw[i]}.csv`), archive);
    const { source } = await read(Buffer.from(renamed, 'latin1'));
    assert.deepEqual(new Set(source.sheets), new Set(names.map((name) => `${name}.csv`)));
  }
});

test('a format that is not read is refused by its name, with what to save instead', async () => {
  const padded = (start) => Buffer.from(start.padEnd(64, '\0'), 'latin1');
  for (const [file, name] of [
    [padded('$FL2@(#) SPSS DATA FILE'), 'SPSS'],
    [padded('<stata_dta><header>'), 'Stata'],
    [padded('\x72\x02\x01\0'), 'Stata'],
    [padded(`${'\0'.repeat(12)}\xc2\xea\x81\x60`), 'SAS'],
    [gzipSync(padded('RDX3\nX\n')), 'RData'],
    [gzipSync(padded('X\n\0\0\0\x03')), 'RDS'],
    [padded('ARROW1'), 'Feather'],
    [padded('\x89HDF\r\n'), 'HDF5'],
    [padded('SQLite format 3'), 'SQLite'],
    [padded('\x80\x04\x95'), 'pickle'],
    [padded('MATLAB 5.0 MAT-file'), 'MATLAB'],
    [padded('Rar!\x1a\x07'), 'RAR'],
    [padded('7z\xbc\xaf\x27\x1c'), '7z'],
    ['%PDF-1.7\n', 'PDF'],
    ['OFXHEADER:100\nDATA:OFXSGML\n', 'OFX'],
    ['!Type:Bank\nD01/02/2023\nT-5.00\n^\n', 'QIF'],
    ['version https://git-lfs.github.com/spec/v1\nsize 123\n', 'Git LFS'],
    [padded('\x0e\x10\x43\x08\x10\0\0\0.FIT'), 'FIT'],
    ['\n<table><tr><td>1</td></tr></table>', 'HTML'],
    [Buffer.from('\ufeff<rows>\n<row a="1"/>\n</rows>', 'utf16le'), 'XML'],
    [await zip({ mimetype: 'x', 'content.xml': '<a/>' }), 'OpenDocument'],
    [await zip({ 'word/document.xml': '<a/>' }), 'Word'],
    [await zip({ 'Index/Document.iwa': 'x' }), 'Numbers'],
    [await zip({ 'readme.txt': 'x', 'survey.sav': padded('$FL2') }), 'SPSS'],
  ]) {
    await assert.rejects(read(file), {
      code: 'invalidFile',
      message: new RegExp(`the file is .*${name}.*; .*(CSV|zip)`),
    });
  }
  for (const name of ['<DATE>', 'PAR1', 'FEA1', '[mm]'])
    assert.equal((await read(`${name},b\n1,2\n`)).columns[0].name, name);
});
