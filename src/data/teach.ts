// Teaches a model encoded examples while it rehearses what it knew. core/data/learn/rehearsal.h decides what to train on.

import { loadCore } from '../base/core/load.js';
import type { CoreModule } from '../base/core/module.js';
import { createModel, type Dataset, type LearnOptions, type Model, type ModelSpec, type Tensor } from '../index.js';
import type { EncodedExamples } from './kind.js';
import { pause, type Work } from './work.js';

type Examples = Pick<EncodedExamples, 'x' | 'y' | 'invent'>;

interface Rehearsal {
  core: CoreModule<'pipeline'>;
  /** A few inputs with the answers that the last lesson left. Other answers show that something else changed the model. */
  probe: Float32Array;
  left?: Float32Array;
}

const PROBED_ROWS = 16;
const MOST_PASSES = 20;
/** The most values in an example of which a stand-in can be made up with no statistics. */
const WIDEST = 4096;
/** What regularises training on real data would only pull a copy away from the answers that it rehearses. */
const REGULARISERS = ['l1', 'l2', 'labelSmoothing'];

const rehearsals = new WeakMap<Model, Rehearsal>();
const novices = new WeakSet<Model>();
const turns = new WeakMap<Model, Promise<void>>();

const sizeOf = (shape: readonly number[]): number => shape.reduce((product, size) => product * size, 1);

const batchOf = ({ spec }: Model, data: Float32Array): Tensor => ({
  shape: [data.length / sizeOf(spec.input), ...spec.input],
  data,
});

const answersOf = async (model: Model, x: Float32Array): Promise<Float32Array> =>
  x.length > 0 ? (await model.predict(batchOf(model, x))).data : x;

/** The same network, which trains as it predicts. */
function studentSpec(spec: ModelSpec): ModelSpec {
  return JSON.parse(JSON.stringify(spec), (key, value: { type?: unknown } | null) => {
    if (REGULARISERS.includes(key)) return undefined;
    if (value?.type === 'dropout') return { ...value, rate: 0 };
    return value?.type === 'batchNorm' ? { ...value, trainable: false } : value;
  }) as ModelSpec;
}

async function rehearsalOf(model: Model, { y, invent }: Examples): Promise<Rehearsal> {
  const known = rehearsals.get(model);
  const answers = known && (await answersOf(model, known.probe));
  if (known && answers?.every((answer, i) => answer === known.left?.[i])) return known;
  const [core, width] = [known?.core ?? (await loadCore('pipeline')), sizeOf(model.spec.input)];
  const rows = core.call('anchorCount', width);
  const [channels, steps = 1] = model.spec.input.toReversed();
  const x = (await invent?.(rows)) ?? core.call('inventStandardised', { rows, steps, channels });
  core.call('startRehearsal', {
    rows,
    x,
    answers: await answersOf(model, x),
    isClassifier: y.data instanceof Int32Array,
  });
  const rehearsal = { core, probe: x.slice(0, PROBED_ROWS * width) };
  rehearsals.set(model, rehearsal);
  return rehearsal;
}

/** A copy of the model trains, so the model keeps its optimiser and history, and changes at once or not at all. */
async function trainCopy(model: Model, core: Rehearsal['core'], x: Float32Array, { signal }: Work): Promise<void> {
  const student = await createModel(studentSpec(model.spec), { backend: 'wasm', threads: 1, seed: 0 });
  try {
    await student.setWeights(await model.getWeights());
    do {
      const { x: inputs, y, learningRate, ...sizes } = core.call('planLesson');
      const batch = batchOf(model, inputs);
      const data = { x: batch, y: { shape: [batch.shape[0], y.length / batch.shape[0]], data: y } };
      const optimizer = { type: 'adam', learningRate } as const;
      await student.fit(data, { ...sizes, optimizer, schedule: { type: 'cosine' }, doctor: false, signal });
    } while (!core.call('isLearned', await answersOf(student, x)));
    await model.setWeights(await student.getWeights());
  } finally {
    await student.dispose();
  }
}

async function rehearse(model: Model, examples: Examples, options: LearnOptions, work: Work): Promise<void> {
  const rehearsal = await rehearsalOf(model, examples);
  const [{ core }, x, truth] = [rehearsal, new Float32Array(examples.x.data), new Float32Array(examples.y.data)];
  const neighbours = core.call('beginLesson', {
    rows: examples.x.shape[0],
    x,
    answers: await answersOf(model, x),
    truth,
    insists: (options.epochs ?? 1) > 1,
  });
  // The model's own answer teaches it nothing, but it is a step without privacy, which it must record or refuse.
  const first = batchOf(model, rehearsal.probe.slice(0, sizeOf(model.spec.input)));
  await model.learn({ x: first, y: await model.predict(first) }, { ...options, gentle: true });
  if (neighbours) {
    core.call('answerNeighbours', await answersOf(model, neighbours));
    await trainCopy(model, core, x, work);
    core.call('endLesson', await answersOf(model, core.call('changedInputs')));
  }
  rehearsal.left = await answersOf(model, rehearsal.probe);
}

/** Whether only `learn` has ever changed the model, so that it knows nothing to keep. Biases start at zero. */
async function isNovice(model: Model): Promise<boolean> {
  if (model.history.length > 0) return false;
  if (novices.has(model) || rehearsals.has(model)) return novices.has(model);
  const biases = Object.entries(await model.getWeights()).filter(([name]) => name.endsWith('.bias'));
  if (biases.length > 0 && biases.every(([, { data }]) => data.every((value) => value === 0))) novices.add(model);
  return novices.has(model);
}

/** Where no inputs can be made up, as of photos, corrections are small enough to spare the rest. */
async function correct(model: Model, data: Dataset, options: LearnOptions, { signal }: Work): Promise<void> {
  for (let pass = 0; pass < (options.epochs === undefined ? MOST_PASSES : 1); pass++) {
    await pause(signal);
    if ((await model.learn(data, options)).accuracy === 1) return;
  }
}

/** Calls on one model take turns, since each starts from what the last one left. */
export function teach(model: Model, { x, y, invent }: Examples, options: LearnOptions, work: Work): Promise<unknown> {
  const { optimizer, learningRate, gentle = (optimizer ?? learningRate) === undefined } = options;
  if (!gentle) return model.learn({ x, y }, options);
  const canRehearse =
    invent ?? (x.data instanceof Float32Array && x.shape.length <= 3 && sizeOf(x.shape.slice(1)) <= WIDEST);
  const lesson = async (): Promise<void> =>
    canRehearse && !(await isNovice(model))
      ? rehearse(model, { x, y, invent }, options, work)
      : correct(model, { x, y }, options, work);
  const turn = (turns.get(model) ?? Promise.resolve()).then(lesson, lesson);
  turns.set(model, turn);
  return turn;
}
