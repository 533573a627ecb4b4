// With its defaults alone, homegrad keeps up with scikit-learn's linear model and MLP, on the same folds.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';

import { crossValidate, readTable } from '../../dist/data.js';
import { root } from '../../tools/files.mjs';
import { penguins } from '../data/table/support.mjs';
import { pythonWith } from '../support/python.mjs';

const SEEDS = [0, 1, 2];
const python = await pythonWith('scikit-learn', 'sklearn', ['scikit-learn']);

function rival(request) {
  const options = { input: JSON.stringify(request), env: { ...process.env, OMP_NUM_THREADS: '1' } };
  return JSON.parse(execFileSync(python, [join(root, 'tests/verify/tables.py')], options));
}

for (const name of ['penguins', 'breast_cancer', 'wine', 'diabetes']) {
  test(`${name}: within 2 points, or 0.03 of R², of the better rival`, async (t) => {
    const [rows, target] = name === 'penguins' ? [penguins(), 'Species'] : [rival({ load: name }), 'target'];
    const table = await readTable(rows);
    const results = [];
    for (const seed of SEEDS) results.push(await crossValidate(table, { target, seed }));
    const runs = results.map(({ folds }) => folds.map((fold) => [...fold.rows]));
    const rivals = rival({ rows, target, regression: name === 'diabetes', runs });
    for (const [i, { metrics }] of results.entries()) {
      const { model, linear: own } = metrics.r2 ?? metrics.accuracy;
      const { linear, mlp } = rivals[i];
      const figures = Object.entries({ homegrad: model.value, 'its baseline': own.value, linear, mlp });
      const line = `seed ${SEEDS[i]}: ${figures.map(([who, value]) => `${who} ${value.toFixed(3)}`).join(', ')}`;
      t.diagnostic(line);
      assert.equal('r2' in metrics, name === 'diabetes');
      // The two linear models are one method, so this shows that the rival was set up soundly.
      assert.ok(Math.abs(own.value - linear) < 0.01, line);
      assert.ok(model.value >= Math.max(linear, mlp) - (metrics.r2 ? 0.03 : 0.02), line);
    }
  });
}
