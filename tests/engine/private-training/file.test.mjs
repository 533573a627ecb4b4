// What a private model's file holds, and what it must not. Never replace the sample: add one for a new version.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { createModel, loadModel, privacySpent } from '../../../dist/index.js';
import { edited, fileOf, headerOf } from '../../api/checkpoints/header.mjs';
import { examples, SPEC } from './problems.mjs';

// SPEC after two epochs of examples(200) at batch 20, with a noise multiplier of 2.
const sample = readFileSync(new URL('../../api/model/samples/model-v1-private.safetensors', import.meta.url));
const spentBy = (steps) => privacySpent({ sampleRate: 0.1, noiseMultiplier: 2, steps, delta: 1e-5 });

test('version 1 loads with what it has spent, and goes on from that', async () => {
  const model = await loadModel(sample);
  assert.deepEqual([model.privacy.steps, model.privacy.delta], [20, 1e-5]);
  assert.ok(Math.abs(model.privacy.epsilon - (await spentBy(20))) < 1e-9);
  assert.deepEqual(model.history[1], { epoch: 2, loss: NaN, epsilon: model.privacy.epsilon });
  await model.fit(examples(200), { batchSize: 20, privacy: { noiseMultiplier: 2 } });
  assert.equal(model.privacy.epsilon, await spentBy(30));
});

test('the header is the same for other examples, other counts and other validation data, even in mid-epoch', async () => {
  const headerAfter = async (data, validation) => {
    const model = await createModel(SPEC, { backend: 'wasm', seed: 1 });
    await model.pause();
    const privacy = { epsilon: 2, examples: 900 };
    const fitting = model.fit(data, { batchSize: 300, epochs: 2, validation, privacy });
    for (let step = 0; step < 4; step++) await model.step();
    const { header } = headerOf(await model.save({ resumable: true }));
    await model.resume();
    assert.ok((await fitting).history[0].loss > 0);
    assert.ok(header.__metadata__.history && header.__metadata__.fit);
    return { ...header, __metadata__: { ...header.__metadata__, crc32: undefined } };
  };
  const header = await headerAfter(examples(1000), examples(10));
  assert.deepEqual(await headerAfter(examples(100, 5000), examples(20, 50)), header);
  assert.ok(Object.keys(header).every((name) => /^(__metadata__|(optimizer\/)?dense)/.test(name)));
});

test('a record that is damaged, missing or of a later version is refused', async () => {
  const { header, body } = headerOf(sample);
  const { privacy } = header.__metadata__;
  for (const text of [privacy.replace('"steps":20', '"steps":10'), undefined]) {
    const file = fileOf(JSON.stringify({ ...header, __metadata__: { ...header.__metadata__, privacy: text } }), body);
    await assert.rejects(loadModel(file), { code: 'invalidFile', message: /checksum/ });
  }
  const load = (changes) =>
    loadModel(edited(sample, () => ({ privacy: JSON.stringify({ ...JSON.parse(privacy), ...changes }) })));
  for (const changes of [{ spent: [{ steps: -1 }] }, { spent: null }, { delta: 2 }, { epsilon: 'none' }]) {
    await assert.rejects(load(changes), { code: 'invalidFile', message: /privacy/ });
  }
  await assert.rejects(load({ version: 2 }), { code: 'unsupportedVersion' });
});
