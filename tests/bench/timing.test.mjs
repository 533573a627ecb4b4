// The benchmark's timing and checks, with scripted frameworks.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { timeRun } from '../../bench/timing.mjs';
import { describeRun, judge } from '../../bench/report.mjs';

const UNTIMED_ROUNDS = 5;
const LENGTH = { rounds: 3, roundMs: 100, checkSteps: 10 };

/** Reports the given times in its timed rounds, after a slow start. */
function scripted(name, times, lossAt = (round) => 2 / (round + 1)) {
  let round = -1;
  return { name, round: async () => ({ msPerStep: times[++round - UNTIMED_ROUNDS] ?? 50, loss: lossAt(round) }) };
}

/** Never finishes a round after the given number. */
function stuck(name, finishedRounds) {
  let round = 0;
  const runner = {
    name,
    round: () => (round++ < finishedRounds ? Promise.resolve({ msPerStep: 1, loss: 2 }) : new Promise(() => {})),
    stop: async () => void (runner.stopped = true),
  };
  return runner;
}

test('the ratio is between medians, against the faster peer and never the baseline', async () => {
  const runners = [
    scripted('homegrad', [1, 9, 0.5]),
    scripted('tfjs', [12, 3, 13]),
    scripted('jax', [6, 7, 40]),
    scripted('convnet', [2, 2, 2]),
  ];
  const run = judge('mlp', 'wasm', await timeRun(runners, LENGTH));
  assert.deepEqual([run.fasterPeer, run.ratio, run.met], ['jax', 7, false]);
  assert.match(describeRun(run), /7\.00x against jax-js; target 10x MISSED/);
});

test('the first rounds repeat the first batches, and the timed ones take turns in both orders', async () => {
  const calls = [];
  const logged = (name) => {
    const { round } = scripted(name, []);
    return { name, round: (steps, rewind) => (calls.push(rewind ? name.toUpperCase() : name), round(steps)) };
  };
  await timeRun([logged('a'), logged('b')], LENGTH);
  assert.equal(calls.join(''), 'AAABBB' + 'aabb' + 'abbaab');
});

test('a peer that cannot train is reported, and the others are still compared', async () => {
  const broken = (name) => ({
    name,
    round: () => Promise.reject(new Error('evaluate: Error: no such kernel\n  at f')),
  });
  const runners = [scripted('homegrad', [1, 1, 1]), broken('tfjs'), scripted('jax', [60, 60, 60])];
  const run = judge('cnn', 'wasm', await timeRun(runners, LENGTH));
  assert.deepEqual([run.fasterPeer, run.ratio, run.met], ['jax', 60, true]);
  assert.match(describeRun(run), /TensorFlow\.js cannot train it: no such kernel\n/);
  await assert.rejects(timeRun([broken('homegrad')], LENGTH), /no such kernel/);
});

test('a slow peer takes turns until its budget is spent', async () => {
  const askedUnder = async (budgetMs, own = {}) => {
    const asked = [];
    const slow = { name: 'jax', round: async (steps) => ({ msPerStep: 500, loss: 2 / asked.push(steps) }), ...own };
    const length = { rounds: 7, roundMs: 100, checkSteps: 2, budgetMs };
    const { timings } = await timeRun([scripted('homegrad', []), slow], length);
    assert.deepEqual([timings[0].rounds.length, timings[1].msPerStep], [7, 500]);
    return asked;
  };
  assert.deepEqual(await askedUnder(2000), [2, 2, 2, 1, 1]);
  assert.deepEqual(await askedUnder(10), [2, 2]);
  assert.deepEqual(await askedUnder(10, { budgetMs: 2000 }), [2, 2, 2, 1, 1]);
});

test('a peer that overruns is stopped, and bounds the ratio unless it may have been compiling', async () => {
  const against = async (peer) => {
    const run = await timeRun([scripted('homegrad', [0.5, 0.5, 0.5]), peer], { ...LENGTH, limitMs: 20 });
    assert.ok(peer.stopped);
    return judge('gru', 'wasm', run);
  };
  assert.match(describeRun(await against(stuck('tfjs', 1))), /over 4\.00x against TensorFlow\.js; target 2x met/);
  const unbounded = await against(stuck('tfjs', 0));
  assert.deepEqual([unbounded.ratio, unbounded.met], [undefined, false]);
  assert.match(describeRun(unbounded), /did not finish its first round in 0\.02 s/);
});

test('a framework that does other work voids the run', async () => {
  const against = (lossAt) => timeRun([scripted('homegrad', []), scripted('tfjs', [], lossAt)], LENGTH);
  for (const lossAt of [() => 2, () => NaN, (round) => 2.1 / (round + 1)]) {
    await assert.rejects(against(lossAt), /tfjs's losses .* differ/);
  }
  const blowsUp = (round) => (round > UNTIMED_ROUNDS ? NaN : 2 / (round + 1));
  await assert.rejects(against(blowsUp), /became NaN/);
  await assert.rejects(timeRun([scripted('homegrad', [], () => 2)], LENGTH), /homegrad's loss does not fall/);
});

test('a peer with other losses is set aside when another agrees with ours', async () => {
  const runners = [scripted('homegrad', [1, 1, 1]), scripted('tfjs', [2, 2, 2], () => 2), scripted('jax', [5, 5, 5])];
  const run = judge('gru', 'wasm', await timeRun(runners, LENGTH));
  assert.equal(run.ratio, 5);
  assert.match(describeRun(run), /TensorFlow\.js gives other losses: 2\.000, 2\.000, 2\.000/);
});
