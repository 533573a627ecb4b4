// A table under declared columns: its rules follow from the declaration, however the table was read.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { modelFor, predict, prepareTable, readTable } from '../../../dist/data.js';

const columns = [
  { name: 'Dose', type: 'number', range: [0, 8] },
  { name: 'share', type: 'number', range: [0, 1] },
  { name: 'ward', type: 'category', levels: ['1', '2'] },
  { name: 'y', type: 'category', levels: ['0', '1'] },
];

async function prepare(doseOf, count = 60) {
  const lines = Array.from({ length: count }, (_, i) => `${doseOf(i)},25%,${1 + (i % 2)},${i % 3}\n`);
  const table = await readTable(new Blob(['dose,share,ward,y\n', ...lines]), { types: { dose: 'category' } });
  return prepareTable(table, { target: 'y', columns });
}

test('columns of other types are converted, and lost cells and classes are told of', async () => {
  const { data, warnings, split, labels } = await prepare((i) => (i % 2 === 0 ? 6 : 'some'));
  const rows = Array.from(data.y.data, (_, row) => data.x.data.subarray(6 * row, 6 * row + 6).join());
  assert.deepEqual(new Set(rows), new Set(['1,0,-1,0,1,0', '0,1,-1,0,0,1']));
  assert.deepEqual([split, labels], ['hash', ['0', '1']]);
  const codes = warnings.map(({ code }) => code);
  assert.ok(codes.includes('convertedColumn') && codes.includes('unseenClass'), codes.join());
});

test('two tables under one declaration have the same preprocessing', async () => {
  const [one, other] = [await prepare((i) => i % 7), await prepare((i) => (i === 4 ? 1e6 : 2), 90)];
  assert.deepEqual(one.preprocessing, other.preprocessing);
  assert.equal(one.preprocessing.declared, true);
  assert.ok(other.warnings.some(({ code }) => code === 'outsideRange'));
  assert.ok(other.data.x.data.every((value) => Math.abs(value) <= 8));
});

const declared = (range, name = 'c') => [{ name, type: 'number', range }, columns[3]];
const fileOf = (cells, name = 'c') => new Blob([`${name},y\n`, ...cells.map((cell, i) => `${cell},${i % 2}\n`)]);
const inputsOf = ({ data }) =>
  new Set(Array.from(data.y.data, (_, row) => data.x.data.subarray(2 * row, 2 * row + 2).join()));

test('a declared model reads units, durations and percentages as it did in training', async () => {
  for (const write of [(value) => `${value} mm`, (value) => `0:00:${value}`, (value) => `${value}%`]) {
    const values = Array.from({ length: 40 }, (_, i) => 10 + i);
    const [written, bare] = [fileOf(values.map(write)), fileOf(values)];
    const options = { target: 'y', columns: declared([0, 100]) };
    const problem = await prepareTable(await readTable(written, { types: { c: 'number' } }), options);
    assert.deepEqual(
      problem.data,
      (await prepareTable(await readTable(bare, { types: { c: 'number' } }), options)).data,
    );
    const model = await modelFor(problem, undefined, { backend: 'wasm', threads: 1 });
    assert.deepEqual((await predict(model, written)).probabilities, (await predict(model, bare)).probabilities);
    await assert.rejects(predict(model, fileOf(['1 kg', '500 g', '2 kg'])), /a declared range has one unit/);
    await model.dispose();
  }
});

test('under a declaration, no row makes the dashes or the codes of others missing', async () => {
  const cells = Array.from({ length: 60 }, (_, i) => ['-', '(3)', '5', '-999', '4', '2'][i % 6]);
  const prepared = async (all) =>
    prepareTable(await readTable(fileOf(all)), { target: 'y', columns: declared([-1000, 1000]) });
  const alone = inputsOf(await prepared(cells));
  assert.equal(alone.size, 6);
  for (const more of ['0', '-600']) {
    const joined = inputsOf(await prepared([...cells, more]));
    assert.ok(
      [...alone].every((row) => joined.has(row)),
      more,
    );
  }
});

test('one odd cell changes no other row of a declared column', async () => {
  for (const [name, write, odd] of [
    ['length', (i) => `${10 + i}.5 mm`, '12%'],
    ['c', (i) => 20230101 + (i % 28), '1:02:03'],
    ['sleep', (i) => `7:${10 + i}`, '1:02:03'],
  ]) {
    const cells = Array.from({ length: 40 }, (_, i) => write(i));
    const options = { target: 'y', columns: declared([0, { length: 100, c: 3e7, sleep: 4e4 }[name]], name) };
    const inputs = async (all) => inputsOf(await prepareTable(await readTable(fileOf(all, name)), options));
    const joined = await inputs([...cells, odd]);
    assert.deepEqual(
      [...(await inputs(cells))].filter((row) => !joined.has(row)),
      [],
      odd,
    );
  }
});
