// Every way to give points must put them at the same place in the upright image.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

import { findAnnotations, prepareKeypoints, readKeypoints } from '../../../dist/data.js';
import { png } from './support.mjs';

/** Black, 40 by 20, with one white pixel whose centre is at (10.5, 4.5). */
const image = {
  width: 40,
  height: 20,
  data: new Uint8Array(3200).map((_, i) => (i % 4 === 3 || i >> 2 === 170 ? 255 : 0)),
};
const filesOf = (files) => Object.entries(files).map(([name, data]) => new File([data], name));
const read = (files, options) =>
  readKeypoints(filesOf({ 'a.png': png(image), 'b.png': png(image), ...files }), options);
const round = (value) => Math.round(100 * value) / 100;
const pointsOf = ({ images }) =>
  images.map(({ points }) => points.map((point) => point && [round(point.x), round(point.y)]));

function coco(keypoints, size = { width: 40, height: 20 }) {
  return JSON.stringify({
    images: ['a.png', 'b.png'].map((name, id) => ({ id, file_name: name, ...size })),
    annotations: keypoints.map(([id, ...values]) => ({ image_id: id, category_id: 7, keypoints: values })),
    categories: [{ id: 7, name: 'cat', keypoints: ['nose', 'tail'], skeleton: [[1, 2]] }],
  });
}

const LONG = 'image,joint,x,y\na.png,nose,10.5,4.5\na.png,tail,30,12\nb.png,nose,7,8\n';
const EXPECTED = [
  [
    [10.5, 4.5],
    [30, 12],
  ],
  [[7, 8], null],
];

for (const [form, [name, text, options]] of Object.entries({
  'COCO with a hidden joint': [
    'p.json',
    coco([
      [0, 10.5, 4.5, 2, 30, 12, 2],
      [1, 7, 8, 2, 5, 5, 1],
    ]),
  ],
  'COCO with a BOM, labelled at twice the size': [
    'p.json',
    `\ufeff${coco(
      [
        [0, 21, 9, 2, 60, 24, 2],
        [1, 14, 16, 2, 0, 0, 0],
      ],
      { width: 80, height: 40 },
    )}`,
  ],
  'a row for each joint': ['p.csv', LONG],
  'UTF-16': ['p.csv', Buffer.from(`\ufeff${LONG}`, 'utf16le')],
  'a row for each image': [
    'p.csv',
    'File;nose_x;nose_y;tail_x;tail_y\r\nC:\\cats\\A.PNG;10,5;4,5;30;12\r\nb;7;8;;\r\n',
  ],
  'a column of visibility': [
    'p.csv',
    'image,joint,x,y,visible\na.png,nose,10.5,4.5,1\na.png,tail,30,12,1\nb.png,nose,7,8,1\nb.png,tail,3,3,0\n',
  ],
  'a point outside': ['p.csv', `${LONG}b.png,tail,-1,-1\n`],
  fractions: [
    'p.csv',
    'image,noseX,noseY,tailX,tailY\na.png,0.2625,0.225,0.75,0.6\nb.png,0.175,0.4,NA,NA\n',
    { coordinates: 'fractions' },
  ],
})) {
  test(`reads ${form}`, async () => {
    const data = await read({ [name]: text }, options);
    assert.deepEqual([data.joints, data.annotations, pointsOf(data)], [['nose', 'tail'], name, EXPECTED]);
  });
}

test('reads frames given in code, and a zip', async () => {
  const frames = [
    { image, points: { nose: [10.5, 4.5], tail: { x: 30, y: 12 } } },
    { image: png(image), points: { tail: { x: 1, y: 1, visible: false }, nose: [7, 8] } },
  ];
  assert.deepEqual(pointsOf(await readKeypoints(frames)), EXPECTED);

  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, data] of Object.entries({ 'c/i/a.png': png(image), 'c/i/b.png': png(image), 'c/p.csv': LONG })) {
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(data))));
  }
  const zip = await writer.close();
  assert.deepEqual(await findAnnotations(zip), ['c/p.csv']);
  assert.deepEqual(pointsOf(await readKeypoints(zip)), EXPECTED);
  assert.deepEqual(await findAnnotations(filesOf({ 'a.png': png(image), 'p.csv': 'image,label\na.png,cat\n' })), []);
});

test('points on stored pixels follow each EXIF orientation', async () => {
  for (let orientation = 1; orientation <= 8; orientation++) {
    const files = { 'a.png': png(image, orientation), 'p.json': coco([[0, 10.5, 4.5, 2, 0, 0, 0]]) };
    // Where the stated size is that of the stored pixels alone, no option is needed.
    const [{ points, width, height, preview }] = (await read(files, orientation < 5 ? { coordinates: 'stored' } : {}))
      .images;
    assert.deepEqual([width, height], orientation < 5 ? [40, 20] : [20, 40]);
    const [x, y] = [(points[0].x / width) * preview.width, (points[0].y / height) * preview.height].map(Math.floor);
    assert.ok(preview.pixels[3 * (y * preview.width + x)] > 128, `orientation ${orientation}`);
  }
  const upright = await read({ 'a.png': png(image, 6), 'p.csv': 'image,joint,x,y\na.png,nose,15.5,30\n' });
  assert.deepEqual(pointsOf(upright), [[[15.5, 30]]]);
});

test('names what it leaves out', async () => {
  const { images, warnings } = await read({
    'b.png': 'not a picture',
    'c.png': png(image),
    'p.csv': `${LONG}d.png,nose,3,3\n`,
  });
  assert.equal(images.length, 1);
  const named = warnings.map(({ code, subject }) => `${code} ${subject}`);
  assert.deepEqual(named, ['skippedFile b.png', 'skippedFile d.png', 'unlabelledImage c.png']);

  const crowd = await read({
    'p.json': coco([
      [0, 3, 3, 2, 0, 0, 0],
      [0, 10.5, 4.5, 2, 30, 12, 2],
      [1, 7, 8, 2, 0, 0, 0],
    ]),
  });
  assert.deepEqual([pointsOf(crowd), crowd.warnings[0].code, crowd.skeleton], [EXPECTED, 'severalSubjects', [[0, 1]]]);
});

test('warns of a joint that may be misspelt', async () => {
  const { warnings } = await readKeypoints(
    ['nose', 'nose', 'nsoe'].map((name) => ({ image, points: { [name]: [5, 5] } })),
  );
  assert.deepEqual(
    warnings.map(({ code, subject }) => [code, subject]),
    [['rareJoint', 'nsoe']],
  );
});

test('refuses bad points, and says where', async () => {
  for (const [files, message, options] of [
    [{}, /no file of points/],
    [{ 'p.csv': LONG, 'q.csv': LONG }, /several files hold points \(p.csv, q.csv\)/],
    [{ 'p.csv': `${LONG}a.png,nose,1,2\n` }, /p.csv: rows 2 and 5 both place "nose" in "a.png"/],
    [{ 'p.csv': `${LONG}b.png,tail,9,\n` }, /row 5, column "y": expected a number/],
    [{ 'p.csv': 'image,joint,x,y\na.png,nose,0.5,0.25\n' }, /"fractions"/],
    [{ 'p.json': coco([[0, 5, 5, 2]]) }, /annotations\[0\]: expected 6 numbers/],
    [{ 'p.json': coco([[9, 5, 5, 2, 0, 0, 0]]) }, /no image has the id 9/],
    [
      { 'p.json': coco([[0, 5, 5, 2, 0, 0, 0]], { width: 30, height: 30 }) },
      /labelled at 30 by 30 pixels but is 40 by 20/,
    ],
    [{ 'p.json': coco([[0, 5, 5, 2, 0, 0, 0]]) }, /no category "dog"/, { category: 'dog' }],
    [{ 'p.csv': LONG }, /aborted/, { signal: AbortSignal.abort() }],
  ]) {
    await assert.rejects(read(files, options), { name: 'HomegradError', message });
  }
  await assert.rejects(readKeypoints([{ image, points: { nose: [1, NaN] } }]), /frame 1, nose: expected/);
  await assert.rejects(prepareKeypoints(await read({ 'p.csv': LONG }), { size: 70 }), /size.*multiple of 16/);
});
