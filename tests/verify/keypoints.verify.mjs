// With its defaults, a keypoint model must find the joints of figures that it has not seen.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { evaluate, predict, prepareKeypoints, readKeypoints, train } from '../../dist/data.js';
import { errorsOf, figures, mean } from '../data/keypoints/support.mjs';

for (const [name, count, options] of [
  ['300 figures, each in its own room and clothes', 300, {}],
  ['30 frames of one scene', 30, { look: 1 }],
  ['10 frames of one scene', 10, { look: 1 }],
]) {
  test(`${name}: unseen joints are within 5% of the width`, async (t) => {
    const [frames, unseen] = [figures(0, count, options), figures(10_000, 200, options)];
    const began = performance.now();
    const problem = await prepareKeypoints(await readKeypoints(frames));
    const { model } = await train(problem, { model: { backend: 'wasm', threads: 1, seed: 1 } });
    t.after(() => model.dispose());
    const seconds = (performance.now() - began) / 1000;

    const errors = errorsOf(
      await predict(
        model,
        unseen.map(({ image }) => image),
      ),
      unseen,
    );
    const { meanError, within5 } = (await evaluate(model, unseen)).metrics;
    for (const who of ['model', 'linear', 'trivial']) {
      const [error, share] = [meanError, within5].map((metric) => (100 * metric[who].value).toFixed(1));
      t.diagnostic(`${who}: mean error ${error}%, within 5% ${share}%`);
    }
    const { image } = figures(0, 1, { width: 640, height: 480 })[0];
    const start = performance.now();
    for (let i = 0; i < 50; i++) await predict(model, image);
    t.diagnostic(
      `trained in ${seconds.toFixed(0)} s; ${((performance.now() - start) / 50).toFixed(1)} ms for a frame of 640 by 480`,
    );

    assert.ok(mean(errors) < 0.05, `mean error ${mean(errors)}`);
    assert.ok(mean(errors.map((error) => Number(error <= 0.05))) > (count > 10 ? 0.9 : 0.8));
    assert.ok(meanError.model.high < meanError.linear.low);
  });
}
