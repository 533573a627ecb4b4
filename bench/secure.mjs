// Times each stage of secure aggregation, with no network and no training, and one member at a time.
// After a build: node bench/secure.mjs [MEMBERS] [VALUES] [DROPOUTS]

import { pathToFileURL } from 'node:url';

import { buildSync } from 'esbuild';

import { root } from '../tools/files.mjs';

const [count = 50, values = 200_000, dropouts = 0] = process.argv.slice(2).map(Number);

const { outputFiles } = buildSync({
  entryPoints: [`${root}/src/federation/secure/index.ts`],
  bundle: true,
  format: 'esm',
  write: false,
  define: { 'import.meta.url': JSON.stringify(pathToFileURL(`${root}/dist/index.js`).href) },
});
/** @type {typeof import('../src/federation/secure/index.js')} */
const secure = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);

const terms = { context: 'bench/1/1', shape: { update: values, sums: 4 }, minimum: 3 };
const update = Float32Array.from({ length: values }, (_, i) => Math.sin(i) / 100);
const contribute = () => Promise.resolve({ weight: 600, update, sums: Float64Array.of(1, 2, 3, 4) });
const members = Array.from({ length: count }, (_, member) => new secure.SecureMember({ ...terms, member, contribute }));
const collector = new secure.SecureCollector({ ...terms, members: [...members.keys()] });

/**
 * Adds the time that some work takes to a side's total.
 * @template T
 * @param {{ ms: number }} side
 * @param {() => Promise<T>} work
 */
async function timed(side, work) {
  const start = performance.now();
  const result = await work();
  side.ms += performance.now() - start;
  return result;
}

const rows = [];
/** @type {import('../src/federation/secure/index.js').SecureStep} */
let step = { send: collector.open() };
while ('send' in step) {
  const { stage } = collector;
  const [theirs, own] = [{ ms: 0 }, { ms: 0 }];
  // Leaving after the shares costs the collector the most.
  const requests = [...step.send].slice(stage === 'masked' ? dropouts : 0);
  let sent = 0;
  for (const [member, request] of requests) {
    const answer = await timed(theirs, () => members[member].answer(request));
    await timed(own, () => collector.receive(member, answer));
    sent = answer.length;
  }
  step = await timed(own, () => collector.advance());
  rows.push({
    stage,
    'member, ms': Math.round(theirs.ms / requests.length),
    'collector, ms': Math.round(own.ms),
    'member gets, bytes': requests[0][1].length,
    'member sends, bytes': sent,
  });
}
if ('failed' in step) throw new Error(step.failed);
console.log(`A sum of ${step.result.members.length} out of ${count} members, of ${values} values each`);
console.table(rows);
