// Sets of keypoints as Roboflow, DeepLabCut, LabelMe and YOLO write them.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { findAnnotations, prepareKeypoints, readKeypoints } from '../../../dist/data.js';
import { caseFile, json } from '../../support/command-line.mjs';
import { png } from './support.mjs';

const blank = png({ width: 40, height: 20, data: new Uint8Array(3200) });
const filesOf = (images, texts) =>
  [...images.split(' ').map((name) => [name, blank]), ...Object.entries(texts)].map(
    ([name, data]) => new File([data], name),
  );
const rounded = (points) =>
  points.map((point) => point && [point.x, point.y].map((value) => Math.round(100 * value) / 100));

/** The joints, and by each image's name its points. A held-out image has ! after its name. */
async function read(images, texts, options) {
  const data = await readKeypoints(filesOf(images, texts), options);
  const entries = data.images.map(({ name, heldOut, points }) => [
    name + (heldOut ? '!' : ''),
    JSON.stringify(rounded(points)),
  ]);
  return {
    joints: data.joints.join(),
    ...Object.fromEntries(entries),
    warnings: data.warnings.map(({ code }) => code).join(),
  };
}

for (const [name, heldOut] of [
  ['keypoints-split-coco.zip', 4],
  ['keypoints-deeplabcut.zip', 0],
  ['keypoints-labelme.zip', 0],
]) {
  test(`${name} is read by the library and the command line`, async () => {
    const { joints, images } = await readKeypoints(caseFile(name));
    assert.deepEqual(
      [joints, images.length, images.filter((image) => image.heldOut).length],
      [['head', 'tail'], 12, heldOut],
    );
    assert.equal(
      JSON.stringify(rounded(images.find((image) => image.name.endsWith('f0.png')).points)),
      '[[17,24],[22,28]]',
    );
    const told = await json('inspect', caseFile(name));
    assert.deepEqual(
      [told.joints.map((joint) => joint.name), told.images, told.heldOut, told.warnings],
      [joints, 12, heldOut, []],
    );
  });
}

test('the given part is what is scored, without a copy of a training image', async () => {
  const data = await readKeypoints(caseFile('keypoints-split-coco.zip'));
  const images = [{ ...data.images[0], heldOut: true }, ...data.images];
  const problem = await prepareKeypoints({ ...data, images }, { size: 48 });
  assert.equal(problem.split, 'given');
  assert.equal(problem.data.x.shape[0], 8 * 256);
  assert.match(problem.warnings.find(({ code }) => code === 'seenInTraining').message, /^1 /);
});

test('COCO in parts, whose images have the same names and whose joints differ in order', async () => {
  const coco = (keypoints, values) =>
    JSON.stringify({
      images: [{ id: 1, file_name: '0.png' }],
      categories: [{ id: 1, keypoints }],
      annotations: values ? [{ image_id: 1, category_id: 1, keypoints: values }] : [],
    });
  const texts = {
    'annotations/keypoints_train2017.json': coco(['nose', 'tail'], [5, 6, 2, 7, 8, 2]),
    'annotations/keypoints_val2017.json': coco(['Tail', 'nose'], [9, 10, 2, 11, 12, 2]),
    'annotations/keypoints_test2017.json': coco(['nose', 'tail']),
  };
  assert.deepEqual(await read('train2017/0.png val2017/0.png', texts), {
    joints: 'nose,tail',
    'train2017/0.png': '[[5,6],[7,8]]',
    'val2017/0.png!': '[[11,12],[9,10]]',
    warnings: '',
  });
});

test('DeepLabCut, with several videos and animals, and paths from Windows', async () => {
  const single =
    'scorer,me,me,me,me\r\nbodyparts,nose,nose,tail,tail\r\ncoords,x,y,x,y\r\nlabeled-data\\a\\0.png,5.5,6,,\r\n';
  const several = [
    'scorer,,,me,me,me,me,me,me,me,me',
    'individuals,,,one,one,one,one,two,two,two,two',
    'bodyparts,,,nose,nose,tail,tail,nose,nose,tail,tail',
    'coords,,,x,y,x,y,x,y,x,y',
    'labeled-data,b,0.png,1,2,,,7,8,9,10',
  ].join('\n');
  const texts = {
    'p/labeled-data/a/CollectedData_me.csv': single,
    'p/labeled-data/a/machinelabels.csv': 'scorer,n,n,n\nbodyparts,nose,nose,nose\ncoords,x,y,likelihood\n0.png,1,1,1',
    'p/labeled-data/b/CollectedData_me.csv': several,
    'p/training-datasets/iteration-0/CollectedData_me.csv': single,
  };
  assert.deepEqual(await read('p/labeled-data/a/0.png p/labeled-data/b/0.png', texts), {
    joints: 'nose,tail',
    'p/labeled-data/a/0.png': '[[5.5,6],null]',
    'p/labeled-data/b/0.png': '[[7,8],[9,10]]',
    warnings: 'severalSubjects',
  });
  await assert.rejects(read('0.png', { 'c.csv': single.replace('5.5', 'far') }), /c.csv: row 4, column 2: .*"far"/);
});

test('LabelMe, with other shapes, a renamed pair and an image that has no points', async () => {
  const point = (label, x, y, group_id = null) => ({ label, points: [[x, y]], group_id, shape_type: 'point' });
  const file = (imagePath, ...shapes) => JSON.stringify({ shapes, imagePath, imageWidth: 40, imageHeight: 20 });
  const box = {
    label: 'cat',
    points: [
      [0, 0],
      [9, 9],
    ],
    shape_type: 'rectangle',
  };
  const texts = {
    'i/a.json': file('b.png', box, point('nose', 5, 6), point('tail', 7, 8)),
    'j/b.json': file('..\\i\\b.png', point('tail', 3, 3, 1), point('tail', 9, 10, 2), point('nose', 11, 12, 2)),
    'i/c.json': file('c.png', box),
  };
  assert.deepEqual(await read('i/a.png i/b.png i/c.png', texts), {
    joints: 'nose,tail',
    'i/a.png': '[[5,6],[7,8]]',
    'i/b.png': '[[11,12],[9,10]]',
    warnings: 'severalSubjects,unlabelledImage',
  });
});

test('YOLO pose, with and without visibility and names', async () => {
  const images = 'train/images/0.png valid/images/0.png';
  const texts = (yaml, train, valid) => ({
    'data.yaml': yaml,
    'README.txt': 'x',
    'train/labels/0.txt': train,
    'valid/labels/0.txt': valid,
  });
  const roboflow = texts(
    "train: ../train/images\n\nkpt_shape: [2, 3]\nflip_idx: [0, 1]\nnames: ['cat']\n",
    '0 0.5 0.5 1 1 0.25 0.5 2 0.5 0.25 2',
    '0 0.5 0.5 1 1 0.75 0.1 2 0 0 0\n',
  );
  const points = { 'train/images/0.png': '[[10,10],[20,5]]', 'valid/images/0.png!': '[[30,2],null]', warnings: '' };
  assert.deepEqual(await read(images, roboflow), { joints: 'point 1,point 2', ...points });
  assert.deepEqual(await findAnnotations(filesOf(images, roboflow)), ['data.yaml']);
  const named = 'kpt_shape: # count, sizes\n- 2\n- 2\nkpt_names:\n  0:\n    - nose\n    - "tail tip"\n';
  const flat = texts(named, '0 .5 .5 1 1 0.25 0.5 0.5 0.25', '0 0.5 0.5 1 1 0.75 0.1 0 0');
  assert.deepEqual(await read(images, flat), { joints: 'nose,tail tip', ...points });
  await assert.rejects(read(images, { ...roboflow, 'data.yaml': named }), /train\/labels\/0.txt: expected 9 numbers/);
});

const cocoOf = (names, keypoints) =>
  JSON.stringify({
    images: names.map((file_name, id) => ({ id, file_name })),
    categories: [{ id: 1, keypoints: ['nose'] }],
    annotations: names.map((_, image_id) => ({ image_id, category_id: 1, keypoints })),
  });
const deepLabCutOf = (...rows) => ['scorer,me,me', 'bodyparts,nose,nose', 'coords,x,y', ...rows].join('\n');

test('the points of an image that is gone do not pass to its namesake', async () => {
  for (const texts of [
    { 'train/c.json': cocoOf(['0.png', '1.png'], [10, 5, 2]), 'val/c.json': cocoOf(['0.png'], [20, 10, 2]) },
    { 'a/train.json': cocoOf(['0.png', '1.png'], [10, 5, 2]), 'a/val.json': cocoOf(['0.png'], [20, 10, 2]) },
    { 'c.csv': deepLabCutOf('d/train/0.png,10,5', 'd/train/1.png,10,5', 'd/val/0.png,20,10') },
  ]) {
    assert.deepEqual(await read('train/1.png val/0.png', texts), {
      joints: 'nose',
      'train/1.png': '[[10,5]]',
      'val/0.png!': '[[20,10]]',
      warnings: 'skippedFile',
    });
  }
});

test("CVAT's subsets, LabelMe in folders of its own, and a table's column of parts", async () => {
  const labelMe = (x) =>
    JSON.stringify({ imagePath: 'old.png', shapes: [{ label: 'nose', points: [[x, 5]], shape_type: 'point' }] });
  for (const [first, texts] of [
    [
      'default',
      {
        'a/person_keypoints_default.json': cocoOf(['0.png'], [10, 5, 2]),
        'a/person_keypoints_Test.json': cocoOf(['0.png'], [20, 5, 2]),
      },
    ],
    ['Train', { 'labels/Train/0.json': labelMe(10), 'labels/Test/0.json': labelMe(20) }],
  ]) {
    assert.deepEqual(await read(`images/${first}/0.png images/Test/0.png`, texts), {
      joints: 'nose',
      [`images/${first}/0.png`]: '[[10,5]]',
      'images/Test/0.png!': '[[20,5]]',
      warnings: '',
    });
  }
  const table = { 'p.csv': 'image_id,nose_x,nose_y,split\n0.png,10,5,train\n1.png,20,5,val' };
  assert.deepEqual(await read('0.png 1.png', table), {
    joints: 'nose',
    '0.png': '[[10,5]]',
    '1.png!': '[[20,5]]',
    warnings: '',
  });
});

test('a visibility of 1 is hidden only where some point has a 2', async () => {
  const yolo = { 'data.yaml': 'kpt_shape: [1, 3]', '0.txt': '0 0.5 0.5 1 1 0.25 0.25 1' };
  for (const texts of [yolo, { 'c.json': cocoOf(['0.png'], [10, 5, 1]) }])
    assert.equal((await read('0.png', texts))['0.png'], '[[10,5]]');
  const mixed = await read('0.png 1.png', { ...yolo, '1.txt': '0 0.5 0.5 1 1 0.25 0.25 2' });
  assert.deepEqual([mixed['0.png'], mixed['1.png']], [undefined, '[[10,5]]']);
  assert.deepEqual(await findAnnotations(filesOf('0.png', { 'c.json': '[{"bbox":[1],"keypoints": [ ]}]' })), []);
});

test('other formats are refused by name', async () => {
  for (const [name, text, message] of [
    ['labels.slp', 'HDF', /SLEAP/],
    ['CollectedData_me.h5', 'HDF', /DeepLabCut keypoints as HDF5/],
    ['annotations.xml', '<image><points label="nose"', /CVAT keypoints/],
    ['export.json', '[{"value":{"keypointlabels":["nose"]}}]', /Label Studio keypoints.*give a COCO keypoints JSON/],
    ['0.txt', '0 0.5 0.5 1 1 0.25 0.5 2', /poses that lack their data.yaml/],
  ]) {
    await assert.rejects(read('0.png', { [name]: text }), { code: 'invalidData', message });
  }
});
