// Secure rounds that lose members or their coordinator: they go on, and give no two sums that could be subtracted.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readFromCoordinator, readToCoordinator, writeMessage } from './internals.mjs';
import { assertNear, eventually, openHall, points, taskWith, vectorOf } from './kit.mjs';

const STAGES = ['keys', 'shares', 'masked', 'reveal'];
const fit = { ...taskWith().fit, batchSize: 1000 };

/** Calls `onAnswer` with each secure answer's stage and the request that it is for. Gives the requests, as they come. */
function follow(hall, onAnswer = () => undefined) {
  const requests = new Map();
  const seats = new Map();
  hall.tap = ({ frame, up, channel }) => {
    const message = up ? readToCoordinator(frame) : readFromCoordinator(frame);
    if (message.type === 'join') seats.set(channel, { name: message.name });
    assert.notEqual(message.type, 'contribution');
    if (['statistics', 'train', 'score'].includes(message.type)) {
      requests.set(message.id, {
        ...message,
        ...(message.outline?.ballot && { type: 'vote' }),
        names: [...(requests.get(message.id)?.names ?? []), seats.get(channel).name].sort(),
      });
      seats.get(channel).answers = 0;
    }
    if (!up || message.type !== 'secure') return true;
    const seat = seats.get(channel);
    return onAnswer({ name: seat.name, stage: STAGES[seat.answers++], request: requests.get(message.id) });
  };
  return () => [...requests.values()];
}

/** Has a participant go in place of the answer that it is sending. */
function lose(participation) {
  queueMicrotask(() => participation.leave());
  return false;
}

async function joinAll(hall, names, dataFor = (i) => points(i, 400)) {
  const all = [];
  for (const [i, name] of [...names].entries()) all.push(await hall.join(dataFor(i), { name }));
  return all;
}

test('a member that is lost at any stage leaves the mean of those who gave their updates', async (t) => {
  const task = taskWith({ fit, data: { kind: 'tensors', test: 0 } });
  const plain = async (names) => {
    const hall = await openHall(t, task, { autoStart: names.length });
    await (
      await joinAll(hall, names)
    )[0].finished;
    return vectorOf(hall.coordinator);
  };
  const [three, four] = [await plain('abc'), await plain('abcd')];
  for (const lostAt of STAGES) {
    const hall = await openHall(t, { ...task, secure: true });
    follow(hall, ({ name, stage }) => (name === 'd' && stage === lostAt ? lose(all[3]) : true));
    const all = await joinAll(hall, 'abcd');
    hall.coordinator.start();
    await all[0].finished;
    assertNear(await vectorOf(all[0]), lostAt === 'reveal' ? four : three, 1e-5);
  }
});

test('an attempt that fails before its unmasking is simply made again', async (t) => {
  const hall = await openHall(t, taskWith({ secure: true }));
  const requests = follow(hall, ({ name, stage }) => (name === 'c' && stage === 'masked' ? lose(all[2]) : true));
  const all = await joinAll(hall, 'abc');
  hall.coordinator.start();
  await eventually(() => hall.states()[2] === 'left');
  await (
    await hall.join(points(9), { name: 'd' })
  ).finished;
  assert.deepEqual(
    requests().map(({ type, names, again, scores }) => [type, names.join(''), again, scores]),
    [
      ['train', 'abc', false, true],
      ['train', 'abd', false, true],
      ['score', 'abd', undefined, undefined],
    ],
  );
});

/** Kills the coordinator once everyone has sent the shares that unmask a sum of this type, and then loses member d. */
async function killAtUnmasking(t, task, type, dataFor) {
  const hall = await openHall(t, { ...task, secure: true }, { autoStart: 4 });
  let revealed = 0;
  const requests = follow(
    hall,
    ({ stage, request }) => !(stage === 'reveal' && request.type === type && revealed++ < 4),
  );
  const all = await joinAll(hall, 'abcd', dataFor);
  await eventually(() => revealed === 4);
  await hall.kill();
  await all[3].leave();
  await hall.restart();
  // It says that it has left, so that it is not waited for.
  (await hall.scripted('d', { identity: all[3].identity, ready: false })).send({ type: 'leave' });
  return { hall, all, requests };
}

test('a second sum from the same weights has no scores, and secret weights', async (t) => {
  const { hall, all, requests } = await killAtUnmasking(
    t,
    taskWith({ fit, rounds: 2, data: { kind: 'tensors' } }),
    'train',
  );
  await all[0].finished;
  assert.deepEqual(
    requests()
      .map(({ round, again, scores }) => [round, again, scores])
      .slice(0, 3),
    [
      [1, false, true],
      [1, true, false],
      [2, false, true],
    ],
  );
  const [blurred, exact] = hall.status().history.map(({ examples }) => examples);
  assert.ok(blurred < exact);
});

test('the final weights are not scored a second time', async (t) => {
  const { hall, all, requests } = await killAtUnmasking(t, taskWith(), 'score');
  await all[0].finished;
  assert.deepEqual(
    [requests().map(({ type }) => type), hall.status().history[0].score],
    [['train', 'score'], undefined],
  );
});

test('votes and statistics are summed again only over the very same members', async (t) => {
  const table = (i) =>
    new Blob([`x,y\n${Array.from({ length: 40 }, (_, row) => `${i + row / 7},${row / 3}`).join('\n')}`]);
  const task = { title: 'Slopes', data: { kind: 'table', target: 'y' }, rounds: 1 };
  for (const kind of ['vote', 'statistics']) {
    const { hall, all, requests } = await killAtUnmasking(t, task, kind, table);
    await eventually(() => /very same participants.*waiting/.test(hall.status().message));
    await hall.join(table(3), { name: 'd', identity: all[3].identity });
    await all[0].finished;
    const sums = requests().filter(({ type }) => type === kind);
    assert.deepEqual(
      sums.map(({ names }) => names.join('')),
      ['abcd', 'abcd'],
    );
  }
});

test('a sum in which fewer than three have a score is not unmasked', async (t) => {
  const hall = await openHall(t, taskWith({ secure: true, rounds: 2 }), { autoStart: 4 });
  const revealed = new Set();
  const requests = follow(hall, ({ name, stage, request }) => {
    if (stage === 'reveal') revealed.add(request.scores);
    return name === 'c' && stage === 'masked' ? lose(all[2]) : true;
  });
  // The last has too few rows to hold five out.
  const all = await joinAll(hall, 'abcd', (i) => points(i, i < 3 ? 400 : 9));
  await all[0].finished;
  assert.deepEqual(
    requests().map(({ round, scores }) => [round, scores]),
    [
      [1, true],
      [1, false],
      [2, false],
    ],
  );
  assert.deepEqual(
    [revealed, hall.status().history.map(({ score }) => score)],
    [new Set([false]), [undefined, undefined]],
  );
});

test('the same weights give at most three sums', async (t) => {
  // So low a rate leaves the weights as they are.
  const still = { ...fit, optimizer: { type: 'sgd', learningRate: 1e-30 } };
  const hall = await openHall(t, taskWith({ secure: true, rounds: 9, fit: still }), { autoStart: true });
  const requests = follow(hall);
  await (
    await joinAll(hall, 'abc')
  )[0].finished;
  assert.match(hall.status().message, /after 3 rounds, because training no longer changes the weights/);
  assert.deepEqual(
    requests().map(({ again }) => again),
    [false, true, true],
  );
});

/** Member a garbles each masked update that it sends. Gives the requests. */
function spoil(hall) {
  const requests = follow(hall, ({ name, stage, request }) => {
    isDue = name === 'a' && stage === 'masked' && request.type === 'train';
  });
  const { tap } = hall;
  let isDue = false;
  hall.tap = (passing) => {
    isDue = false;
    tap(passing);
    // The check word comes before the row count and any scores.
    if (isDue) passing.frame[passing.frame.length - 49] ^= 1;
  };
  return () => requests().map(({ names }) => names.join(''));
}

const UNSCORED = taskWith({ secure: true, data: { kind: 'tensors', test: 0 } });

test('after three spoiled sums the rounds wait for newcomers, through a restart, and take no fourth', async (t) => {
  const hall = await openHall(t, UNSCORED, { autoStart: true });
  const sums = spoil(hall);
  const all = await joinAll(hall, 'abc');
  await eventually(() => hall.status().waitingFor === 'newcomers');
  await hall.restart();
  await eventually(() => hall.status().waitingFor === 'newcomers');
  assert.match(hall.status().message, /were spoiled.*Others can join/);
  await joinAll(hall, 'def');
  await all[1].finished;
  assert.deepEqual([sums(), hall.status().round], [['abc', 'abc', 'abc', 'def'], 1]);
});

test('among six, one who spoils every sum holds up no round', async (t) => {
  const hall = await openHall(t, { ...UNSCORED, rounds: 2 }, { autoStart: 6 });
  const sums = spoil(hall);
  await (
    await joinAll(hall, 'abcdef')
  )[1].finished;
  assert.deepEqual(
    hall.status().history.map(({ participants }) => participants),
    [3, 3],
  );
  assert.ok(sums().filter((names) => names.includes('a')).length <= 6);
});

test('a score that stops being finite does not count towards the three in a sum', async (t) => {
  const hall = await openHall(t, taskWith({ secure: true, data: { kind: 'tensors', test: 0.9 } }), {
    driven: true,
    autoStart: true,
  });
  const revealed = new Set();
  follow(hall, ({ stage, request }) => void (stage === 'reveal' && revealed.add(request.scores)));
  // Large weights overflow the loss of one row, which the last site holds out.
  const sites = [1, 2, 3].map((seed) => points(seed, 200));
  sites[2].x.data[0] = 1e15;
  await joinAll(hall, 'abc', (i) => sites[i]);
  const weights = await hall.coordinator.currentWeights();
  weights['dense1.weight'].data.fill(1e5);
  const { score, participants } = await hall.coordinator.runRound({ weights, learningRate: 1e-6 });
  assert.deepEqual([revealed, score, participants], [new Set([false]), undefined, 3]);
});

test('a masked sum with more weight than its members may have is not used', async (t) => {
  const hall = await openHall(t, taskWith({ secure: true, maxExamples: 10 }), { autoStart: true });
  // Participants who are shown a higher limit claim all their rows.
  hall.tap = ({ frame, up, channel }) => {
    const { payload: _, ...header } = up ? {} : readFromCoordinator(frame);
    if (header.type !== 'task') return true;
    setImmediate(() => channel.onFrame(writeMessage({ ...header, task: { ...header.task, maxExamples: 1e6 } })));
    return false;
  };
  await joinAll(hall, 'abc');
  await eventually(() => hall.status().waitingFor === 'newcomers');
  assert.equal(hall.status().round, 0);
});
