// Sets of photos as people, Kaggle and Roboflow lay them out.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspectPhotos, listPhotos, readPhotos } from '../../../dist/data.js';
import { caseFile, homegrad, json, scratch } from '../../support/command-line.mjs';
import { png, stripes, writeFiles } from './support.mjs';

/** Paths with a space between each two, and the texts of some more files. */
const filesOf = (paths, texts = {}) =>
  [...paths.split(/\s+/).map((name) => [name, '']), ...Object.entries(texts)].map(
    ([name, text]) => new File([text], name),
  );

/** Each image's class, with ! if it is held out, or - if it is skipped. */
async function classesOf(paths, texts, options) {
  const { photos } = await listPhotos(filesOf(paths, texts), options);
  const found = new Map(photos.map(({ name, label, heldOut }) => [name, label + (heldOut ? '!' : '')]));
  return paths
    .split(/\s+/)
    .map((path) => found.get(path) ?? '-')
    .join(' ');
}

async function assertClasses(cases) {
  for (const [paths, expected, ...rest] of cases) assert.equal(await classesOf(paths, ...rest), expected, paths);
}

for (const [name, classes, heldOut] of [
  ['photos-seg-train-test.zip', { box: 15, disc: 15 }, 10],
  ['photos-classes-csv.zip', { box: 14, disc: 14 }, 12],
  ['photos-gbk-names.zip', { 猫: 6, 狗: 6 }, 0],
  ['photos-16-bit-dim.zip', { across: 20, upright: 20 }, 0],
]) {
  test(`${name} is read by the library and the command line`, async () => {
    for (const summary of [
      await inspectPhotos(await readPhotos(caseFile(name))),
      await json('inspect', caseFile(name)),
    ]) {
      assert.deepEqual(Object.fromEntries(summary.classes.map(({ label, count }) => [label, count])), classes);
      assert.equal(summary.heldOut, heldOut);
      assert.deepEqual(
        summary.warnings.filter(({ code }) => code !== 'duplicatePhotos'),
        [],
      );
    }
  });
}

test('the given test part is what is scored', async () => {
  const { examples, split } = await json('train', caseFile('photos-seg-train-test.zip'), '--epochs', 1);
  assert.deepEqual([examples, split], [10, 'given']);
});

test('parts go by any usual name, inside wrappers', () =>
  assertClasses([
    ['x/training_set/training_set/a/1.jpg x/training_set/training_set/b/1.jpg x/test_set/test_set/a/1.jpg', 'a b a!'],
    ['Train/a/1.jpg Train/b/1.jpg Val/A/1.jpg Testing/b/1.jpg', 'a b a! b!'],
    ['fruit_train/a/1.jpg fruit_train/b/1.jpg fruit_test/b/1.jpg fruit_pred/fruit_pred/7.jpg', 'a b b! -'],
    ['set/set/train/a/1.jpg set/set/train/b/1.jpg set/set/valid/a/1.jpg test/test/1.jpg', 'a b a! -'],
    ['train/images/a/1.jpg train/images/b/1.jpg test/images/b/1.jpg', 'a b b!'],
    ['训练集/猫/1.jpg 训练集/狗/1.jpg 测试集/狗/1.jpg', '猫 狗 狗!'],
    ['a/train/1.jpg a/test/1.jpg b/train/1.jpg b/test/1.jpg', 'a a! b b!'],
    ['a/1.jpg b/1.jpg test/a/1.jpg test/b/1.jpg', 'a b a! b!'],
    ['rps/a/1.jpg rps/b/1.jpg rps-test-set/a/1.jpg rps-test-set/b/1.jpg', 'a b a! b!'],
    ['flowers/a/1.jpg flowers/b/1.jpg test/a/1.jpg test/b/1.jpg', 'a b a! b!'],
    ['cat_train/1.jpg cat_test/1.jpg dog_train/1.jpg dog_test/1.jpg', 'cat cat! dog dog!'],
    ['train/cats/1.jpg train/dogs/1.jpg test/cat/1.jpg test/test_dogs/1.jpg', 'cats dogs cats! dogs!'],
    ['set/cover.png set/data/a/1.jpg set/data/b/1.jpg', '- a b'],
  ]));

test('a folder of photos to predict for is no class', () =>
  assertClasses([
    ['train/a/1.jpg train/b/1.jpg test/1.jpg single_prediction/1.jpg', 'a b - -'],
    ['train/a/1.jpg train/b/1.jpg test/unknown/1.jpg', 'a b -'],
    ['train/a/1.jpg train/b/1.jpg test/a/1.jpg samples/1.jpg blurred/a/1.jpg', 'a b a! - -'],
    ['train/1.png valid/1.png test/1.png', '- - -'],
  ]));

test('a class keeps a name that a part or a mask might have', () =>
  assertClasses([
    ['car/1.jpg train/1.jpg bus/1.jpg', 'car train bus'],
    ['train/train/1.jpg train/car/1.jpg test/train/1.jpg', 'train car train!'],
    ['valid/1.jpg invalid/1.jpg blurred/1.jpg', 'valid invalid blurred'],
    ['test/1.jpg control/1.jpg', 'test control'],
    ['exam/1.jpg homework/1.jpg test/1.jpg', 'exam homework test'],
    ['test/1.jpg valid/1.jpg', 'test valid'],
    ['test/p/1.jpg test/q/1.jpg control/p/1.jpg control/q/1.jpg', 'test test control control'],
    ['train/1.jpg car/1.jpg bus/1.jpg test/car/1.jpg test/train/1.jpg', 'train car bus car! train!'],
    ['images/1.jpg masks/1.jpg hats/1.jpg', 'images masks hats'],
    ['photos/1.jpg labels/1.jpg receipts/1.jpg', 'photos labels receipts'],
    ['bullet_train/1.jpg test_tube/1.jpg tree/1.jpg', 'bullet_train test_tube tree'],
    ['mask/1.jpg no_mask/1.jpg face/1.jpg', 'mask no_mask face'],
    ['train/mask/1.jpg train/bare/1.jpg test/mask/1.jpg', 'mask bare mask!'],
    ['cat/tabby_1.jpg cat/tabby_2.jpg dog/pug_1.jpg dog/pug_2.jpg', 'cat cat dog dog'],
  ]));

test('a set that was packed again inside itself counts once, and masks are no photos', () =>
  assertClasses([
    ['f/rose/1.jpg f/iris/1.jpg f/f/rose/1.jpg f/f/iris/1.jpg', 'rose iris - -'],
    ['train/a/1.jpg train/b/1.jpg test/a/1.jpg x/train/a/1.jpg x/train/b/1.jpg x/test/a/1.jpg', 'a b a! - - -'],
    ['a/1.png a/1_mask.png a/1_mask_2.png b/1.png', 'a - - b'],
  ]));

test('names of files give classes', () =>
  assertClasses([
    ['train/cat.0.jpg train/cat.1.jpg train/dog.0.jpg train/dog.1.jpg test1/1.jpg', 'cat cat dog dog -'],
    ['pets/sea_lion_1.jpg pets/Sea_Lion_2.jpg pets/fox(1).jpg pets/fox(2).jpg', 'Sea_Lion Sea_Lion fox fox'],
    ['rain1.jpg rain2.jpg sun1.jpg sun2.jpg', 'rain rain sun sun'],
    ['cat/IMG_1.jpg cat/IMG_2.jpg cat/DSC_1.jpg cat/DSC_2.jpg', 'cat cat cat cat'],
  ]));

test('tables give classes, parts and groups', async () => {
  const kaggle = 'train/1.jpg train/2.jpg train/03.jpg test/1.jpg';
  await assertClasses([
    [
      kaggle,
      'a None a -',
      { 'train.csv': 'id,label\n1,a\n2,None\n03,a\n', 'sample_submission.csv': 'id,label\n1,a\n' },
    ],
    [kaggle, 'cat cat - -', { 'train.csv': 'Pets\n\nid,label\n1,cat\n2,Cat \n03,NA\n' }],
    [kaggle, '0 1 1 -', { 'labels.csv': ',image_id,has_cactus\n1,2.jpg,1\n2,1.jpg,0\n3,03.jpg,1\n' }],
    [kaggle, 'a b a b!', { 'train.csv': '1,a\n2,b\n03,a\n', 'test.csv': 'id;class\n1;b\n' }],
    [kaggle, 'a b - -', { 'train/_classes.csv': 'filename, a, b\n1.jpg, 1, 0\n2.jpg, 0, 1\n03.jpg, 1, 1\n' }],
    [kaggle, '0 1 0 -', { 'train.csv': 'id,target,old\n1,0,1\n2,1,1\n03,0,0\n', 'test.csv': 'id,old\n1,1\n' }],
    [kaggle, '0 1 0 -', { 'train.csv': 'id,label\n1,0\n2,1\n03,0\n', 'test.csv': 'id,label\n1,-1\n' }],
    [
      kaggle,
      'index label - label!',
      {
        'train/_classes.csv': 'filename, index, label\n1.jpg, 1, 0\n2.jpg, 0, 1\n03.jpg, 0, 0\n',
        'test/_classes.csv': 'filename, label\n1.jpg, 1\n',
      },
    ],
    ['i/p.png i/q.png', 'a b!', { 'l.csv': 'file,label,is_valid\np.png,a,False\nq.png,b,True\n' }],
    ['a/p.jpg a/q.jpg b/r.jpg', 'a a! b', { 'l.csv': 'file,label,split\np,a,train\nq,a,test\nr,b,train\n' }],
    ['valid/p.jpg invalid/q.jpg', 'valid invalid', { 'predictions.csv': 'file,label\np,x\nq,y\n' }],
    ['i/p.png i/q.png', 'a b!', { 'all.csv': 'Pets\npath,split,breed\nC:\\i\\P.JPG,train,a\ni/q.png,test,b\n' }],
    ['images_1/p.jpg images_2/q.jpg', 'x y', { 'meta.csv': 'image,sex,dx\np,f,x\nq,m,y\n' }],
    ['a/p.jpg b/q.jpg', 'a b', { 'meta.csv': 'image,sex,category\np,f,x\nq,m,y\n' }],
    ['a/p.jpg b/q.jpg', 'f m', { 'meta.csv': 'image,sex,category\np,f,x\nq,m,y\n' }, { target: 'Sex' }],
    [
      'Train/0/p.png Train/1/q.png Test/r.png',
      '0 1 1!',
      { 'Test.csv': 'Roi.X1,Roi.Y1,ClassId,Path\n5,5,1,Test/r.png\n' },
    ],
  ]);
  const rows = Array.from({ length: 12 }, (_, i) => `${i},P${i >> 1},${i % 2}`);
  const paths = rows.map((_, i) => `${i}.jpg`).join(' ');
  const { photos, skipped } = await listPhotos(filesOf(paths, { 't.csv': `id,patient_id,sick\n${rows.join('\n')}` }));
  assert.deepEqual([photos.map(({ label, group }, i) => `${i},${group},${label}`), skipped], [rows, []]);
  const filed = rows.map((_, i) => `${i % 2}/${i}.jpg`).join(' ');
  const grouped = await listPhotos(filesOf(filed, { 't.csv': `id,patient_id,sick\n${rows.join('\n')}` }));
  assert.deepEqual(
    grouped.photos.map(({ label, group }, i) => `${i},${group},${label}`),
    rows,
  );
});

test('a set that is labelled for another task is refused by name', async () => {
  const roboflow = 'train/images/cat_1.jpg train/images/cat_2.jpg train/images/dog_1.jpg valid/images/dog_2.jpg';
  for (const [paths, texts, message] of [
    [roboflow, { 'train/labels/cat_1.txt': '0 0.5 0.5 0.2 0.2\n' }, /cat_1.txt holds YOLO boxes, for object detection/],
    [roboflow, { 'train/labels/cat_1.txt': '0 0.1 0.1 0.2 0.2 0.3 0.1\n' }, /YOLO outlines for segmentation/],
    [roboflow, { 'train/_annotations.coco.json': '{"annotations":[{"bbox":[1,2,3,4]}]}' }, /COCO boxes/],
    [roboflow, { 'train/_annotations.csv': 'filename,class,xmin,ymin\ncat_1.jpg,cat,1,2\n' }, /a table of boxes/],
    ['JPEGImages/1.jpg', { 'Annotations/1.xml': '<annotation><bndbox>' }, /Pascal VOC boxes/],
    ['1.jpg', { '1.json': '{"shapes":[{"shape_type":"polygon"}]}' }, /LabelMe boxes or outlines/],
    ['images/1.jpg masks/1.png', {}, /masks\/1.png is a mask for segmentation/],
    ['train/1.jpg train_masks/1_mask.gif test/2.jpg', {}, /is a mask for segmentation/],
    ['p.jpg q.jpg', { 't.csv': 'id,hat,beard\np,1,1\nq,0,0\n' }, /several classes or none.*option target/],
    ['p.jpg q.jpg', { 't.csv': 'id,sex,hair\np,f,red\nq,m,red\n' }, /"sex", "hair"; say which.*option target/],
  ]) {
    await assert.rejects(listPhotos(filesOf(paths, texts)), { code: 'invalidData', message });
  }
  assert.equal(await classesOf('a/1.jpg b/2.jpg', { 'a/1.xml': '<bndbox>' }), 'a b');
});

test('formats that nothing here decodes are refused by name', async () => {
  for (const [extension, data, message] of [
    ['dcm', '', /DICOM cannot be decoded here; save it as a PNG/],
    ['NEF', '', /Camera RAW cannot be decoded/],
    ['tif', 'II*\0', /TIFF cannot be decoded here; save it as/],
    ['heic', '\0\0\0\x18ftypheic', /HEIC cannot be decoded/],
    ['jpg', `${' '.repeat(128)}DICM`, /DICOM cannot be decoded/],
  ]) {
    writeFiles(
      `${scratch}/${extension}`,
      ['a', 'b'].map((label) => ({ name: `${label}/1.${extension}`, data })),
    );
    const { code, stderr } = await homegrad('inspect', extension);
    assert.notEqual(code, 0);
    assert.match(stderr, message);
  }
});

test('many files that are skipped for one reason make one warning', async () => {
  const folders = ['train/a', 'train/b', ...Array(40).fill('test')];
  const set = await readPhotos(
    folders.map((folder, i) => ({ name: `${folder}/${i}.png`, data: png(stripes('down', i)) })),
  );
  const warnings = (await inspectPhotos(set)).warnings.filter(({ code }) => code === 'skippedFile');
  assert.deepEqual([set.skipped.length, warnings.length], [40, 1]);
  assert.match(warnings[0].message, /test\/2.png and 39 more like it: it has no class/);
});
