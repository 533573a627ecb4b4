// On a page, the browser decodes, and a model learns from and answers for whatever a canvas can draw.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readImage, readPhotos } from '../../../dist/data.js';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { serve } from '../../support/server.mjs';
import { corners, deepPng, EIGHT, fixture, largestGap, picture, png, QUARTERS } from './support.mjs';

test('photos on a page', async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  const read = (source, rule) =>
    page.evaluate(
      async ([source, rule]) => {
        const image = await (await import('/dist/data.js')).readImage(await (await fetch(source)).blob(), rule);
        return { ...image, pixels: [...image.pixels] };
      },
      [source, rule],
    );

  await t.test('files come out as they do in Node, with no decoder fetched', async () => {
    for (const [name, colours] of Object.entries(QUARTERS)) {
      const { pixels, width, height } = await read(`/tests/data/photos/fixtures/${name}`, EIGHT);
      assert.deepEqual([width, height], [64, 32], name);
      assert.ok(largestGap(corners(pixels), colours) <= 3, `${name}: ${corners(pixels)}`);
    }
    const [file, rule] = [png(picture(1000, 700)), { width: 50, height: 50, fit: 'cover' }];
    const { pixels } = await read(`data:image/png;base64,${file.toString('base64')}`, rule);
    assert.deepEqual(pixels, [...(await readImage(file, rule)).pixels]);
    assert.deepEqual(
      server.requests.filter((path) => path.endsWith('.wasm')),
      ['/dist/data.wasm'],
    );
  });

  await t.test('a dim 16-bit file comes out as it does in Node', async () => {
    const [file, rule] = [deepPng(16, 16, (x, y) => 20 + x * y), { ...EIGHT, autoLevels: true }];
    const { pixels } = await read(`data:image/png;base64,${file.toString('base64')}`, rule);
    assert.deepEqual(pixels, [...(await readImage(file, rule)).pixels]);
    assert.ok(pixels.at(-1) > 32);
  });

  await t.test("drafts are Node's, from workers, or from the page where their script does not load", async () => {
    const { pixels } = (await readPhotos({ image: fixture('megapixel.jpg'), label: 'a' }, { size: 16 })).photos[0];
    for (const isMissing of [false, true]) {
      const other = await openPage(browser, server.url);
      let asked = 0;
      await other.route('**/draft-worker.js*', (route) => (asked++, isMissing ? route.abort() : route.continue()));
      const { all, answers } = await other.evaluate(async () => {
        let answers = 0;
        Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
        globalThis.Worker = class extends globalThis.Worker {
          counting = this.addEventListener('message', () => answers++);
        };
        const image = await (await fetch('/tests/data/photos/fixtures/megapixel.jpg')).blob();
        const { readPhotos } = await import('/dist/data.js');
        const { photos } = await readPhotos(Array(8).fill({ image, label: 'a' }), { size: 16 });
        return { all: photos.map((photo) => [...photo.pixels]), answers };
      });
      assert.deepEqual(all, Array(8).fill([...pixels]));
      assert.deepEqual([asked > 0, answers], [true, isMissing ? 0 : 4]);
      await other.close();
    }
  });

  await t.test('frames are added one at a time, and anything drawable is answered for', async () => {
    const { labels, skipped } = await page.evaluate(async () => {
      const { predict, preparePhotos, readPhotos, train } = await import('/dist/data.js');
      const canvas = Object.assign(document.createElement('canvas'), { width: 48, height: 32 });
      const paint = (colour, n) => {
        const context = canvas.getContext('2d');
        context.clearRect(0, 0, 48, 32);
        context.fillStyle = colour;
        context.fillRect(n, 0, 40, 32);
        return canvas;
      };
      let set;
      for (const n of [0, 2, 4, 6, 8]) {
        for (const label of ['red', 'blue']) {
          set = await readPhotos({ image: paint(label, n), label }, set ? { addTo: set } : { size: 16 });
        }
      }
      const { model } = await train(await preparePhotos(set), { epochs: 60, model: { backend: 'wasm' } });
      const video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
      paint('red', 3);
      await video.play();
      const live = await predict(model, video);
      const sources = [
        await createImageBitmap(paint('red', 5)),
        new VideoFrame(paint('blue', 5), { timestamp: 0 }),
        paint('red', 1).getContext('2d').getImageData(0, 0, 48, 32),
        new File(['\0\0\0\x18ftypheic'], 'IMG_1.HEIC'),
        paint('blue', 3),
      ];
      const { predictions, skipped } = await predict(model, sources);
      return { labels: [...live.predictions, ...predictions].map(({ label }) => label), skipped };
    });
    assert.deepEqual(labels, ['red', 'red', 'blue', 'red', 'blue']);
    assert.deepEqual(
      skipped.map(({ name }) => name),
      ['IMG_1.HEIC'],
    );
  });
  assert.deepEqual(page.errors, []);
});
