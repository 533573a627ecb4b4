// Reads, splits and encodes the table at the given path, and prints what that cost. With `score`, it goes on to train and
// score the default model.

import { openAsBlob } from 'node:fs';

/** @type {typeof import('../../src/data/index.js')} */
const { modelFor, prepareTable, readTable } = await import(new URL('../../dist/data.js', import.meta.url).href);

const [path, goal] = process.argv.slice(2);
const processorMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const [began, cpuBefore] = [performance.now(), processorMs()];
/** The processor time of each stage. @type {Record<string, number>} */
const stages = {};

/** @template T @param {string} name @param {() => Promise<T>} run */
async function stage(name, run) {
  const before = processorMs();
  const result = await run();
  stages[name] = processorMs() - before;
  return result;
}

const table = await stage('read', async () => readTable(await openAsBlob(path)));
const problem = await stage('prepare', () => prepareTable(table, { target: 'target' }));
let accuracy;
if (goal === 'score') {
  const model = await modelFor(problem, problem.spec, { backend: 'wasm' });
  await stage('train', () => model.fit(problem.data, problem.fit));
  accuracy = (await stage('score', () => problem.score(model))).metrics.accuracy.model.value;
  await model.dispose();
}
const [ms, cpuMs] = [performance.now() - began, processorMs() - cpuBefore];
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ ms, cpuMs, stages, megabytes, rows: table.rows, shape: problem.data.x.shape, accuracy }));
