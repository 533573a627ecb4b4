// Teaches a trained network a few drawings. Most of each round is MNIST, so that it forgets none of the rest.

import type { Dataset, Model } from 'homegrad';

import { datasetOf, type Example, randomExample, tensorOf, varied } from './images.js';

/** The examples of a round: versions of the new drawings, of the earlier ones, and all together. */
const ROUND = { fresh: 24, earlier: 16, all: 512 };
const [LEAST_ROUNDS, MOST_ROUNDS] = [4, 40];
const SURE = 0.9;

const versions = (examples: readonly Example[], count: number): Example[] =>
  Array.from({ length: examples.length && count }, () => varied(examples[Math.floor(Math.random() * examples.length)]));

interface Lesson {
  fresh: readonly Example[];
  earlier: readonly Example[];
  rehearsal: Dataset;
  onRound?: () => unknown;
}

/** Gives whether the network has become sure of every fresh drawing. */
export async function teach(model: Model, { fresh, earlier, rehearsal, onRound }: Lesson): Promise<boolean> {
  const questions = tensorOf(fresh.map(({ pixels }) => pixels));
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const own = [...versions(fresh, ROUND.fresh), ...versions(earlier, ROUND.earlier)];
    const examples = Array.from({ length: ROUND.all }, () => randomExample(rehearsal));
    // Spread out, so that every batch has some.
    own.forEach((example, i) => (examples[Math.floor((i * ROUND.all) / own.length)] = example));
    await model.learn(datasetOf(examples));
    const { data } = await model.predict(questions);
    await onRound?.();
    if (round >= LEAST_ROUNDS && fresh.every(({ label }, i) => data[10 * i + label] >= SURE)) return true;
  }
  return false;
}
