// IDX files, as a row of the registry. They hold tensors, so their models keep no preprocessing.

import type { FloatTensor, Loss, Metrics, ModelSpec } from '../../index.js';
import type { KindDef } from '../kind.js';
import type { DataSource } from '../source.js';
import { predictionColumns, rowOf } from '../summary.js';
import { type IdxData, isIdxName, readExamples, readPair } from './files.js';
import { classifier, shapedFor } from './network.js';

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

  claims: async (source) =>
    source.file ? isIdxName(source.name) : (await source.neighbours()).some(({ path }) => isIdxName(path)),
  open: async (source) => ({ input: source }),
  read: (source: DataSource) => readPair(source, 'train'),

  async inspect({ x, y, files }) {
    return { rows: x.shape[0], shape: x.shape.slice(1), targetShape: y.shape.slice(1), files, warnings: [] };
  },

  async prepare(data, { network = 'mlp', spec: own, labels, privacy }: PrepareIdxOptions) {
    const spec = own ?? classifier(network, data, labels?.length);
    const plain = { optimizer: { type: 'adam', learningRate: 0.001 }, batchSize: 64 } as const;
    return {
      spec,
      fit: { ...(privacy ? (await import('../declared.js')).declaredFit(0.003) : plain), epochs: 10 },
      // The caller's spec is looked into only once a model has accepted it.
      get data() {
        return { x: shapedFor(spec, data.x), y: data.y };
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

  use: async () => ({
    predict: async (model, source: DataSource) => model.predict(shapedFor(model.spec, await readExamples(source))),
    async evaluate(model, source: DataSource) {
      const { x, y } = await readPair(source, 'test');
      return { ...(await model.evaluate({ x: shapedFor(model.spec, x), y })), rows: x.shape[0] };
    },
  }),
} satisfies KindDef<IdxData, FloatTensor, Metrics>;
