// Metrics and baselines against scikit-learn, intervals against simulation, and what each split promises.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import * as data from '../../../dist/data.js';
import { normal, seeded } from '../table/support.mjs';

const { fitBaselines, predictBaselines, scoreClasses, scoreValues, splitFolds, splitRows, writeCsv } = data;
const expected = JSON.parse(readFileSync(new URL('expected.json', import.meta.url)));
const near = (a, b, tolerance, what) => assert.ok(Math.abs(a - b) <= tolerance, `${what}: ${a} against ${b}`);
const ints = (length, value) => Int32Array.from({ length }, (_, i) => value(i));

for (const { classes, y, linear, model, figures, f1 } of expected.cases) {
  test(`the metrics and the linear baseline are scikit-learn's: ${classes ?? 'no'} classes`, async () => {
    const x = { shape: [y.length, 3], data: Float32Array.from(expected.x) };
    const targets = (classes ? Int32Array : Float32Array).from(y);
    const baselines = await fitBaselines({ x, y: { shape: [y.length], data: targets } }, { classes });
    const answers = { model: Float64Array.from(model), ...(await predictBaselines(baselines, x)) };
    linear.forEach((value, i) => near(answers.linear[i], value, 2e-3, `linear answer ${i}`));

    const score = classes
      ? await scoreClasses(targets, [...'abc'.slice(0, classes)], answers)
      : await scoreValues(Float64Array.from(y), 1, answers);
    for (const [name, value] of Object.entries(figures)) near(score.metrics[name].model.value, value, 1e-9, name);
    f1?.forEach((value, i) => near(score.classes[i].f1, value, 1e-9, 'f1'));
    if (classes) assert.deepEqual(score.metrics.auc.trivial, { value: 0.5, low: 0.5, high: 0.5 });
    else near(score.metrics.r2.trivial.value, 0, 1e-6, 'trivial R²');
  });
}

// Regressions go on from their Gram matrix: with several outputs at once, and with one only after some passes.
for (const { classes, outputs, features } of [
  { outputs: 11, features: 30 },
  { outputs: 1, features: 90 },
  { classes: 2, outputs: 2, features: 30 },
  { classes: 4, outputs: 4, features: 30 },
]) {
  test(`the linear baseline finds its optimum on full and sparse columns: ${classes ?? 'no'} classes, ${outputs} outputs`, async () => {
    const [random, rows] = [seeded(3), 403];
    const examples = Array.from({ length: rows }, () => {
      const shared = normal(random);
      const kinds = [() => 1000 + normal(random), () => 3 * (random() < 0.1), () => shared + normal(random) / 4];
      return Float32Array.from({ length: features }, (_, j) => (j === 7 ? 0 : kinds[j % 3]()));
    });
    const values = examples.map((x) => Array.from({ length: outputs }, (_, k) => x[k + 1] - x[k + 4] + normal(random)));
    const labels = values.map((row) => row.indexOf(Math.max(...row)));
    const x = { shape: [rows, features], data: Float32Array.from(examples.flatMap((row) => [...row])) };
    const y = { shape: classes ? [rows] : [rows, outputs], data: Float32Array.from(classes ? labels : values.flat()) };
    const baselines = await fitBaselines({ x, y }, { classes });
    const { linear } = await predictBaselines(baselines, x);

    const meanOf = (list) => list.reduce((a, b) => a + b) / rows;
    for (let k = 0; k < outputs; k++) {
      const errors = values.map((row, i) => linear[i * outputs + k] - (classes ? labels[i] === k : row[k]));
      near(meanOf(errors), 0, 1e-3, `the slope of bias ${k}`);
      for (let j = 0; j < features; j++) {
        const mean = meanOf(examples.map((row) => row[j]));
        const deviation = Math.sqrt(meanOf(examples.map((row) => (row[j] - mean) ** 2))) || 1;
        const penalty = ((classes === 2 ? 2 : 1) * baselines.linear.weights[k * features + j] * deviation) / rows;
        const slope = meanOf(examples.map((row, i) => (errors[i] * (row[j] - mean)) / deviation));
        near(slope + penalty, 0, 1e-3, `the slope of weight ${k}, ${j}`);
      }
    }
  });
}

test('about 95% of intervals hold the true figure, also where examples come in groups', async () => {
  const [random, trials, rows] = [seeded(1), 200, 300];
  // The score is the label plus standard noise, and the value is twice as spread as its error.
  const truth = { accuracy: 0.69146, balancedAccuracy: 0.69146, auc: 0.76025, r2: 0.75, mae: 0.79788, rmse: 1 };
  const held = Object.fromEntries(Object.keys(truth).map((name) => [name, 0]));
  for (let trial = 0; trial < trials; trial++) {
    const size = trial % 2 ? 5 : 1;
    const groups = ints(rows, (i) => Math.floor(i / size));
    const draws = Array.from({ length: rows }, () => [Number(random() < 0.5), normal(random), 2 * normal(random)]);
    const each = Array.from(groups, (group) => draws[group]);
    const chances = each.map(([label, noise]) => 1 / (1 + Math.exp(0.5 - label - noise)));
    const labels = Int32Array.from(each, ([label]) => label);
    const a = await scoreClasses(labels, ['no', 'yes'], {
      model: Float64Array.from(chances.flatMap((p) => [1 - p, p])),
      trivial: Float64Array.of(0.5, 0.5),
      groups,
    });
    const values = Float64Array.from(each, ([, , value]) => value);
    const model = values.map((value, i) => value + each[i][1]);
    const b = await scoreValues(values, 1, { model, trivial: Float64Array.of(0), groups });
    for (const [name, value] of Object.entries(truth)) {
      const { low, high } = { ...a.metrics, ...b.metrics }[name].model;
      held[name] += Number(low <= value && value <= high);
    }
  }
  for (const [name, count] of Object.entries(held)) near(count / trials, 0.95, 0.04, name);
});

test('a perfect score on few examples is unsure, and calibration and mistakes are reported', async () => {
  const trivial = Float64Array.of(0.5, 0.5);
  const model = Float64Array.of(0.75, 0.25, 0.75, 0.25, 0.35, 0.65, 0.05, 0.95);
  const perfect = await scoreClasses(Int32Array.of(0, 0, 1, 1), ['a', 'b'], { model, trivial });
  near(perfect.metrics.accuracy.model.low, 0.5101, 1e-3, "Wilson's bound for 4 of 4");
  const score = await scoreClasses(Int32Array.of(0, 1, 1, 0), ['a', 'b'], { model, trivial });
  assert.deepEqual([...score.mistakes], [3, 1]);
  assert.deepEqual(score.calibration.bins[0], { predicted: 0.25, observed: 0.5, examples: 2 });
  near(score.calibration.error, (0.5 + 0.35 + 0.95) / 4, 1e-9, 'calibration');
  const single = await scoreClasses(new Int32Array(4), ['a', 'b'], { model, trivial });
  assert.ok(Number.isNaN(single.metrics.auc.model.value));
});

test('splits are stratified, keep groups whole, and hold out the future', async () => {
  const rows = 301;
  const classes = ints(rows, (i) => (i === 300 ? 2 : Number(i % 10 === 0)));
  const shares = { validation: 0.1, test: 0.2 };
  const split = await splitRows({ rows, classes }, shares);
  const counts = (part) => [0, 1, 2].map((label) => part.filter((row) => classes[row] === label).length);
  assert.deepEqual([counts(split.validation), counts(split.test), counts(split.train)[2]], [[27, 3, 0], [54, 6, 0], 1]);
  assert.equal(new Set([...split.train, ...split.validation, ...split.test]).size, rows);
  assert.deepEqual(await splitRows({ rows, classes }, shares), split);
  assert.notDeepEqual(await splitRows({ rows, classes, seed: 1 }, shares), split);

  const groups = ints(rows, (i) => Math.floor(Math.sqrt(3 * i)));
  const folds = await splitFolds({ rows, classes, groups }, 4);
  assert.equal(new Set(folds.flatMap((fold) => [...fold.test])).size, rows);
  for (const fold of folds) {
    const trained = new Set(Array.from(fold.train, (row) => groups[row]));
    assert.ok(fold.test.every((row) => !trained.has(groups[row])));
    near(fold.test.length, rows / 4, 10, 'rows of a fold');
    near(counts(fold.test)[1], 7.5, 2, 'rare rows of a fold');
  }

  const times = Float64Array.from({ length: rows }, (_, i) => (i * 7) % 43);
  for (const part of [await splitRows({ rows, times }, shares), ...(await splitFolds({ rows, times }, 3))]) {
    const [before, after] = [part.train, part.test].map((list) => Array.from(list, (row) => times[row]));
    assert.ok(after.length > 50 && Math.max(...before) < Math.min(...after));
  }
  await assert.rejects(splitFolds({ rows, groups: ints(rows, (i) => i % 3) }, 5), /cannot split 3 groups into 5/);
  await assert.rejects(splitRows({ rows, groups, times }, shares), { code: 'invalidOption' });
});

test('no cell of a written CSV can run as a formula', () => {
  const cells = ['=1+1', ' @A1', '+x', '-2+3', '\t=1', 'a;=1', '-2.5', -3, 'a "b", c', 'x-y', null, Number.NaN];
  const written = ["'=1+1", "' @A1", "'+x", "'-2+3", `"\t'=1"`, `"a;'=1"`, '-2.5', '-3', '"a ""b"", c"', 'x-y', '', ''];
  assert.equal(writeCsv(['=h'], [cells]), `'=h\n${written.join(',')}\n`);
});
