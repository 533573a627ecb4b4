// Learns to balance a pole on a cart by deep Q-learning: one step of Adam on a batch of memories for each move.
//   node examples/dqn.mjs

import { createModel } from 'homegrad';

import { hasFallen, push, startState } from './data/cart-pole.mjs';
import { seededRandom } from './data/random.mjs';

/** @typedef {import('./data/cart-pole.mjs').State} State */

const [BATCH, DISCOUNT, LONGEST] = [64, 0.95, 500];
/** These bring the numbers of a state near -1..1. */
const SCALES = [2.4, 2, 0.2, 2];
const random = seededRandom();

/** The worth of pushing left, and of pushing right. @type {import('homegrad').ModelSpec} */
const spec = {
  input: [4],
  layers: [
    { type: 'dense', units: 64, activation: 'relu' },
    { type: 'dense', units: 64, activation: 'relu' },
    { type: 'dense', units: 2 },
  ],
  loss: 'huber',
};
// The targets come from a copy that lags behind, which keeps them steady.
const [agent, lagging] = [await createModel(spec, { seed: 1 }), await createModel(spec, { seed: 1 })];

/** @param {State[]} states */
const tensorOf = (states) => ({
  shape: [states.length, 4],
  data: Float32Array.from(states.flat(), (value, i) => value / SCALES[i % 4]),
});

/** @param {State} state */
async function bestAction(state) {
  const { data } = await agent.predict(tensorOf([state]));
  return data[1] > data[0] ? 1 : 0;
}

/** @type {{ state: State, action: number, next: State }[]} */
const memories = [];

/** Each move earns up to 1: the more, the nearer the cart is to the middle and the pole to upright. @param {State} state */
const rewardOf = ([position, , angle]) => 1 - Math.abs(position / SCALES[0]) / 2 - Math.abs(angle / SCALES[2]) / 2;

async function replay() {
  const batch = Array.from({ length: BATCH }, () => memories[Math.floor(random() * memories.length)]);
  const { data: later } = await lagging.predict(tensorOf(batch.map(({ next }) => next)));
  // Only the action that was taken has a target, so the other gets a weight of zero.
  const [y, sampleWeights] = [0, 1].map(() => ({ shape: [BATCH, 2], data: new Float32Array(2 * BATCH) }));
  batch.forEach(({ action, next }, i) => {
    const future = hasFallen(next) ? 0 : Math.max(later[2 * i], later[2 * i + 1]);
    y.data[2 * i + action] = rewardOf(next) + DISCOUNT * future;
    sampleWeights.data[2 * i + action] = 1;
  });
  const x = tensorOf(batch.map(({ state }) => state));
  await agent.learn({ x, y, sampleWeights }, { optimizer: { type: 'adam' }, learningRate: 0.002, batchSize: BATCH });
}

/**
 * The mean number of moves for which the pole stays up.
 *
 * @param {(state: State) => number | Promise<number>} choose
 * @param {number} episodes
 */
async function play(choose, episodes) {
  let total = 0;
  for (let episode = 0; episode < episodes; episode++) {
    let state = startState(random);
    for (let moves = 0; moves < LONGEST && !hasFallen(state); moves++, total++)
      state = push(state, await choose(state));
  }
  return total / episodes;
}

const anyAction = () => (random() < 0.5 ? 0 : 1);
let state = startState(random);
for (let move = 1; move <= 100_000; move++) {
  const explores = random() < Math.max(0.1, 1 - move / 1500);
  const action = explores ? anyAction() : await bestAction(state);
  const next = push(state, action);
  memories.push({ state, action, next });
  state = hasFallen(next) || move % LONGEST === 0 ? startState(random) : next;
  if (move >= BATCH) await replay();
  if (move % 50 === 0) await lagging.setWeights(await agent.getWeights());
  if (move % 500 > 0) continue;
  const lasts = await play(bestAction, 10);
  console.log(`after ${move} moves: ${lasts.toFixed(0)}`);
  if (lasts === LONGEST) break;
}

console.log(`moves balanced, of ${LONGEST}: ${(await play(bestAction, 20)).toFixed(0)}`);
console.log(`moves by chance: ${(await play(anyAction, 20)).toFixed(0)}`);
await Promise.all([agent.dispose(), lagging.dispose()]);
