// The published backbones, from Hugging Face: their features against timm's, and their worth with few photos.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { evaluate, loadBackbone, preparePhotos, readPhotos, train } from '../../dist/data.js';
import { BACKBONES, draw, floats, largestGap, picture, writeFiles } from '../data/photos/support.mjs';
import { launchChromium, openPage } from '../support/browsers.mjs';
import { fashionMnistFolder, readDigits } from '../support/datasets.mjs';
import { scratchFolder } from '../support/scratch.mjs';
import { serve } from '../support/server.mjs';

for (const name of BACKBONES) {
  test(`${name} gives timm's features within 1e-3, and is then in the cache`, async (t) => {
    await loadBackbone({ name: `timm/${name}` });
    const backbone = await loadBackbone({ name: `timm/${name}`, download: false });
    const { photos } = await readPhotos({ image: picture(224, 224), label: 'a' }, { backbone });
    const gap = largestGap(photos[0].features, floats(`${name}.published.bin`));
    t.diagnostic(`largest difference ${gap.toExponential(1)}`);
    assert.ok(gap < 1e-3);
  });
}

const REVISION = '76b303ec28c466e9df37f4745dfb7aef20ab87ae';

test('a page fetches a backbone once, and gets the same features', async (t) => {
  const { name, weights } = await loadBackbone();
  const hub = writeFiles(scratchFolder(), [
    { name: `${name}/resolve/${REVISION}/model.safetensors`, data: Buffer.from(await weights.arrayBuffer()) },
  ]);
  const [browser, server] = await Promise.all([launchChromium(), serve({ mounts: { '/hub': hub } })]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  await page.evaluate(async () => void (await (await import('/dist/data.js')).loadBackbone({ hub: '/hub' })));
  await page.reload();
  const features = await page.evaluate(
    async (data) => {
      const { loadBackbone, readPhotos } = await import('/dist/data.js');
      const image = new ImageData(Uint8ClampedArray.from(data), 224);
      const set = await readPhotos({ image, label: 'a' }, { backbone: await loadBackbone({ hub: '/hub' }) });
      return [...set.photos[0].features];
    },
    [...picture(224, 224).data],
  );
  assert.ok(largestGap(features, floats(`${BACKBONES[0]}.published.bin`)) < 1e-3);
  assert.equal(server.requests.filter((path) => path.startsWith('/hub')).length, 1);
});

/** The first `count` images of each of Fashion-MNIST's classes. */
function clothes(part, count) {
  const { x, y } = readDigits(fashionMnistFolder(), part, 20 * count);
  const taken = Array(10).fill(0);
  return [...y.data.entries()]
    .filter(([, label]) => taken[label]++ < count)
    .map(([i, label]) => ({
      label: String(label),
      image: draw(28, 28, (u, v) => Array(3).fill(x.data[i * 784 + v * 28 + u])),
    }));
}

test('with 20 images a class, the default backbone clearly beats training from scratch', async (t) => {
  const accuracy = async (title, options) => {
    const set = await readPhotos(clothes('train', 20), options);
    const { model } = await train(await preparePhotos(set, { test: 0 }), { model: { seed: 1 } });
    const { metrics } = await evaluate(model, clothes('t10k', 100));
    await model.dispose();
    t.diagnostic(`${title}: ${JSON.stringify(metrics.accuracy)}`);
    return metrics.accuracy.model;
  };
  const scratch = await accuracy('from scratch', {});
  const transfer = await accuracy('on the backbone', { backbone: await loadBackbone() });
  assert.ok(transfer.low > scratch.high, 'the 95% intervals do not overlap');
});
