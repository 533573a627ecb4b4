// The command's help, and what it says to bad usage and bad files.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';

import { idxFile } from '../data/idx-file.mjs';
import { digits, homegrad, write } from './harness.mjs';

const { images, labels } = digits('train', 10);
const pair = (folder, x, y) => ({ [`${folder}/train-images-idx3-ubyte`]: x, [`${folder}/train-labels-idx1-ubyte`]: y });
const spec = (changes) =>
  JSON.stringify({ input: [784], layers: [{ type: 'dense', units: 10 }], loss: 'crossEntropy', ...changes });
write({
  ...pair('good', images, labels),
  ...pair('cut', images.subarray(0, 5000), labels),
  ...pair('uneven', images, idxFile('uint8', [3], [1, 2, 3])),
  ...pair('halves', images, idxFile('float32', [10], Array(10).fill(0.5))),
  'unlabelled/train-images-idx3-ubyte': images,
  'two/digits-train-images-idx3-ubyte': images,
  'two/letters-train-images-idx3-ubyte': images,
  'rows/images.idx': idxFile('uint8', [2, 5], new Uint8Array(10)),
  'rows/labels.idx': idxFile('uint8', [2], [0, 1]),
  'broken.json': '{"input": [784],',
  'named.json': JSON.stringify({ inputs: { a: [784] }, layers: [{ type: 'dense', units: 10 }], loss: 'crossEntropy' }),
  'null.json': 'null',
  'table.csv': ['a,b', ...Array.from({ length: 20 }, (_, i) => `${i % 7},${i % 2}`)].join('\n'),
  'typo.json': spec({ layers: [{ type: 'dence', units: 10 }] }),
  'narrow.json': spec({ input: [100] }),
});
await homegrad('train good --epochs 1 --out good.model');

test('--version and --help answer on standard output', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
  assert.deepEqual(await homegrad('--version'), { code: 0, stdout: `${version}\n`, stderr: '' });
  assert.match((await homegrad('--help')).stdout, /train DATA[^]*evaluate MODEL DATA[^]*predict MODEL DATA/);
});

test('the manual, or the reference of the options that it points to, has every flag that the help lists', async () => {
  const manual = readFileSync(new URL('../../docs/command-line.md', import.meta.url), 'utf8');
  const reference = readFileSync(new URL('../../docs/reference/data-options.md', import.meta.url), 'utf8');
  for (const command of ['train', 'evaluate', 'predict']) {
    const flags = (await homegrad(`${command} --help`)).stdout.match(/--[a-z-]+/g);
    for (const flag of flags) {
      const option = flag.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase());
      assert.ok(manual.includes(flag) || reference.includes(`| \`${option}\``), `${command} ${flag}`);
    }
  }
});

describe('a refusal', { concurrency: 2 }, () => {
  for (const [line, exitCode, message] of [
    ['', 2, /expected a command/],
    ['trian good', 2, /train, evaluate, predict.*\) but got "trian"/],
    ['train', 2, /train expects DATA but got nothing/],
    ['train good --epoch 3', 2, /no option --epoch; did you mean --epochs\?/],
    ['train good --quickly', 2, /no option --quickly; it takes .*--epochs/],
    ['train good --epochs 1.5', 2, /--epochs expects a whole number of at least 1 but got "1.5"/],
    ['train good --out --json', 2, /--out expects MODEL but got nothing/],
    ['train good --learning-rate -1', 2, /--learning-rate expects a number of at least 0/],
    ['train good --model big', 2, /--model expects mlp, cnn/],
    ['train rows --model cnn', 1, /--model cnn expects images .* \[5\]; use --model mlp/],
    ['train good --backend webgl2', 1, /^homegrad: (?!mlp).*webgl/i],
    ['train missing', 1, /missing: no such file or directory/],
    ['train good --out missing/model', 1, /^homegrad: cannot write missing\/model: no such file/],
    ['train good --out good', 1, /^homegrad: cannot write good: it is not a regular file/],
    ['train good --out good/train-images-idx3-ubyte', 1, /is one of the inputs/],
    ['train cut', 1, /cut.train-images-idx3-ubyte: the IDX file is truncated/],
    ['train uneven', 1, /10 examples but train-labels-idx1-ubyte holds 3 labels/],
    ['train halves', 1, /the labels have 0.5/],
    ['train unlabelled', 1, /found no labels/],
    ['train two', 1, /several data sets/],
    ['train good --model broken.json', 1, /broken.json: expected a model spec in JSON/],
    ['train good --model typo.json', 1, /typo.json: .*dence/],
    ['train good --model named.json', 1, /named.json: .*input and loss, but this one has named inputs/],
    ['train table.csv --target b --model null.json', 1, /null.json: spec: expects an object, but got null/],
    ['train good --model narrow.json', 1, /100.*28, 28/],
    ['evaluate good.model good', 1, /expected a file such as t10k-images-idx3-ubyte but found only train-images/],
    ['evaluate good good.model', 1, /give the model file before the data/],
    ['predict typo.json good', 1, /^homegrad: typo.json: /],
  ]) {
    test(`of "${line}" names the cause`, async () => {
      const { code, stdout, stderr } = await homegrad(line);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /\n +at /, 'a stack trace');
      assert.deepEqual({ code, stdout }, { code: exitCode, stdout: '' });
    });
  }
});
