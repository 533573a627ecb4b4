// One run: the frameworks train one workload on one back end, taking turns so that the machine's noise falls on all.

/** Every framework starts with a few rounds on the same batches from the same weights, which also warms it up. */
const CHECK_ROUNDS = 3;
/** How far a framework's loss may be from the first framework's, as a fraction of the fall in the latter. */
const LOSS_TOLERANCE = 0.05;

/**
 * @typedef {object} Runner
 * @property {string} name
 * @property {(steps: number, rewind?: boolean) => Promise<{ msPerStep: number, loss: number }>} round
 *   Trains on the next batches, or with `rewind` on the first.
 * @property {() => Promise<void>} [stop] Ends a round that has overrun, so that it takes no time from the others.
 * @property {boolean} [unchecked] Its work is not the workload's, so its losses are not compared.
 * @property {number} [budgetMs] In place of the run's.
 *
 * @typedef {object} Length
 * @property {number} rounds
 * @property {number} roundMs About how long a round lasts.
 * @property {number} checkSteps The steps in each of the first rounds.
 * @property {number} [budgetMs] A peer takes no more turns once its timed steps have lasted this long.
 * @property {number} [limitMs] A peer is stopped when one round lasts this long.
 *
 * @typedef {{ name: string, msPerStep: number, rounds: number[], firstLosses: number[] }} Timing
 * @typedef {{ name: string, reason: string, atLeastMs?: number }} Withdrawal `atLeastMs` bounds its step from below.
 * @typedef {{ timings: Timing[], withdrawn: Withdrawal[] }} Run
 * @typedef {{ runner: Runner, timing: Timing, steps: number, spentMs: number }} Lane
 */

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** An error's own words, without the stack or the layers that passed it on. @param {unknown} error */
export const reasonOf = (error) =>
  String(error instanceof Error ? error.message : error)
    .split('\n')[0]
    .replace(/^.*?Error: /, '');

class Overrun extends Error {}

/** @param {Runner} runner @param {number} steps @param {number} limitMs */
async function checkRound(runner, steps, limitMs) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {Promise<never>} */
  const overrun = new Promise((_, reject) => {
    if (Number.isFinite(limitMs)) timer = setTimeout(() => reject(new Overrun()), limitMs);
  });
  return Promise.race([runner.round(steps, true), overrun]).finally(() => clearTimeout(timer));
}

/**
 * The first rounds. A peer that throws or overruns in them is withdrawn.
 * @param {Runner} runner @param {Length} length @param {boolean} isPeer @returns {Promise<Lane | Withdrawal>}
 */
async function qualify(runner, { checkSteps, budgetMs: usualBudgetMs = Infinity, limitMs = Infinity }, isPeer) {
  const { name, budgetMs = usualBudgetMs } = runner;
  /** @type {Timing} */
  const timing = { name, msPerStep: NaN, rounds: [], firstLosses: [] };
  const { firstLosses } = timing;
  try {
    while (firstLosses.length < CHECK_ROUNDS) {
      const { msPerStep, loss } = await checkRound(runner, checkSteps, isPeer ? limitMs : Infinity);
      timing.msPerStep = msPerStep;
      // Two losses are enough to show that the forward pass and the update are right.
      if (firstLosses.push(loss) > 1 && isPeer && msPerStep * checkSteps > budgetMs) break;
    }
    return { runner, timing, steps: 1, spentMs: 0 };
  } catch (error) {
    if (!isPeer) throw error;
    await runner.stop?.();
    if (!(error instanceof Overrun)) return { name, reason: `cannot train it: ${reasonOf(error)}` };
    const seconds = `${limitMs / 1000} s`;
    // The first round includes compiling, so its length says nothing certain about a later step.
    if (firstLosses.length === 0) return { name, reason: `did not finish its first round in ${seconds}` };
    return { name, reason: `was stopped in a round of over ${seconds}`, atLeastMs: limitMs / checkSteps };
  }
}

/**
 * Gives the peers whose losses differ from the first lane's: a time means nothing for other work.
 * If none agrees the fault may be ours, and the run is void.
 * @param {Lane[]} lanes
 */
function findStrays(lanes) {
  const [ours, ...peers] = lanes.filter(({ runner }) => !runner.unchecked);
  if (!ours) return [];
  const { name, firstLosses: expected } = ours.timing;
  if (!expected.every((loss, i) => loss < (expected[i - 1] ?? Infinity))) {
    throw new Error(`${name}'s loss does not fall: ${expected.join(', ')}`);
  }
  const tolerance = LOSS_TOLERANCE * (expected[0] - expected[expected.length - 1]);
  const strays = peers.filter(({ timing }) => {
    return !timing.firstLosses.every((loss, i) => Math.abs(loss - expected[i]) <= tolerance);
  });
  if (strays.length === 0 || strays.length < peers.length) return strays;
  const { timing } = strays[0];
  throw new Error(`${timing.name}'s losses ${timing.firstLosses.join(', ')} differ from ${expected.join(', ')}`);
}

/** Lets the JIT settle, and finds how many steps fill a round. @param {Lane} lane @param {number} roundMs */
async function warmUp(lane, roundMs) {
  const stepsFor = (/** @type {number} */ msPerStep) => Math.max(1, Math.round(roundMs / Math.max(msPerStep, 1e-3)));
  const { runner, timing } = lane;
  lane.steps = stepsFor((await runner.round(stepsFor(timing.msPerStep))).msPerStep);
  await runner.round(lane.steps);
}

/**
 * The first runner is the one being judged, and any error of its own ends the run. The others are its peers.
 * @param {Runner[]} runners @param {Length} length @returns {Promise<Run>}
 */
export async function timeRun(runners, length) {
  const { rounds, roundMs, checkSteps, budgetMs = Infinity } = length;
  /** @type {Lane[]} */
  const qualified = [];
  /** @type {Withdrawal[]} */
  const withdrawn = [];
  for (const runner of runners) {
    const outcome = await qualify(runner, length, runner !== runners[0]);
    if ('runner' in outcome) qualified.push(outcome);
    else withdrawn.push(outcome);
  }
  const strays = findStrays(qualified);
  for (const { name, firstLosses } of strays.map(({ timing }) => timing)) {
    withdrawn.push({ name, reason: `gives other losses: ${firstLosses.map((loss) => loss.toFixed(3)).join(', ')}` });
  }
  const lanes = qualified.filter((lane) => !strays.includes(lane));

  for (const lane of lanes) {
    const { runner, timing } = lane;
    if (timing.msPerStep <= roundMs) await warmUp(lane, roundMs);
    // A peer whose step outlasts a round needs no more warming, and its last check counts as a timed round.
    else if (runner !== runners[0]) {
      timing.rounds.push(timing.msPerStep);
      lane.spentMs = timing.msPerStep * checkSteps;
    }
  }

  for (let i = 0; i < rounds; i++) {
    for (const lane of i % 2 === 0 ? lanes : lanes.toReversed()) {
      const { runner, timing, steps } = lane;
      if (runner !== runners[0] && lane.spentMs >= (runner.budgetMs ?? budgetMs)) continue;
      const { msPerStep, loss } = await runner.round(steps);
      if (!Number.isFinite(loss)) throw new Error(`${timing.name}'s loss became ${loss}`);
      timing.rounds.push(msPerStep);
      lane.spentMs += msPerStep * steps;
    }
  }
  return { timings: lanes.map(({ timing }) => ({ ...timing, msPerStep: median(timing.rounds) })), withdrawn };
}
