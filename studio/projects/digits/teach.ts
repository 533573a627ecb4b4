// Teaches a trained network a few drawings. Most of each round is MNIST, so that it forgets none of the rest.

import type { Dataset, Model } from 'homegrad';

import { type Random, randomFrom } from '../random.js';
import { datasetOf, type Example, randomExample, tensorOf, varied } from './images.js';

/** The examples of a round: versions of the new drawings, of the earlier ones, and all together. */
const ROUND = { fresh: 24, earlier: 16, all: 512 };
const [LEAST_ROUNDS, MOST_ROUNDS] = [4, 40];
const SURE = 0.9;

const versions = (examples: readonly Example[], count: number, random: Random): Example[] =>
  Array.from({ length: examples.length && count }, () =>
    varied(examples[Math.floor(random() * examples.length)], random),
  );

interface TeachOptions {
  fresh: readonly Example[];
  earlier: readonly Example[];
  rehearsal: Dataset;
  onRound?: () => unknown;
}

/** Gives whether the network has become sure of every fresh drawing. */
export async function teach(model: Model, { fresh, earlier, rehearsal, onRound }: TeachOptions): Promise<boolean> {
  const questions = tensorOf(fresh.map(({ pixels }) => pixels));
  const random = randomFrom(earlier.length);
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const own = [...versions(fresh, ROUND.fresh, random), ...versions(earlier, ROUND.earlier, random)];
    const examples = Array.from({ length: ROUND.all }, () => randomExample(rehearsal, random));
    // Spread out, so that every batch has some.
    own.forEach((example, i) => (examples[Math.floor((i * ROUND.all) / own.length)] = example));
    await model.learn(datasetOf(examples), { gentle: false });
    const { data } = await model.predict(questions);
    await onRound?.();
    if (round >= LEAST_ROUNDS && fresh.every(({ label }, i) => data[10 * i + label] >= SURE)) return true;
  }
  return false;
}
