// One heat: the contestants train one workload on one back end, taking turns so that the machine's noise falls on all.

/** Every contestant starts with these same steps from the same weights, which also warms it up. */
const CHECK_ROUNDS = 3;
const CHECK_STEPS = 10;
/** How far a contestant's loss may be from the first contestant's, as a fraction of it. */
const LOSS_TOLERANCE = 0.01;
const FEWEST_STEPS = 5;

/**
 * @typedef {{ name: string, round: (steps: number) => Promise<{ msPerStep: number, loss: number }> }} Runner
 * @typedef {{ name: string, msPerStep: number, rounds: number[], firstLosses: number[] }} Timing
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

/**
 * @param {Runner[]} runners
 * @param {{ rounds: number, roundMs: number }} length
 * @returns {Promise<Timing[]>}
 */
export async function runHeat(runners, { rounds, roundMs }) {
  /** @param {number} msPerStep */
  const stepsFor = (msPerStep) => Math.max(FEWEST_STEPS, Math.round(roundMs / msPerStep));

  const lanes = [];
  for (const { name, round } of runners) {
    const checks = [];
    for (let i = 0; i < CHECK_ROUNDS; i++) checks.push(await round(CHECK_STEPS));
    // One more round, of about full length, lets the JIT settle and shows how many steps fill a round.
    const steps = stepsFor((await round(stepsFor(checks.at(-1)?.msPerStep ?? roundMs))).msPerStep);
    await round(steps);
    /** @type {Timing} */
    const timing = { name, msPerStep: NaN, rounds: [], firstLosses: checks.map(({ loss }) => loss) };
    lanes.push({ timing, run: () => round(steps) });
  }
  checkLosses(lanes.map(({ timing }) => timing));

  for (let i = 0; i < rounds; i++) {
    for (const { timing, run } of i % 2 === 0 ? lanes : lanes.toReversed()) {
      const { msPerStep, loss } = await run();
      if (!Number.isFinite(loss)) throw new Error(`${timing.name}'s loss became ${loss}`);
      timing.rounds.push(msPerStep);
    }
  }
  return lanes.map(({ timing }) => ({ ...timing, msPerStep: median(timing.rounds) }));
}
