// Which images are scored: some that show each joint, and none that the model has learned.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { modelFor, prepareKeypoints, readKeypoints } from '../../../dist/data.js';
import { drawFigure } from '../../../examples/data/figures.mjs';
import { figures } from './support.mjs';

const frames = figures(0, 10, { look: 1 }).map(({ image, points }) => ({ image, points: { head: points.head } }));

async function scored(given, options) {
  const problem = await prepareKeypoints(await readKeypoints(given), { size: 48, ...options });
  const model = await modelFor(problem, problem.spec, { backend: 'wasm', worker: false, threads: 1 });
  const report = await problem.score(model);
  await model.dispose();
  return { ...report, indices: report.images.map(({ index }) => index), problem };
}

test('frames that are given twice are held out as if they were given once', async () => {
  const noisy = frames.map(({ image, points }) => ({
    points,
    image: { ...image, data: image.data.map((value, i) => (i % 4 < 3 ? value + (i % 5) - 2 : value)) },
  }));
  const twice = await scored([...frames, ...noisy]);
  assert.deepEqual(twice.indices, (await scored(frames)).indices);
  assert.ok(twice.problem.warnings.some(({ code }) => code === 'duplicateImages'));
  assert.deepEqual((await scored([...frames, ...frames], { split: 'time' })).indices, [8, 9]);
  const { warnings } = await scored(Array(6).fill(frames[0]));
  assert.equal(warnings[0].code, 'nothingHeldOut');
});

test('of a video, the last frames are held out', async () => {
  const video = Array.from({ length: 20 }, (_, i) => drawFigure(5 + i / 10, { look: 1 }));
  assert.deepEqual((await scored(video)).indices, [16, 17, 18, 19]);
  assert.notDeepEqual((await scored(video, { split: 'random' })).indices, [16, 17, 18, 19]);
  assert.deepEqual((await scored(frames)).indices, (await scored(frames, { split: 'random' })).indices);
});

test('a joint that two images show is scored, and one that cannot be is named', async () => {
  const rare = frames.map(({ image, points }, i) => ({
    image,
    points: { ...points, [`pair ${i >> 1}`]: [9, 9], ...(i === 0 && { once: [5, 5] }) },
  }));
  const { joints, warnings } = await scored(rare);
  assert.deepEqual(
    joints.filter(({ support }) => support === 0).map(({ name }) => name),
    ['once'],
  );
  assert.deepEqual(
    warnings.map(({ code, subject }) => [code, subject]),
    [['unscoredJoint', 'once']],
  );
});
