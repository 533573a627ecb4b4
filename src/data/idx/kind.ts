// IDX files, as a row of the registry. They hold tensors, so their models keep no preprocessing.

import { sharedCore } from '../../base/core/shared.js';
import type { FloatTensor, Loss, Metrics, ModelSpec } from '../../index.js';
import type { KindDef } from '../kind.js';
import type { DataSource } from '../source.js';
import { predictionColumns, rowOf } from '../summary.js';
import { type IdxData, readImages, shapedFor } from './files.js';

/** Options of `prepare` for IDX files, in the registry of kinds. @checked */
export interface PrepareIdxOptions {
  /** A built-in network. Default: `'mlp'`. */
  network?: 'mlp' | 'cnn';
  /** In place of a built-in network. The examples take the shape of its input. @opaque */
  spec?: ModelSpec;
  /** The classes, of which only the number counts. @opaque */
  labels?: readonly string[];
  /** The privacy that training will have, which changes its defaults. @opaque */
  privacy?: object;
}

/** What a loss predicts. */
function targetsOf(loss: Loss): 'value' | 'label' | 'probability' {
  if (typeof loss !== 'string' && loss.type === 'custom') return loss.targets ?? 'value';
  const type = typeof loss === 'string' ? loss : loss.type;
  return type === 'crossEntropy' ? 'label' : type === 'binaryCrossEntropy' ? 'probability' : 'value';
}

export const kind = {
  summary: 'a folder of IDX files, or an IDX file of images with its labels beside it',
  options: { prepare: 'PrepareIdxOptions' },
  networks: ['mlp', 'cnn'],
  declared: { names: ['labels'], example: '{ "labels": 10 }', orSpec: true },

  async claims(source) {
    const names = source.file ? [source.name] : (await source.neighbours()).map(({ path }) => path);
    // Most files need no module to be turned down.
    return names.some((name) => /idx|ubyte/i.test(name)) && (await sharedCore('data')).call('hasIdxFiles', names);
  },

  open: async (source) => ({ input: source }),
  read: async (source: DataSource) => (await readImages(source, 'train')).withLabels(),

  async inspect({ x, y, files }) {
    return { rows: x.shape[0], shape: x.shape.slice(1), targetShape: y.shape.slice(1), files, warnings: [] };
  },

  async prepare({ x, y }, { network, spec: own, labels, privacy }: PrepareIdxOptions) {
    const core = await sharedCore('data');
    const sizes = { x: x.shape, y: y.shape, isConvolutional: network === 'cnn', declared: labels?.length };
    const spec = own ?? core.call('idxNetwork', { ...sizes, labels: new Float64Array(y.data) }).spec;
    const plain = { optimizer: { type: 'adam', learningRate: 0.001 }, batchSize: 64 } as const;
    return {
      spec,
      fit: { ...(privacy ? (await sharedCore('pipeline')).call('declaredFit', 0.003).fit : plain), epochs: 10 },
      // The caller's spec is looked into only once a model has accepted it.
      get data() {
        return { x: shapedFor(core, spec, x), y };
      },
      labels: undefined,
      split: 'given',
      splitReason: 'The training pair is learned whole, and evaluating scores the test pair.',
      warnings: [],
    };
  },

  summarize: (metrics) => metrics,

  tabulate({ shape, data }, { spec }) {
    const [rows, last, targets] = [shape[0], shape.at(-1) ?? 1, targetsOf(spec.loss)];
    const width = shape.slice(1).reduce((product, size) => product * size, 1);
    const outputs = (row: number): number[] => rowOf(data, width, row);
    if (targets === 'value') return { header: predictionColumns(width), rows, cells: outputs };
    // A sequence has a class at each step.
    const answers = predictionColumns(targets === 'label' ? width / last : width);
    const argmax = (values: number[]): number => values.indexOf(values.reduce((a, b) => Math.max(a, b)));
    const decide = (all: number[], i: number): number =>
      targets === 'label' ? argmax(all.slice(i * last, (i + 1) * last)) : Number(all[i] > 0.5);
    const numbered = Array.from({ length: width }, (_, i) => `probability_${i}`);
    return {
      header: [...answers, ...(targets === 'probability' && width === 1 ? ['probability'] : numbered)],
      rows,
      cells(row) {
        const all = outputs(row);
        return [...answers.map((_, i) => decide(all, i)), ...all];
      },
    };
  },

  async use() {
    const core = await sharedCore('data');
    return {
      async predict(model, source: DataSource) {
        return model.predict(shapedFor(core, model.spec, (await readImages(source, 'test')).x));
      },
      async evaluate(model, source: DataSource) {
        const { x, y } = await (await readImages(source, 'test')).withLabels();
        return { ...(await model.evaluate({ x: shapedFor(core, model.spec, x), y })), rows: x.shape[0] };
      },
    };
  },
} satisfies KindDef<IdxData, FloatTensor, Metrics>;
