// Calls that strict TypeScript must accept, and beside each kind a mistake that it must still catch.

import { createModel, exportOnnx, loadModel, type Model, type Tensor } from 'homegrad';
import { checkpoint } from 'homegrad/checkpoints';
import {
  type DataModel,
  evaluate,
  predict,
  preparePhotos,
  prepareSeries,
  prepareTable,
  type Problem,
  readTable,
  train,
} from 'homegrad/data';
import { simulate } from 'homegrad/federation';

// A spec or options in a variable, from a function, or `as const`.
const dense = (units: number) => ({ type: 'dense', units, activation: 'relu' });
const spec = { input: [2], layers: [dense(4), { type: 'residual', layers: [dense(4)] }], loss: 'mse' };
const fixed = { input: [2], layers: [{ type: 'dense', units: 1 }], loss: 'mse' } as const;
const where = { backend: 'wasm' };
const how = { optimizer: { type: 'sgd' }, schedule: { type: 'cosine' } };
const pixels = { input: 'uint8' };
const task = { title: 'Birds', data: { kind: 'table', target: 'species' }, rounds: 1, spec };

await createModel(fixed);
const model = await createModel(spec, where);
await model.fit(data, { ...how, epochs: 2, onEpoch: ({ loss }) => loss.toFixed() });
await model.profile(data, how);
await checkpoint('run').fit(model, data, how);
await exportOnnx(model, pixels);
await simulate({ task, sites: [file] });
// @ts-expect-error There is no such layer.
await createModel({ input: [2], layers: [{ type: 'dens', units: 2 }], loss: 'mse' });
// @ts-expect-error A dense layer needs its units.
await createModel({ input: [2], layers: [{ type: 'dense' }], loss: 'mse' });
// @ts-expect-error There is no such back end.
await createModel(spec, { backend: 'wsam' });
// @ts-expect-error There is no such option.
await model.fit(data, { epoch: 2 });

// A model with `outputs` predicts by name, and any other a tensor.
const towers = {
  inputs: { user: [1], words: [8] },
  layers: [
    { type: 'concat', from: ['user', 'words'] },
    { ...dense(1), name: 'stars' },
  ],
  outputs: { stars: { loss: 'mse', weight: 2 } },
};
const named = await createModel(towers, where);
const byName = { x: { user: x, words: x }, y: { stars: y }, lengths: { words: [3, 8] } };
await named.fit(byName, { validation: byName, classWeights: { stars: [1, 2] } });
await named.fit(() => [byName]);
await checkpoint('run').fit(named, byName);
await exportOnnx(named);
await createModel(named.spec);
(await named.predict(byName.x, { lengths: byName.lengths })).stars.data satisfies Float32Array;
(await named.predict(byName.x, { layer: 'stars' })).data satisfies Float32Array;
(await named.evaluate(byName, { perExample: true })).outputs?.stars.perExample?.loss.data satisfies unknown;
(await named.getInputGradients(byName)).user.data satisfies Float32Array;
(await (await loadModel(file)).predict(byName.x)).stars.data satisfies Float32Array;
(await (await createModel(JSON.parse('{}'))).predict(x)).data satisfies Float32Array;
(await (await createModel({ inputs: { a: [1] }, layers: [], loss: 'mse' })).predict({ a: x }))
  .data satisfies Float32Array;
model satisfies Model;
let state;
for (let i = 0; i < 3; i++) ({ state } = await model.predict(x, { initialState: state, returnState: true }));
let carried: Record<string, Tensor> | undefined;
for (let i = 0; i < 3; i++) {
  const answer = await model.predict(x, { initialState: carried, returnState: true });
  carried = answer.state;
}
// @ts-expect-error There is no such output.
(await named.predict(byName.x)).shelf satisfies unknown;
// @ts-expect-error A plain model predicts one tensor.
(await model.predict(x)).stars satisfies unknown;
// @ts-expect-error A loss has no such option.
await createModel({ input: [1], layers: [], outputs: { a: { loss: { type: 'mse', ignored: 1 } } } });

// Rows typed by an interface, and what a model from `train` answers.
interface Bird {
  species: string;
  mass: number;
}
declare const birds: Bird[];
const columns = [{ name: 'mass', type: 'number', range: [0, 9] }];
const trained = await train(await prepareTable(await readTable(birds), { target: 'species', columns }), { spec });
for (const { predictions, probabilities } of [
  await trained.model.predict(birds),
  await predict(trained.model, birds[0]),
]) {
  predictions satisfies string[] | Float64Array;
  probabilities satisfies Float32Array | undefined;
}
(await evaluate(trained.model, birds)).importance.length satisfies number;
(await trained.model.predict(x)).data satisfies Float32Array;
// @ts-expect-error A table's model finds no joints.
(await trained.model.predict(birds))[0].joints satisfies unknown;

const { model: viewer } = await train(await preparePhotos(await readPhotos('pets')));
(await viewer.predict(video)).predictions[0].label satisfies string;

// A model from a file, in any form.
for (const source of [await model.save(), new ArrayBuffer(0), file, await fetch('model.safetensors')]) {
  const loaded = await loadModel(source, where);
  loaded satisfies Model;
  await loaded.setWeights(await model.getWeights(), { partial: true });
  (await loaded.predict(birds)).predictions.length satisfies number;
  (await loaded.predict([{ mass: 3700 }])).predictions.length satisfies number;
  (await loaded.predict(x)).data satisfies Float32Array;
  (await (loaded as DataModel<'keypoints'>).predict(video)) satisfies object;
  (await predict<'keypoints'>(loaded, video))[0].joints.length satisfies number;
}
// @ts-expect-error A path is not a file.
await loadModel('model.safetensors');

// A problem of one's own need not name its split.
const own: Problem<number> = {
  kind: 'arrays',
  spec: { input: [2], layers: [], loss: 'mse' },
  fit: {},
  data,
  labels: undefined,
  preprocessing: { kind: 'arrays', version: 1 },
  warnings: [],
  score: async () => 1,
};
(await train(own)).report satisfies number;

// Options of a forecast in a variable.
const forecast = { target: 'sales', split: 'time' };
await prepareSeries(await readTable(file), forecast);
