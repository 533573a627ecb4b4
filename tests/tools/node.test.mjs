// The versions of Node.js that the docs name for development are ones that every tool accepts.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import semver from 'semver';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const { version: range } = JSON.parse(read('package.json')).devEngines.runtime;

test('every locked package runs on each Node.js of devEngines', () => {
  for (const lock of ['package-lock.json', 'bench/package-lock.json']) {
    for (const [name, { engines }] of Object.entries(JSON.parse(read(lock)).packages)) {
      assert.ok(semver.subset(range, engines?.node ?? '*'), `${name} needs Node.js ${engines?.node}`);
    }
  }
});

test('the README and CONTRIBUTING.md name those versions', () => {
  for (const page of ['README.md', 'CONTRIBUTING.md']) {
    const [sentence] = /You need Node\.js [^]*?\.\s/.exec(read(page));
    assert.deepEqual(sentence.match(/\d+(\.\d+)?/g), range.match(/\d+(\.\d+)?/g), page);
  }
});
