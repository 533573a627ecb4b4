// The HTTP routes of driven mode, on a real coordinator with real participants.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { loadModel } from 'homegrad';

import { distance, otherTask, penguins, startSite, weightsOf } from './sites.mjs';

async function call({ coordinator, key }, route, body, method = body ? 'PUT' : 'GET') {
  const headers = key ? { authorization: `Bearer ${key}` } : {};
  const response = await fetch(`${coordinator.url}/bridge/${route}`, { method, body, headers });
  if (!response.ok) return { status: response.status, ...(await response.json()) };
  const result = JSON.parse(response.headers.get('homegrad-result'));
  return { status: response.status, result, file: new Uint8Array(await response.arrayBuffer()) };
}

async function refused(answer, status, code, pattern) {
  const { message, ...rest } = await answer;
  assert.deepEqual(rest, { status, code }, message);
  assert.match(message, pattern);
}

const updates = ({ participants }) => participants.map(({ status }) => status.updates);

test('a round gives the aggregate and its examples, and a repeat of it trains nobody', async (t) => {
  const site = await startSite(t, penguins.sites[0]);
  const { file } = await call(site, 'v1/model');
  const [first, meanwhile] = await Promise.all([1, 2].map(() => call(site, 'v1/train/a', file)));
  assert.equal(first.status, 200, first.message);
  assert.deepEqual(meanwhile, first);
  assert.deepEqual(await call(site, 'v1/train/a', file), first);
  assert.deepEqual(updates(site), [1, 1]);

  const [record] = site.coordinator.status().history;
  assert.deepEqual([first.result.examples, first.result.participants], [record.examples, 2]);
  assert.deepEqual(await weightsOf(first.file), await weightsOf(await site.coordinator.saveModel()));
  const { result } = await call(site, 'v1/evaluate/b', first.file);
  assert.ok(result.examples > 0 && result.score.loss < first.result.score.loss);

  await refused(call(site, 'v1/train/a', file), 409, 'refused', /later ones have come since/);
  await refused(call(site, 'v1/train/b', first.file), 409, 'refused', /given to another request/);
  assert.deepEqual(updates(site), [1, 1]);

  assert.equal((await call(site, 'v1/finish/c', file)).status, 200);
  for (const participant of site.participants) {
    await participant.finished;
    assert.deepEqual(await weightsOf(await participant.model()), await weightsOf(file));
  }
  await refused(call(site, 'v1/train/d', file), 409, 'refused', /has ended/);
});

test('mu and the learning rate reach the participants', async (t) => {
  const site = await startSite(t, [penguins.sites[0][0]]);
  const { file } = await call(site, 'v1/model');
  const moved = async (route) => distance(await weightsOf((await call(site, route, file)).file), await weightsOf(file));
  const plain = await moved('v1/train/a');
  const [held, slow] = [await moved('v1/train/b?mu=10'), await moved('v1/train/c?learningRate=1e-5')];
  // With mu at one over the rate, each step starts from the round's weights.
  assert.ok(held < plain / 3, `${held} against ${plain}`);
  assert.ok(slow < plain / 100, `${slow} against ${plain}`);
});

test('a bad request is refused, and does no harm to the next', async (t) => {
  const site = await startSite(t, [penguins.sites[0][0]]);
  const { file } = await call(site, 'v1/model');
  for (const key of [undefined, 'wrong', site.coordinator.invitation.split('/').at(-1)]) {
    await refused(call({ ...site, key }, 'v1/model'), 401, 'refused', /organiser's key/);
    await refused(call({ ...site, key }, 'v1/train/a', file), 401, 'refused', /organiser's key/);
  }
  await refused(call(site, 'v2/model'), 404, 'unsupportedVersion', /only \/bridge\/v1/);
  await refused(call(site, 'v1/train'), 404, 'invalidOption', /the routes are/);
  await refused(call(site, 'v1/train/a', file, 'POST'), 405, 'invalidOption', /takes PUT/);
  for (const query of ['mu=-1', 'mu=', 'mu=Infinity', 'learningRate=0', 'epochs=9', 'private=yes']) {
    await refused(call(site, `v1/train/a?${query}`, file), 400, 'invalidOption', /but got/);
  }
  await refused(call(site, 'v1/train/a', undefined, 'PUT'), 400, 'invalidFile', /Content-Length/);
  await refused(call(site, 'v1/train/a', file.subarray(0, -4)), 400, 'invalidFile', /./);
  await refused(call(site, 'v1/train/a', new Uint8Array(2 ** 20)), 413, 'tooLarge', /has 1048576 bytes/);
  await refused(call(site, 'v1/train/a?private=true', file), 409, 'refused', /has no privacy/);

  const blown = file.slice();
  new DataView(blown.buffer).setFloat32(blown.length - 4, NaN, true);
  await refused(call(site, 'v1/train/a', blown), 400, 'invalidFile', /NaN|checksum/);
  const other = await call(await startSite(t, [], otherTask), 'v1/model');
  await refused(call(site, 'v1/train/a', other.file), 409, 'refused', /plan differs in its preprocessing;/);

  assert.deepEqual(updates(site), [0]);
  assert.equal((await call(site, 'v1/train/a', file)).status, 200);
});

test('a round without its quorum ends at the deadline, and another is turned away meanwhile', async (t) => {
  const site = await startSite(t, [penguins.sites[0][0]], { quorum: 2, deadline: 1 });
  const { file } = await call(site, 'v1/model');
  const answers = await Promise.all(['a', 'b'].map((id) => call(site, `v1/train/${id}`, file)));
  assert.deepEqual(answers.map(({ status, code }) => `${status} ${code}`).sort(), ['409 noQuorum', '503 busy']);
});

test('a task whose plan would come from the data is refused', async (t) => {
  for (const data of [
    { kind: 'table', target: 'species' },
    { ...otherTask.data, scaling: 'pooled' },
  ]) {
    await assert.rejects(startSite(t, [], { data }), { code: 'invalidOption', message: /declare its columns/ });
  }
});

test('a site refuses a plan that states more privacy than its own task gives', async (t) => {
  const [strict, loose] = await Promise.all(
    [1, 2].map((epsilon) => startSite(t, [], { privacy: { epsilon, delta: 1e-5 } })),
  );
  const { file } = await call(strict, 'v1/model');
  await refused(call(loose, 'v1/train/a', file), 409, 'refused', /differs in its privacy/);
});

test('a secure round reports the score that its weights were just given', async (t) => {
  const site = await startSite(t, penguins.sites.flat(), { secure: true, quorum: 3 });
  const { file } = await call(site, 'v1/model');
  const { score } = (await call(site, 'v1/evaluate/a', file)).result;
  assert.ok(score.loss > 0);
  assert.deepEqual((await call(site, 'v1/train/b', file)).result.score, score);
});

test('a coordinator that is not driven has no such routes', async (t) => {
  const { coordinator, key } = await startSite(t, [], {}, { driven: false });
  const response = await fetch(`${coordinator.url}/bridge/v1/model`, { headers: { authorization: `Bearer ${key}` } });
  assert.equal(response.status, 404);
});

test('a version 1 request, as the Python package wrote it, is still taken', async (t) => {
  const read = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));
  const site = await startSite(t, [penguins.sites[0][0]], JSON.parse(read('version-1-task.json')));
  const { result, file, message } = await call(site, 'v1/train/a?mu=0.1&private=false', read('version-1.safetensors'));
  assert.deepEqual(Object.keys(result ?? assert.fail(message)), ['private', 'examples', 'participants', 'score']);
  const model = await loadModel(file);
  t.after(() => model.dispose());
  assert.deepEqual(model.labels, ['Adelie', 'Chinstrap', 'Gentoo']);
});
