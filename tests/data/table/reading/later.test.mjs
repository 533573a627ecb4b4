// A later file is read by its own conventions, into the units of training.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { modelFor, predict, prepareTable, tableSchema } from '../../../../dist/data.js';
import { loadModel } from '../../../../dist/index.js';
import { cellsOf, read, readColumn, times, warningsOf } from './files.mjs';

const schemaOf = async (cells, name) => tableSchema(await readColumn(cells, name), [name]);
const under = async (schema, file, options) => cellsOf((await read(file, { schema, ...options })).columns[0]);

test('a cell that could have decimals or thousands is settled by all that is known', async () => {
  const [points, commas] = [await schemaOf(['1.5', '9.25'], 'x'), await schemaOf(['1,5', '9,25'], 'x')];
  const [large, wide] = [await schemaOf([15000, 80000], 'x'), await schemaOf([1, 80000], 'x')];
  for (const [schema, file, value] of [
    [points, 'x;k\n2,125;1\n', 2.125],
    [commas, 'x,k\n2.125,1\n', 2.125],
    [points, [{ x: '2,125' }], 2.125],
    [commas, [{ x: '2.125' }], 2.125],
    [large, [{ x: '20,548' }], 20548],
    [large, 'x;k\n20.548;1\n', 20548],
    [wide, 'x\tunused\n20,548\t0,5\n', 20.548],
  ])
    assert.deepEqual(await under(schema, file), [value], JSON.stringify(file));
  await assert.rejects(under(wide, [{ x: '20,548' }]), /column "x": "20,548" could have decimals or thousands/);
});

test('percent signs come and go', async () => {
  const [hundreds, fractions] = [await schemaOf([20, 80], 'x'), await schemaOf([0, 0.9], 'x')];
  const signed = await schemaOf(['20%', '80%'], 'x');
  assert.deepEqual(await under(hundreds, [{ x: '45%' }]), [45]);
  assert.deepEqual(await under(fractions, [{ x: '45%' }]), [0.45]);
  await assert.rejects(under(fractions, [{ x: '0.5%' }]), /column "x": "0.5%" is in percent/);
  await assert.rejects(under(signed, [{ x: 45 }]), /column "x": "45" has no percent sign/);
  assert.deepEqual(await under(signed, [{ x: 45 }], { percent: 'ignore' }), [0.45]);
  assert.deepEqual(await under(signed, [{ 'x (%)': 45 }]), [0.45]);
});

test('units in cells and in headers are converted, or refused by name', async () => {
  const [header, suffix] = [await schemaOf([3700, 4200], 'mass (g)'), await schemaOf([3700, 4200], 'mass_g')];
  const [cells, none] = [await schemaOf(['3700 g', '4200 g'], 'mass'), await schemaOf([3700, 4200], 'mass')];
  for (const schema of [header, suffix, cells]) {
    for (const row of [{ 'mass (kg)': 4.1 }, { Mass_kg: 4.1 }, { mass: '4.1 kg' }, { 'mass [g]': 4100 }])
      assert.deepEqual(await under(schema, [row]), [4100], JSON.stringify(row));
    await assert.rejects(under(schema, [{ 'mass (cm)': 4 }]), /"mass \(cm\)" is in cm, and the model has .* in g/);
    await assert.rejects(under(schema, [{ mass: '4 cm' }]), /column "mass": "4 cm" is in cm, .* in g/);
  }
  assert.deepEqual(await under(header, [{ 'mass (g)': 4000 }, { 'mass (kg)': 4.125 }]), [4000, 4125]);
  assert.deepEqual(warningsOf(await read([{ 'mass (kg)': 4 }], { schema: header })), [['convertedUnits', 'mass (g)']]);
  await assert.rejects(under(header, [{ mass: 4 }]), /column "mass" names no unit/);
  await assert.rejects(under(none, [{ mass: '4 kg' }]), /column "mass": "4 kg" is in kg, .* with no unit/);

  const [dollars, paces] = [await schemaOf(['$5', '$7'], 'x'), await schemaOf(['5:30 /km', '4:50 /km'], 'x')];
  assert.deepEqual(await under(dollars, [{ x: '6 USD' }, { x: 8 }]), [6, 8]);
  await assert.rejects(under(dollars, [{ x: '6 €' }]), /column "x": "6 €" is in €, .* in \$/);
  const [plain, perMile] = await under(paces, [{ x: '5:00' }, { x: '8:00 /mi' }]);
  assert.deepEqual([plain, Math.round(perMile)], [300, Math.round(480 / 1.609344)]);
});

test("a model's sentinels are missing in one row and in any unit, and no others are", async () => {
  const ages = times(60, (i) => (i % 10 ? 20 + i : -999));
  const schema = await schemaOf(ages, 'age (years)');
  for (const row of [{ 'age (years)': -999 }, { 'age (years)': '-999,0' }, { 'age (months)': -999 }])
    assert.deepEqual(await under(schema, [row]), [null]);
  assert.deepEqual(await under(schema, [{ 'age (years)': -999 }], { notMissing: ['-999'] }), [-999]);
  const stored = { version: 1, columns: [{ name: 'x', type: 'number', format: {} }] };
  assert.deepEqual(cellsOf((await readColumn(ages, 'x', { schema: stored })).columns[0]), ages);
});

test('a table that was read without the schema gets the answers that its file gets', async () => {
  const write = (rows) => rows.map((cells) => `${cells.join(',')}\n`).join('');
  const pad = (number) => String(number).padStart(2, '0');
  const rowAt = (i) => [
    i % 10 ? 20 + i : -999,
    `${10 * (1 + (i % 8))} mg`,
    20230101 + (i % 28),
    `${4 + (i % 3)}:${pad(i)}`,
  ];
  const names = ['age', 'dose', 'date', 'pace'];
  const first = write([
    [...names, 'mass (g)', 'rate', 'share', 'y'],
    ...times(60, (i) => [...rowAt(i), 3000 + 20 * i, 20 + i, `${i}%`, 1000 + i + ((i * 7) % 23)]),
  ]);
  const later = write([
    [...names, 'Mass (kg)', 'rate', 'share (%)'],
    ...times(30, (i) => [...rowAt(i), (3000 + 30 * i) / 1000, `${25 + i}%`, i]),
  ]);
  // The second is how the first release read these columns.
  const asWords = { notMissing: ['-999'], types: { dose: 'category', date: 'number', pace: 'date' } };
  for (const options of [{}, asWords]) {
    const model = await modelFor(await prepareTable(await read(first, options), { target: 'y' }));
    const answers = async (input) => [...(await predict(model, input)).predictions];
    const right = await answers(
      Buffer.from(
        write([first.split('\n')[0].split(',').slice(0, -1)]) +
          write(times(30, (i) => [...rowAt(i), 3000 + 30 * i, 25 + i, `${i}%`])),
      ),
    );
    assert.equal(new Set(right).size, 30);
    assert.deepEqual(await answers(Buffer.from(later)), right);
    assert.deepEqual(await answers(await read(later)), right);
    await model.dispose();
  }
});

test('a model of the first release reads later rows by the range that it learned', async () => {
  const model = await loadModel(readFileSync(new URL('../samples/values-v1.safetensors', import.meta.url)));
  const answer = async (area, noise) =>
    (await predict(model, { area, town: 'Ås', sold: '2021-04-01', noise })).predictions[0];
  assert.equal(await answer('80,125', '45%'), await answer(80.125, 45));
  assert.notEqual(await answer(80.125, -999), await answer(80.125, null));
  await model.dispose();
});
