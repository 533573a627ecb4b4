// Learns to continue a text, one character at a time, with a small transformer. By default it reads homegrad's manual.
//   node examples/transformer.mjs [--quick] [TEXT_FILE]

import { readdirSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

import { createModel } from 'homegrad';

const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true });
const [context, width, blocks, epochs] = values.quick ? [16, 32, 1, 6] : [32, 64, 2, 20];

const docs = new URL('../docs/', import.meta.url);
const manual = () => readdirSync(docs).flatMap((name) => (name.endsWith('.md') ? [new URL(name, docs)] : []));
const text = (positionals.length > 0 ? positionals : manual()).map((file) => readFileSync(file, 'utf8')).join('\n');
const alphabet = [...new Set(text)].sort();
const ids = Array.from(text, (character) => alphabet.indexOf(character));

/**
 * At each position of a passage, the target is the next character.
 *
 * @param {number[]} starts
 */
function passages(starts) {
  /** @param {number} shift */
  const cut = (shift) => ({
    shape: [starts.length, context],
    data: Int32Array.from(starts.flatMap((start) => ids.slice(start + shift, start + shift + context))),
  });
  return { x: cut(0), y: cut(1) };
}
const starts = Array.from({ length: Math.floor((ids.length - 1) / context) }, (_, i) => i * context);
const train = passages(starts.filter((_, i) => i % 10 !== 0));
const test = passages(starts.filter((_, i) => i % 10 === 0));

/** @type {import('homegrad').Layer[]} */
const block = [
  { type: 'residual', layers: [{ type: 'layerNorm' }, { type: 'selfAttention', heads: 4, causal: true }] },
  {
    type: 'residual',
    layers: [
      { type: 'layerNorm' },
      { type: 'dense', units: 4 * width, activation: 'gelu' },
      { type: 'dense', units: width },
      { type: 'dropout', rate: 0.1 },
    ],
  },
];
const model = await createModel(
  {
    input: [context],
    layers: [
      { type: 'embedding', vocabulary: alphabet.length, units: width },
      { type: 'positionEmbedding' },
      ...Array.from({ length: blocks }, () => block).flat(),
      { type: 'layerNorm' },
      { type: 'dense', units: alphabet.length },
    ],
    loss: 'crossEntropy',
  },
  { seed: 1 },
);

await model.fit(train, {
  optimizer: { type: 'adamw', learningRate: values.quick ? 0.01 : 0.004, weightDecay: 0.1 },
  schedule: { type: 'cosine' },
  warmupSteps: 50,
  clipNorm: 1,
  epochs,
  batchSize: 16,
  onEpoch: ({ epoch, loss }) => console.log(`epoch ${epoch}: loss ${loss.toFixed(3)}`),
});

// A model that looks back only one character does best to guess whatever most often came after it.
const pairs = alphabet.map(() => alphabet.map(() => 0));
train.x.data.forEach((id, i) => pairs[id][train.y.data[i]]++);
const likeliest = pairs.map((counts) => counts.indexOf(Math.max(...counts)));
const hits = test.x.data.filter((id, i) => likeliest[id] === test.y.data[i]);
console.log(`test accuracy: ${(await model.evaluate(test)).accuracy?.toFixed(3)}`);
console.log(`accuracy of counting pairs: ${(hits.length / test.x.data.length).toFixed(3)}`);

// Write on from the opening. Squaring the probabilities is a temperature of 0.5.
const written = ids.slice(0, context);
while (written.length < 300) {
  const { data } = await model.predict({ shape: [1, context], data: Int32Array.from(written.slice(-context)) });
  const odds = data.subarray(-alphabet.length).map((probability) => probability ** 2);
  let draw = Math.random() * odds.reduce((sum, value) => sum + value, 0);
  written.push(odds.findIndex((value) => (draw -= value) <= 1e-9));
}
console.log(`\n${written.map((id) => alphabet[id]).join('')}`);
await model.dispose();
