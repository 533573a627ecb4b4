// Every object of options, in every public call, refuses a misspelt key and suggests the right one.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import * as homegrad from 'homegrad';
import * as checkpoints from 'homegrad/checkpoints';
import * as server from 'homegrad/coordinator';
import * as data from 'homegrad/data';
import * as federation from 'homegrad/federation';
import * as privacy from 'homegrad/privacy';

import { figures } from '../data/keypoints/support.mjs';
import { picture, stripeFiles } from '../data/photos/support.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const { createModel, defineLayer, defineLoss } = homegrad;

const x = { shape: [40, 2], data: Float32Array.from({ length: 80 }, (_, i) => Math.sin(i)) };
const y = { shape: [40], data: Int32Array.from({ length: 40 }, (_, i) => i % 2) };
const dense = { type: 'dense', name: 'head', units: 2 };
const spec = { input: [2], layers: [dense], loss: 'crossEntropy' };
const rows = Array.from({ length: 200 }, (_, i) => ({ size: Math.sin(i), colour: i % 3 ? 'red' : 'blue' }));
const size = { name: 'size', type: 'number', range: [-1, 1] };
const colour = { name: 'colour', type: 'category', levels: ['red', 'blue'] };
const taskData = { kind: 'table', target: 'colour' };
const task = { title: 'Colours', data: taskData, rounds: 1, secure: false };
const limit = { epsilon: 3, delta: 1e-5 };
const spending = { sampleRate: 0.1, noiseMultiplier: 2, steps: 1 };
const answers = { model: x.data, trivial: Float32Array.of(0.5, 0.5) };
const folder = scratchFolder();

const model = await createModel(spec);
const file = await model.save();
const checkpoint = checkpoints.checkpoint('run', { folder });
await checkpoint.fit(model, { x, y });
await checkpoint.fit(model, { x, y }, { resume: false });
const budget = await privacy.openBudget('colours', { ...limit, folder });
const coordinator = await server.startCoordinator({ task, folder: scratchFolder(), port: 0 });
after(() => coordinator.close());
const invitation = await federation.openInvitation(coordinator.invitation);
const site = await invitation.prepare(rows);

const table = await data.readTable(rows);
const [photos, frames] = [await data.readPhotos(stripeFiles(2), { size: 16 }), figures(0, 12)];
const keypoints = await data.readKeypoints(frames);
const baselines = await data.fitBaselines({ x, y }, { classes: 2 });
/** Each kind's problem, and raw data for its model. */
const KINDS = {
  table: [await data.prepareTable(table, { target: 'colour' }), table],
  series: [await data.prepareSeries(table, { target: 'size', time: false, window: 4 }), table],
  arrays: [await data.prepareArrays({ train: { x, y } }), { x, y }],
  photos: [await data.preparePhotos(photos), stripeFiles(1)],
  keypoints: [await data.prepareKeypoints(keypoints, { size: 48 }), keypoints],
};
const [problem] = KINDS.table;

const withSpec = (changes) => createModel({ ...spec, ...changes });
const fit = (options) => model.fit({ x, y }, options);
const simulate = (options) => federation.simulate({ task, sites: [rows, rows], ...options });
const withTask = (changes) => simulate({ task: { ...task, ...changes } });
const start = (options) => server.startCoordinator({ task, folder: scratchFolder(), port: 0, ...options });

/** Rows of: the call and the object within it, one of its keys, and a function that puts more keys into that object. */
const CALLS = [
  ['createModel: spec', 'layers', withSpec],
  ['createModel: a layer', 'activation', (o) => withSpec({ layers: [{ ...dense, ...o }] })],
  ['createModel: a loss', 'labelSmoothing', (o) => withSpec({ loss: { type: 'crossEntropy', ...o } })],
  ['createModel: an output', 'weight', (o) => withSpec({ loss: undefined, outputs: { head: { loss: 'mse', ...o } } })],
  ['createModel', 'backend', (o) => createModel(spec, o)],
  ['createModel: experimental', 'fusion', (o) => createModel(spec, { experimental: o })],
  ['createModel: privacy', 'delta', (o) => createModel(spec, { privacy: { ...limit, ...o } })],
  ['loadModel', 'labels', (o) => homegrad.loadModel(file, o)],
  ['defineLoss', 'targets', (o) => withSpec({ loss: defineLoss((output, target) => output.sub(target).sum(), o) })],
  ['defineLayer', 'inputs', (o) => defineLayer(([h]) => h, { inputs: 1, ...o })],
  ['defineLayer: a reduction', 'keepAxes', (o) => withSpec({ layers: [defineLayer((h) => h.add(h.sum(0, o)))] })],
  ['exportOnnx', 'input', (o) => homegrad.exportOnnx(model, o)],
  ['importPyTorch', 'ignoreUnused', (o) => homegrad.importPyTorch(model, file, o)],
  ['privacySpent', 'steps', (o) => homegrad.privacySpent({ ...spending, delta: 1e-5, ...o })],

  ['model.fit', 'onEvent', fit],
  ['model.fit: optimizer', 'learningRate', (o) => fit({ optimizer: { type: 'sgd', ...o } })],
  ['model.fit: schedule', 'factor', (o) => fit({ schedule: { type: 'cosine', ...o } })],
  ['model.fit: earlyStopping', 'patience', (o) => fit({ earlyStopping: o })],
  ['model.fit: privacy', 'clipNorm', (o) => fit({ privacy: { ...limit, ...o } })],
  ['model.fit: data', 'sampleWeights', (o) => model.fit({ x, y, [Object.keys(o)[0]]: y })],
  ['model.learn', 'batchSize', (o) => model.learn({ x, y }, o)],
  ['model.learn: optimizer', 'beta1', (o) => model.learn({ x, y }, { optimizer: { type: 'adam', ...o } })],
  ['model.evaluate', 'details', (o) => model.evaluate({ x, y }, o)],
  ['model.predict', 'layer', (o) => model.predict(x, o)],
  ['model.getInputGradients', 'index', (o) => model.getInputGradients({ x }, o)],
  ['model.profile', 'batchSize', (o) => model.profile({ x, y }, o)],
  ['model.examine', 'examples', (o) => model.examine({ x, y }, o)],
  ['model.checkGradients', 'tolerance', (o) => model.checkGradients({ x, y }, o)],
  ['model.findLearningRate', 'steps', (o) => model.findLearningRate({ x, y }, o)],
  ['model.setWeights', 'partial', (o) => model.setWeights({}, o)],
  ['model.save', 'resumable', (o) => model.save(o)],

  ['checkpoint', 'everySeconds', (o) => checkpoints.checkpoint('run', o)],
  ['listCheckpoints', 'folder', (o) => checkpoints.listCheckpoints(o)],
  ['checkpoint.load', 'backend', (o) => checkpoint.load(o)],
  ['checkpoint.load: with nothing saved', 'backend', (o) => checkpoints.checkpoint('new', { folder }).load(o)],
  ['checkpoint.loadPrevious', 'threads', (o) => checkpoint.loadPrevious(o)],
  ['checkpoint.fit', 'epochs', (o) => checkpoint.fit(model, { x, y }, o)],
  ['openBudget', 'epsilon', (o) => privacy.openBudget('colours', { folder, ...o })],
  ['budget.noiseFor', 'share', (o) => budget.noiseFor({ sampleRate: 0.1, steps: 1, ...o })],
  ['budget.stepsLeft', 'sampleRate', (o) => budget.stepsLeft({ sampleRate: 0.1, noiseMultiplier: 2, ...o })],
  ['budget.charge', 'steps', (o) => budget.charge({ ...spending, ...o })],

  ['readTable', 'separator', (o) => data.readTable(rows, o)],
  ['prepareTable', 'ignore', (o) => data.prepareTable(table, { target: 'colour', ...o })],
  [
    'prepareTable: a column',
    'range',
    (o) => data.prepareTable(table, { target: 'colour', columns: [colour, { ...size, ...o }] }),
  ],
  ['crossValidate', 'folds', (o) => data.crossValidate(table, { target: 'colour', ...o })],
  ['crossValidate: train', 'model', (o) => data.crossValidate(table, { target: 'colour', train: o })],
  ['inspectSeries', 'maxGap', (o) => data.inspectSeries(table, o)],
  ['traceSeries', 'maxGap', (o) => data.traceSeries(table, o)],
  ['prepareSeries', 'horizon', (o) => data.prepareSeries(table, { target: 'size', ...o })],
  ['readNpy', 'signal', (o) => data.readNpy(file, o)],
  ['readNpz', 'names', (o) => data.readNpz(file, o)],
  ['readArrays', 'inputs', (o) => data.readArrays({ x, y }, o)],
  ['prepareArrays', 'network', (o) => data.prepareArrays({ train: { x, y } }, o)],
  ['readKeypoints', 'category', (o) => data.readKeypoints(frames, o)],
  ['prepareKeypoints', 'rotate', (o) => data.prepareKeypoints(keypoints, o)],
  ['prepareKeypoints: progress', 'onProgress', (o) => data.prepareKeypoints(keypoints, o)],
  ['loadBackbone', 'name', (o) => data.loadBackbone({ download: false, ...o })],
  ['listPhotos', 'target', (o) => data.listPhotos(stripeFiles(1), o)],
  ['readPhotos', 'keepPixels', (o) => data.readPhotos(stripeFiles(1), o)],
  ['readPhotos: device', 'backend', (o) => data.readPhotos(stripeFiles(1), { device: o })],
  ['preparePhotos', 'fineTune', (o) => data.preparePhotos(photos, o)],
  ['readImage', 'channels', (o) => data.readImage(picture(9, 9), { width: 8, height: 8, fit: 'cover', ...o })],
  ['modelFor', 'precision', (o) => data.modelFor(problem, undefined, o)],
  ['train', 'model', (o) => data.train(problem, o)],
  ['train: model', 'seed', (o) => data.train(problem, { model: o })],
  ['fitBaselines', 'classes', (o) => data.fitBaselines({ x, y }, o)],
  ['predictBaselines', 'signal', (o) => data.predictBaselines(baselines, x, o)],
  ['scoreClasses', 'signal', (o) => data.scoreClasses(y.data, ['a', 'b'], answers, o)],
  ['scoreClasses: answers', 'groups', (o) => data.scoreClasses(y.data, ['a', 'b'], { ...answers, ...o })],
  ['scoreValues', 'signal', (o) => data.scoreValues(x.data, 2, answers, o)],
  ['scoreValues: answers', 'linear', (o) => data.scoreValues(x.data, 2, { ...answers, ...o })],
  ['splitFolds', 'groups', (o) => data.splitFolds({ rows: 40, ...o }, 2)],
  ['splitRows', 'classes', (o) => data.splitRows({ rows: 40, ...o }, { validation: 0, test: 0.2 })],
  ['splitRows: shares', 'validation', (o) => data.splitRows({ rows: 40 }, { test: 0.2, ...o })],

  ['openInvitation', 'signal', (o) => federation.openInvitation(coordinator.invitation, o)],
  ['invitation.prepare', 'unitsChecked', (o) => invitation.prepare(table, o)],
  ['invitation.join', 'identity', (o) => invitation.join(site, o)],
  ['invitation.join: model', 'threads', (o) => invitation.join(site, { model: o })],
  ['watchFederation', 'onStatus', (o) => federation.watchFederation(coordinator.organiserLink, o)],
  ['openBudgetFor', 'takeOver', (o) => federation.openBudgetFor(invitation, rows, o)],
  ['openBudgetFor: read', 'decimal', (o) => federation.openBudgetFor(invitation, rows, { read: o })],
  ['simulate', 'onRound', simulate],
  ['simulate: read', 'header', (o) => simulate({ read: o })],
  ['simulate: model', 'backend', (o) => simulate({ model: o })],
  ['simulate: task', 'quorum', withTask],
  ['simulate: task.data', 'ignore', (o) => withTask({ data: { ...taskData, ...o } })],
  [
    'simulate: task.data.columns',
    'levels',
    (o) => withTask({ data: { ...taskData, columns: [{ ...colour, ...o }, size] } }),
  ],
  ['simulate: task.fit', 'epochs', (o) => withTask({ fit: o })],
  ['simulate: task.fit.optimizer', 'momentum', (o) => withTask({ fit: { optimizer: { type: 'sgd', ...o } } })],
  ['simulate: task.strategy', 'trim', (o) => withTask({ strategy: { type: 'trimmedMean', ...o } })],
  ['simulate: task.privacy', 'clipNorm', (o) => withTask({ privacy: { ...limit, ...o } })],
  ['simulate: task.spec', 'input', (o) => withTask({ spec: { ...spec, ...o } })],
  ['startCoordinator', 'autoStart', start],
  ['startCoordinator: task', 'deadline', (o) => start({ task: { ...task, ...o } })],
  ['startCoordinator: tls', 'cert', (o) => start({ tls: o })],
  ['startCoordinator: read', 'sheet', (o) => start({ read: o })],
];

for (const [kind, [own, raw]] of Object.entries(KINDS)) {
  const untrained = await data.modelFor(own);
  CALLS.push(
    [`problem.score: ${kind}`, 'signal', (o) => own.score(untrained, o)],
    [`predict: ${kind}`, 'signal', (o) => data.predict(untrained, raw, o)],
    [`evaluate: ${kind}`, 'signal', (o) => data.evaluate(untrained, raw, o)],
    [`model.predict: ${kind}`, 'signal', (o) => untrained.predict(raw, o)],
  );
  if (kind === 'table') CALLS.push(['learn: table', 'decimal', (o) => data.learn(untrained, raw, o)]);
  if (kind === 'series') CALLS.push(['predict: read', 'encoding', (o) => data.predict(untrained, raw, { read: o })]);
}

/** What takes no object of options. Anything new belongs in one of the two lists. */
const PLAIN =
  `HomegradError inspectDevice readIdx csvLine writeCsv findAnnotations listFiles inspectPhotos inspectTable tableSchema
  sourceOf kindOfSource kindNamed allKinds answerTable modelSchema describe
  model.pause model.resume model.step model.setLearningRate model.setTrainable model.summary model.getGradients
  model.getWeights model.dispose checkpoint.save checkpoint.delete budget.spent budget.restore
  budget.history budget.persist budget.export budget.releaseOnce`.split(/\s+/);

test('the table has every public function and method', () => {
  const methodsOf = (owner) =>
    [owner, Object.getPrototypeOf(owner)]
      .flatMap((holder) => Object.getOwnPropertyNames(holder))
      .filter((name) => !(name in {}) && typeof owner[name] === 'function');
  const all = [
    ...[homegrad, checkpoints, server, data, federation, privacy].flatMap((entry) => Object.keys(entry)),
    ...Object.entries({ model, checkpoint, budget, invitation, problem }).flatMap(([name, owner]) =>
      methodsOf(owner).map((method) => `${name}.${method}`),
    ),
  ];
  const listed = new Set([...PLAIN, ...CALLS.map(([name]) => name.split(':')[0])]);
  assert.deepEqual(
    all.filter((name) => !listed.has(name)),
    [],
  );
});

for (const [name, key, call] of CALLS) {
  // The second and third letters change places, or the last is doubled where that changes nothing.
  const slip = key[1] === key[2] ? key + key.at(-1) : key[0] + key[2] + key[1] + key.slice(3);
  test(`${name} refuses "${slip}"`, async () => {
    const message = new RegExp(`"${slip}"; did you mean "${key}"\\?`);
    await assert.rejects(async () => call({ [slip]: 1 }), { name: 'HomegradError', code: /^invalid/, message });
  });
}
