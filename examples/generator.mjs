// Learns from lines of different lengths with an LSTM, and writes new ones at one step of the network for each character.
// By default it reads the names of airports in the United States.
//   node examples/generator.mjs [--quick] [TEXT_FILE]

import { openAsBlob, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

import { createModel } from 'homegrad';
import { readTable } from 'homegrad/data';

import { seededRandom } from './data/random.mjs';

const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true });
const [units, epochs] = values.quick ? [48, 4] : [128, 12];
const STEPS = 40;

async function airportNames() {
  const file = new URL('../data/airports.csv', import.meta.resolve('vega-datasets'));
  const { columns } = await readTable(await openAsBlob(file), { types: { name: 'category' } });
  const names = columns.find(({ name }) => name === 'name');
  return names?.type === 'category' ? names.levels : [];
}
const texts = positionals.length > 0 ? readFileSync(positionals[0], 'utf8').split(/\r?\n/) : await airportNames();
const lines = [...new Set(texts)].filter(Boolean).map((line) => Array.from(line).slice(0, STEPS - 1));

// Id 0 stands before a line's first character and after its last.
const alphabet = ['\n', ...new Set(lines.flat())];

/** At each step the target is the next character. Past a line's length, x and y are padding. @param {string[][]} some */
function examplesOf(some) {
  const [x, y] = [0, 1].map(() => ({ shape: [some.length, STEPS], data: new Int32Array(some.length * STEPS) }));
  some.forEach((line, row) => {
    const ids = line.map((character) => alphabet.indexOf(character));
    x.data.set(ids, row * STEPS + 1);
    y.data.set(ids, row * STEPS);
  });
  return { x, y, lengths: { shape: [some.length], data: Int32Array.from(some, (line) => line.length + 1) } };
}
const [train, test] = [lines.filter((_, i) => i % 10 !== 0), lines.filter((_, i) => i % 10 === 0)];

const model = await createModel(
  {
    input: [STEPS],
    layers: [
      { type: 'embedding', vocabulary: alphabet.length, units: 32 },
      { type: 'lstm', units, sequence: true },
      { type: 'dropout', rate: 0.1 },
      { type: 'dense', units: alphabet.length },
    ],
    loss: 'crossEntropy',
  },
  { seed: 1 },
);
await model.fit(examplesOf(train), {
  optimizer: { type: 'adam', learningRate: values.quick ? 0.03 : 0.01 },
  schedule: { type: 'cosine' },
  clipNorm: 1,
  epochs,
  onEpoch: ({ epoch, loss }) => console.log(`epoch ${epoch}: loss ${loss.toFixed(3)}`),
});

// To beat: the loss of counting which character follows which.
/** @param {string[]} line */
const pairsOf = (line) => [...line, '\n'].map((next, i) => [line[i - 1] ?? '\n', next].map((c) => alphabet.indexOf(c)));
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const counts = alphabet.map(() => alphabet.map(() => 0.1));
for (const [last, next] of train.flatMap(pairsOf)) counts[last][next]++;
const losses = test.map((line) =>
  pairsOf(line).map(([last, next]) => Math.log(sum(counts[last]) / counts[last][next])),
);
console.log(`test loss: ${(await model.evaluate(examplesOf(test))).loss.toFixed(3)}`);
console.log(
  `loss of counting pairs: ${(sum(losses.map((each) => sum(each) / each.length)) / test.length).toFixed(3)}\n`,
);

// The state carries what has been written, so each call takes only the latest character.
const random = seededRandom();
for (let written = 0; written < 10; written++) {
  let [line, id] = ['', 0];
  /** @type {Record<string, import('homegrad').Tensor> | undefined} */
  let initialState;
  do {
    const x = { shape: [1, 1], data: Int32Array.of(id) };
    const { predictions, state } = await model.predict(x, { initialState, returnState: true });
    let draw = random();
    id = Math.max(
      0,
      predictions.data.findIndex((probability) => (draw -= probability) <= 0),
    );
    [line, initialState] = [line + alphabet[id], state];
  } while (id !== 0 && line.length < STEPS);
  console.log(line.trim());
}
await model.dispose();
