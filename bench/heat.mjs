// One heat: the contestants train one workload on one back end, taking turns so that the machine's noise falls on all.

/** Every contestant starts with the same few rounds from the same weights, which also warms it up. */
const CHECK_ROUNDS = 3;
/** How far a contestant's loss may be from the first contestant's, as a fraction of it. */
const LOSS_TOLERANCE = 0.01;
/** A contestant whose single step outlasts a round sits out the timed rounds after these, and needs no more warming. */
const SLOW_ROUNDS = 3;

/**
 * @typedef {{ name: string, round: (steps: number) => Promise<{ msPerStep: number, loss: number }> }} Runner
 * @typedef {{ name: string, msPerStep: number, rounds: number[], firstLosses: number[] }} Timing
 * @typedef {{ name: string, reason: string }} Withdrawal A peer that cannot train the workload.
 */

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Throws unless every loss falls, and alike: a time means nothing for other work. @param {Timing[]} timings */
function checkLosses(timings) {
  const expected = timings[0]?.firstLosses ?? [];
  for (const { name, firstLosses } of timings) {
    const falls = firstLosses.every((loss, i) => loss < (firstLosses[i - 1] ?? Infinity));
    const alike = firstLosses.every((loss, i) => Math.abs(loss / (expected[i] ?? NaN) - 1) <= LOSS_TOLERANCE);
    if (!falls) throw new Error(`${name}'s loss does not fall: ${firstLosses.join(', ')}`);
    if (!alike) throw new Error(`${name}'s losses ${firstLosses.join(', ')} differ from ${expected.join(', ')}`);
  }
}

/** @param {Runner} runner @param {number} steps */
async function firstRounds({ round }, steps) {
  const checks = [];
  for (let i = 0; i < CHECK_ROUNDS; i++) checks.push(await round(steps));
  return checks;
}

/**
 * A peer that throws in its first rounds is withdrawn. Any other error ends the heat.
 * @param {Runner[]} runners
 * @param {{ rounds: number, roundMs: number, checkSteps: number }} length
 * @returns {Promise<{ timings: Timing[], withdrawn: Withdrawal[] }>}
 */
export async function runHeat(runners, { rounds, roundMs, checkSteps }) {
  /** @param {number} msPerStep */
  const stepsFor = (msPerStep) => Math.max(1, Math.round(roundMs / msPerStep));

  const lanes = [];
  /** @type {Withdrawal[]} */
  const withdrawn = [];
  for (const runner of runners) {
    const { name, round } = runner;
    const checks = await firstRounds(runner, checkSteps).catch((/** @type {Error} */ error) => {
      if (name === 'homegrad') throw error;
      withdrawn.push({ name, reason: error.message.split('\n')[0]?.replace(/^.*?Error: /, '') ?? '' });
    });
    if (!checks) continue;
    const pace = checks.at(-1)?.msPerStep ?? roundMs;
    const slow = pace > roundMs;
    // One more round, of about full length, lets the JIT settle and shows how many steps fill a round.
    const steps = slow ? 1 : stepsFor((await round(stepsFor(pace))).msPerStep);
    if (!slow) await round(steps);
    /** @type {Timing} */
    const timing = { name, msPerStep: NaN, rounds: [], firstLosses: checks.map(({ loss }) => loss) };
    lanes.push({ timing, turns: slow ? SLOW_ROUNDS : rounds, run: () => round(steps) });
  }
  checkLosses(lanes.map(({ timing }) => timing));

  for (let i = 0; i < rounds; i++) {
    for (const { timing, turns, run } of i % 2 === 0 ? lanes : lanes.toReversed()) {
      if (i >= turns) continue;
      const { msPerStep, loss } = await run();
      if (!Number.isFinite(loss)) throw new Error(`${timing.name}'s loss became ${loss}`);
      timing.rounds.push(msPerStep);
    }
  }
  return { timings: lanes.map(({ timing }) => ({ ...timing, msPerStep: median(timing.rounds) })), withdrawn };
}
