// Learns who watches which film and how many stars they give, with two towers of embeddings and two losses.
//   node examples/recommender.mjs [RATINGS_CSV]
// The file needs the columns userId, movieId and rating, as MovieLens has them.

import { openAsBlob } from 'node:fs';

import { createModel } from 'homegrad';
import { readTable } from 'homegrad/data';

import { movieLensFile } from './data/movielens.mjs';
import { seededRandom } from './data/random.mjs';

const random = seededRandom();
const table = await readTable(await openAsBlob(process.argv[2] ?? (await movieLensFile())), {
  types: { userId: 'number', movieId: 'number', rating: 'number' },
});

/** @param {string} name */
function column(name) {
  const found = table.columns.find((each) => each.name === name);
  if (found?.type !== 'number') throw new Error(`the file has no column of numbers called ${name}`);
  return Array.from(found.values);
}

/** Numbers the distinct values from 0. @param {number[]} values */
function toIds(values) {
  const ids = new Map([...new Set(values)].map((value, id) => [value, id]));
  return { ids: values.map((value) => ids.get(value) ?? 0), count: ids.size };
}

const [users, films] = [toIds(column('userId')), toIds(column('movieId'))];
const ratings = column('rating').map((stars, i) => ({ user: users.ids[i], film: films.ids[i], stars }));
const isHeldOut = ratings.map(() => random() < 0.2);
const [train, test] = [ratings.filter((_, i) => !isHeldOut[i]), ratings.filter((_, i) => isHeldOut[i])];
const meanStars = train.reduce((sum, { stars }) => sum + stars, 0) / train.length;

const UNITS = 32;
const model = await createModel(
  {
    inputs: { user: [1], film: [1] },
    layers: [
      { type: 'embedding', name: 'taste', from: 'user', vocabulary: users.count, units: UNITS },
      { type: 'embedding', name: 'style', from: 'film', vocabulary: films.count, units: UNITS },
      { type: 'multiply', name: 'match', from: ['taste', 'style'] },
      { type: 'concat', from: ['match', 'taste', 'style'] },
      { type: 'flatten', name: 'features' },
      { type: 'dense', name: 'watches', units: 1 },
      { type: 'dense', name: 'stars', from: 'features', units: 1 },
    ],
    outputs: { watches: { loss: 'binaryCrossEntropy' }, stars: { loss: 'mse', weight: 0.1 } },
  },
  { seed: 1 },
);

/** @param {{ user: number, film: number }[]} pairs */
const inputsOf = (pairs) => ({
  user: { shape: [pairs.length, 1], data: Int32Array.from(pairs, ({ user }) => user) },
  film: { shape: [pairs.length, 1], data: Int32Array.from(pairs, ({ film }) => film) },
});

// Each rating is set against films drawn at random, which have no stars: their weight in that loss is zero.
async function* epoch() {
  const pairs = train.flatMap(({ user, film, stars }) => [
    { user, film, stars: stars - meanStars, watches: 1 },
    ...Array.from({ length: 4 }, () => ({ user, film: Math.floor(random() * films.count), stars: 0, watches: 0 })),
  ]);
  const [watches, stars] = /** @type {const} */ (['watches', 'stars']).map((name) => ({
    shape: [pairs.length],
    data: Float32Array.from(pairs, (pair) => pair[name]),
  }));
  yield { x: inputsOf(pairs), y: { watches, stars }, sampleWeights: { stars: watches } };
}
await model.fit(epoch, {
  optimizer: { type: 'adamw', learningRate: 0.005, weightDecay: 0.05 },
  epochs: 10,
  batchSize: Math.ceil(train.length / 80),
  onEpoch: ({ epoch, loss }) => console.log(`epoch ${epoch}: loss ${loss.toFixed(3)}`),
});

// Offer each user ten films that they have not rated, and count those that are among their held-out ratings.
/** @param {{ user: number, film: number }[]} pairs */
function filmsByUser(pairs) {
  const sets = Array.from({ length: users.count }, () => new Set());
  for (const { user, film } of pairs) sets[user].add(film);
  return sets;
}
const [seen, wanted] = [filmsByUser(train), filmsByUser(test)];
const allFilms = Array.from({ length: films.count }, (_, film) => film);
const popularity = allFilms.map(() => 0);
for (const { film } of train) popularity[film]++;

/** @param {number} user @param {ArrayLike<number>} scores */
const hits = (user, scores) =>
  allFilms
    .filter((film) => !seen[user].has(film))
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, 10)
    .filter((film) => wanted[user].has(film)).length;

let [ours, popular] = [0, 0];
for (let user = 0; user < users.count; user++) {
  const { watches } = await model.predict(inputsOf(allFilms.map((film) => ({ user, film }))));
  ours += hits(user, watches.data);
  popular += hits(user, popularity);
}
console.log(`precision at 10: ${(ours / users.count / 10).toFixed(3)}`);
console.log(`precision of popularity: ${(popular / users.count / 10).toFixed(3)}`);

/** @param {(i: number) => number} guess */
const errorOf = (guess) =>
  Math.sqrt(test.reduce((sum, { stars }, i) => sum + (guess(i) - stars) ** 2, 0) / test.length);
const { stars } = await model.predict(inputsOf(test));
console.log(`error in stars: ${errorOf((i) => meanStars + stars.data[i]).toFixed(3)}`);
console.log(`error of the mean: ${errorOf(() => meanStars).toFixed(3)}`);
await model.dispose();
