// Records a release's table models and their answers: `node record.mjs DIST VERSION`. stored.test.mjs holds later
// releases to them.

import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

import { LATER_SALES, sales, smallSpec, STORED_PROBLEMS } from '../support.mjs';

const [dist, version] = process.argv.slice(2);
const { modelFor, predict, prepareTable, readTable, train } = await import(
  pathToFileURL(resolve(dist, 'data.js')).href
);
const write = (name, contents) => writeFileSync(new URL(name, import.meta.url), contents);
const MODEL = { backend: 'wasm', seed: 1, threads: 1 };

const table = await readTable(sales(200));
const answers = {};
for (const [name, options] of Object.entries(STORED_PROBLEMS)) {
  const problem = await prepareTable(table, options);
  const { model } = await train(problem, { spec: smallSpec(problem), epochs: 20, model: MODEL });
  const { predictions, probabilities } = await predict(model, LATER_SALES);
  answers[name] = [...(probabilities ?? predictions)];
  write(`${name}-v${version}.safetensors`, await model.save());
  await model.dispose();
}
write(`answers-v${version}.json`, `${JSON.stringify(answers)}\n`);

const problem = await prepareTable(table, { target: 'area' });
const model = await modelFor(problem, smallSpec(problem), MODEL);
const stop = new AbortController();
const onEpoch = ({ epoch }) => epoch === 2 && stop.abort();
await model.fit(problem.data, { ...problem.fit, onEpoch, signal: stop.signal }).catch((error) => {
  if (error.code !== 'aborted') throw error;
});
write(`unfinished-v${version}.safetensors`, await model.save({ resumable: true }));
await model.dispose();
