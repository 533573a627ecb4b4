// What secure aggregation gives, and what it hides.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { randomFrom } from '../../engine/diagnostics/problems.mjs';
import { FULL } from '../../support/extent.mjs';
import { Attempt, attemptAt, contributionOf, HEADER, plainSum, SHAPE, STAGES } from './attempt.mjs';
import { secure } from './load.mjs';

test('with random dropouts at every stage, the sum is exact, and it fails only where too few are left', async () => {
  const seen = new Set();
  for (let seed = 1; seed <= (FULL ? 400 : 40); seed++) {
    const random = randomFrom(seed * 7919);
    const below = (count) => Math.floor(random() * count);
    const members = [...new Set(Array.from({ length: 3 + below(8) }, () => below(2 ** 32)))];
    const shape = { update: below(3) * below(20), sums: below(4) };
    const minimum = 3 + below(2) * below(3);
    const silent = {};
    const left = {};
    let present = members.toSorted((a, b) => a - b);
    for (const stage of STAGES) {
      silent[stage] = present.filter(() => random() < 0.14);
      left[stage] = present = present.filter((member) => !silent[stage].includes(member));
    }
    const threshold = Math.max(3, Math.floor(left.keys.length / 2) + 1);
    const short = STAGES.find((stage) => left[stage].length < Math.max(threshold, stage === 'reveal' ? 0 : minimum));

    const attempt = new Attempt({ members, shape, minimum });
    const step = await attempt.run({ silent });
    if (short) {
      assert.match(
        step.failed,
        new RegExp(`only ${left[short].length} of \\d+ members sent "${short}"`),
        `seed ${seed}`,
      );
      seen.add('failure');
    } else {
      assert.deepEqual(step, { result: plainSum(left.masked, shape) }, `seed ${seed}`);
      for (const stage of STAGES) if (silent[stage].length > 0) seen.add(stage);
    }
    assert.equal(attempt.collector.stage, 'done');
    for (const { request, answer } of STAGES.flatMap((stage) => [...attempt.transcript[stage].values()])) {
      assert.ok(Math.max(request.length, answer.length) <= secure.maxSecureMessage(shape, members.length));
    }
  }
  assert.deepEqual(seen, new Set([...STAGES, 'failure']));
});

test('half of the members are not enough, and one more is', async () => {
  const members = [1, 2, 3, 4, 5, 6, 7, 8];
  for (const stage of ['shares', 'masked', 'reveal']) {
    assert.match((await new Attempt({ members }).run({ silent: { [stage]: [1, 2, 3, 4] } })).failed, /needs 5/);
    const { result } = await new Attempt({ members }).run({ silent: { [stage]: [1, 2, 3] } });
    assert.deepEqual(result, plainSum(stage === 'reveal' ? members : members.slice(3)));
  }
});

test('sums hold the squares of dates and of millionths together, and an update is within its resolution', async () => {
  const date = Date.UTC(2030, 0, 1);
  const update = Float32Array.of(1e-9, 0.1, -0.3333, 123.456, 3e-5);
  const contribute = () => ({ weight: 3, update, sums: Float64Array.of(1e9 * date ** 2, -(1.1e-6 ** 2)) });
  const { result } = await new Attempt({ members: [1, 2, 3, 4], contribute }).run();
  assert.deepEqual([...result.sums], [4e9 * date ** 2, -4 * 1.1e-6 ** 2]);
  update.forEach((value, i) => assert.ok(Math.abs(result.update[i] - 12 * value) <= 4 * 2 ** -25));
});

test('a value that could wrap, or nothing to add, is refused by its member, and the rest go on', async () => {
  const good = contributionOf(1);
  const cases = [
    [{ weight: 2 ** 20, update: Float32Array.of(0, 0, 2049, 0, 0) }, /value 2 of the update .* beyond 2\^31/],
    [{ update: Float32Array.of(0, NaN, 0, 0, 0) }, /value 1 of the update is not finite/],
    [{ sums: Float64Array.of(1, -1e65) }, /statistic 1 .* beyond 2\^215/],
    [{ sums: Float64Array.of(Infinity, 0) }, /statistic 0 is not finite/],
    [{ weight: -1 }, /needs a weight/],
    [{ weight: NaN }, /needs a weight/],
    [{ weight: 0 }, /nothing to add/],
    [{ update: undefined }, /expects 5 values and 2 sums, but got 0 and 2/],
  ];
  for (const [change, message] of cases) {
    const contribute = (member) => (member === 1 ? { ...good, ...change } : contributionOf(member));
    const attempt = await attemptAt('masked', { members: [1, 2, 3, 4], contribute });
    await assert.rejects(attempt.members.get(1).answer(attempt.request(1)), { code: 'invalidData', message });
    assert.deepEqual(await attempt.run({ silent: { masked: [1] } }), { result: plainSum([2, 3, 4], SHAPE) });
  }
});

function correlation(a, b) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const [x, y] = [a, b].map((values) => ((centre) => values.map((value) => value - centre))(mean(values)));
  const dot = (u, v) => u.reduce((sum, value, i) => sum + value * v[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

test('a masked input looks like noise, and so does the sum of them all before it is unmasked', async () => {
  const shape = { update: 20_000, sums: 0 };
  const members = [1, 2, 3];
  const [first, second] = [new Attempt({ members, shape }), new Attempt({ members, shape })];
  await Promise.all([first.run(), second.run()]);
  const wordsOf = (attempt, member) =>
    new BigInt64Array(attempt.transcript.masked.get(member).answer.slice(HEADER, HEADER + 8 * shape.update).buffer);
  const combined = (vectors, step) => vectors.reduce((total, words) => total.map((word, i) => step(word, words[i])));

  const update = [...contributionOf(1, shape).update];
  const views = [
    [wordsOf(first, 1), update],
    // With the same context and the same update, only fresh keys keep this from being 0.
    [combined([wordsOf(first, 1), wordsOf(second, 1)], (a, b) => a - b), update],
    [
      combined(
        members.map((member) => wordsOf(first, member)),
        (a, b) => a + b,
      ),
      [...plainSum(members, shape).update],
    ],
  ];
  // Seven standard deviations, which noise passes once in 10^11 tries.
  const bound = 7 / Math.sqrt(shape.update);
  for (const [words, plain] of views) {
    for (const bits of [32, 64]) {
      const values = Array.from(words, (word) => Number(BigInt.asIntN(bits, word)));
      assert.ok(Math.abs(correlation(values, plain)) < bound);
    }
    for (let bit = 0n; bit < 64n; bit++) {
      const ones = words.reduce((count, word) => count + Number((word >> bit) & 1n), 0);
      assert.ok(Math.abs((2 * ones) / shape.update - 1) < bound, `bit ${bit}`);
    }
  }
});
