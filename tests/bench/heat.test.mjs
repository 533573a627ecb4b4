// The benchmark's refereeing, with scripted contestants.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { runHeat } from '../../bench/heat.mjs';
import { describeHeat, judge } from '../../bench/report.mjs';

const UNTIMED_ROUNDS = 5;
const LENGTH = { rounds: 3, roundMs: 100, checkSteps: 10 };

/** Reports the given times in its timed rounds, after a slow start. */
function scripted(name, times, lossAt = (round) => 2 / (round + 1)) {
  let round = -1;
  return { name, round: async () => ({ msPerStep: times[++round - UNTIMED_ROUNDS] ?? 50, loss: lossAt(round) }) };
}

test('the ratio is between medians, against the faster peer', async () => {
  const runners = [scripted('homegrad', [1, 9, 0.5]), scripted('tfjs', [12, 3, 13]), scripted('jax', [6, 7, 40])];
  const heat = judge('mlp', 'wasm', await runHeat(runners, LENGTH));
  assert.deepEqual([heat.fasterPeer, heat.ratio, heat.met], ['jax', 7, false]);
  assert.match(describeHeat(heat), /7\.00x the speed of jax-js; target [\d.]+x MISSED/);
});

test('a peer that cannot train is reported, and the others are still compared', async () => {
  const broken = (name) => ({
    name,
    round: () => Promise.reject(new Error('evaluate: Error: no such kernel\n  at f')),
  });
  const runners = [scripted('homegrad', [2, 2, 2]), broken('tfjs'), scripted('jax', [60, 60, 60])];
  const heat = judge('cnn', 'wasm', await runHeat(runners, LENGTH));
  assert.deepEqual([heat.fasterPeer, heat.ratio, heat.met], ['jax', 30, true]);
  assert.match(describeHeat(heat), /TensorFlow\.js cannot train it: no such kernel\n/);
  await assert.rejects(runHeat([broken('homegrad')], LENGTH), /no such kernel/);
});

test('a peer whose step outlasts a round takes few steps', async () => {
  const asked = [];
  const slow = { name: 'jax', round: async (steps) => ({ msPerStep: 5000, loss: 2 / asked.push(steps) }) };
  const { timings } = await runHeat([scripted('homegrad', []), slow], { rounds: 7, roundMs: 100, checkSteps: 2 });
  assert.deepEqual(asked, [2, 2, 2, 1, 1, 1]);
  assert.equal(timings[0].rounds.length, 7);
});

test('a contestant that does other work voids the heat', async () => {
  const against = (lossAt) => runHeat([scripted('homegrad', []), scripted('tfjs', [], lossAt)], LENGTH);
  await assert.rejects(
    against(() => 2),
    /tfjs's loss does not fall/,
  );
  await assert.rejects(
    against((round) => 2.1 / (round + 1)),
    /tfjs's losses .* differ/,
  );
  await assert.rejects(
    against((round) => (round > UNTIMED_ROUNDS ? NaN : 2 / (round + 1))),
    /became NaN/,
  );
});
