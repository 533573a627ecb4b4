// One short training run on the command line, and all that its saved model must do alone. Verify has the full runs.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { evaluate, predict, prepareKeypoints, readImage, readKeypoints } from '../../../dist/data.js';
import { createModel, exportOnnx, loadModel } from '../../../dist/index.js';
import { JOINTS } from '../../../examples/data/figures.mjs';
import { homegrad, scratch, write } from '../../cli/harness.mjs';
import { assertClose } from '../../api/exchange/compare.mjs';
import { runOnnx } from '../../api/exchange/support.mjs';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { cocoFiles, errorsOf, figures, mean, png } from './support.mjs';

const unseen = figures(1000, 20, { look: 1 });
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, data]) => [`${folder}/${name}`, data]));
let run, bytes, model;

async function succeed(line) {
  const { code, stdout, stderr } = await homegrad(line);
  assert.equal(code, 0, stderr);
  return stdout;
}

before(async () => {
  write({ ...inFolder('seen', cocoFiles(figures(0, 25, { look: 1 }))), ...inFolder('unseen', cocoFiles(unseen)) });
  run = JSON.parse(await succeed('train seen --size 48 --epochs 1 --backend wasm --threads 1 --json'));
  bytes = readFileSync(join(scratch, 'model.safetensors'));
  model = await loadModel(bytes, { backend: 'wasm', threads: 1 });
});
after(() => model?.dispose());

test('20 frames teach it to find the joints of unseen poses within 5% of the width', async () => {
  assert.equal(run.examples, 5);
  const error = mean(
    errorsOf(
      await predict(
        model,
        unseen.map(({ image }) => image),
      ),
      unseen,
    ),
  );
  assert.ok(error < 0.05, `${error}`);

  const { meanError, within5 } = JSON.parse(await succeed('evaluate model.safetensors unseen --json')).metrics;
  assert.ok(Math.abs(meanError.model.value - error) < 0.003);
  assert.ok(meanError.model.low < meanError.model.value && meanError.model.high < meanError.trivial.low);
  assert.ok(within5.model.low > within5.linear.high);
});

test('inspect and predict work on the command line', async () => {
  assert.match(await succeed('inspect seen'), /^25 images of 160 by 120 pixels, with 11 joints from labels.json/);
  const [header, ...rows] = (await succeed('predict model.safetensors unseen/images/3.png')).trim().split('\n');
  assert.equal(header, 'prediction,image,x,y,confidence');
  const [{ joints }] = await predict(model, png(unseen[3].image));
  assert.deepEqual(
    rows,
    joints.map(({ name, x, y, confidence }) =>
      [name, '3.png', ...[x, y, confidence].map((value) => +value.toFixed(2))].join(),
    ),
  );
});

test('it is less sure of an empty room, and names a file that it cannot read', async () => {
  const empty = { width: 160, height: 120, data: new Uint8Array(4 * 160 * 120).fill(220) };
  const [figure, nothing] = (await predict(model, [unseen[0].image, empty])).map(({ joints }) =>
    mean(joints.map(({ confidence }) => confidence)),
  );
  assert.ok(figure > 0.6 && nothing < 0.3, `${figure} and ${nothing}`);
  await assert.rejects(predict(model, new File(['no'], 'x.png')), { code: 'invalidFile', message: /^x.png: / });
});

test('evaluate matches joints by name, and leaves out the missing ones', async () => {
  const { joints, warnings } = await evaluate(
    model,
    unseen.map(({ image, points }) => ({ image, points: { tail: [5, 5], Hip: points.hip } })),
  );
  assert.deepEqual(
    joints.filter(({ support }) => support > 0).map(({ name }) => name),
    ['hip'],
  );
  assert.ok(joints[JOINTS.indexOf('hip')].meanError.value < 0.05);
  assert.deepEqual(
    warnings.map(({ subject }) => subject),
    ['tail'],
  );
});

test('a masked joint has no gradient', async () => {
  const frames = unseen.slice(0, 2).map(({ image, points }) => ({ image, points: { head: points.head, tail: null } }));
  const { spec, data } = await prepareKeypoints(await readKeypoints(frames), { size: 48, test: 0 });
  const first = ({ shape: [rows, ...shape], data }) => ({
    shape: [1, ...shape],
    data: data.subarray(0, data.length / rows),
  });
  const fresh = await createModel(spec, { backend: 'wasm', threads: 1, seed: 1 });
  const gradient = (await fresh.getGradients({ x: first(data.x), y: first(data.y) }))['heatMaps.weight'].data;
  await fresh.dispose();
  assert.deepEqual(
    [0, 1].map((joint) => gradient.some((value, i) => i % 2 === joint && value !== 0)),
    [true, false],
  );
});

test('ONNX Runtime gives the same heat maps', async () => {
  const x = {
    shape: [1, ...model.spec.input],
    data: (await readImage(unseen[0].image, model.preprocessing.resize)).pixels,
  };
  const [output] = await runOnnx(await exportOnnx(model, { input: 'uint8' }), [x]);
  assertClose(output, await model.predict(x));
});

test('a model of version 1 still finds its joint', async () => {
  const saved = await loadModel(readFileSync(new URL('./samples/keypoints-v1.safetensors', import.meta.url)), {
    backend: 'wasm',
  });
  const { metrics } = await evaluate(saved, unseen);
  await saved.dispose();
  assert.ok(metrics.meanError.model.value < 0.05 && metrics.meanError.linear.value < 0.3);
});

test('a saved model gives no poses for no images, and learns from frames', async () => {
  const saved = await loadModel(readFileSync(new URL('./samples/keypoints-v1.safetensors', import.meta.url)), {
    backend: 'wasm',
  });
  assert.deepEqual(await predict(saved, []), []);
  const frames = unseen.slice(0, 2);
  const before = await predict(saved, frames);
  await saved.learn(frames);
  assert.notDeepEqual(await predict(saved, frames), before);
  assert.ok((await evaluate(saved, unseen)).metrics.meanError.model.value < 0.05);
  await saved.dispose();
});

test("on a page, a canvas, a bitmap and a video frame get Node's answers in their own pixels", async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  const poses = await page.evaluate(async (base64) => {
    const [{ loadModel }, { predict }, { drawFigure }] = await Promise.all(
      ['/dist/index.js', '/dist/data.js', '/examples/data/figures.mjs'].map((url) => import(url)),
    );
    const model = await loadModel(
      Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
      { backend: 'wasm' },
    );
    const canvas = new OffscreenCanvas(160, 120);
    canvas.getContext('2d').putImageData(new ImageData(drawFigure(1000, { look: 1 }).image.data, 160), 0, 0);
    const large = await createImageBitmap(canvas, { resizeWidth: 640, resizeHeight: 480 });
    return predict(model, [canvas, large, new VideoFrame(canvas, { timestamp: 0 })]);
  }, bytes.toString('base64'));
  const [{ joints }] = await predict(model, unseen[0].image);
  for (const [i, scale] of [1, 4, 1].entries()) {
    const gaps = poses[i].joints.map(({ x, y }, j) => Math.hypot(x / scale - joints[j].x, y / scale - joints[j].y));
    assert.ok(poses[i].width === 160 * scale && mean(gaps) < 1, `${gaps}`);
  }
  assert.deepEqual(page.errors, []);
});
