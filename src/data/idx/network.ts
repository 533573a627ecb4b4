// The built-in networks for IDX files, and fitting the files' shapes to any network.

import { requirePlainSpec } from '../../base/plain-spec.js';
import { type Dataset, HomegradError, type Layer, type ModelSpec, type Tensor } from '../../index.js';

/** Beyond this many classes, the labels are more likely to be measurements or ids. */
const MAX_CLASSES = 10_000;

const MLP: Layer[] = [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }];

const refusal = (message: string): HomegradError => new HomegradError('invalidData', message);

function cnn(input: number[]): Layer[] {
  if (input.length !== 3 || Math.min(input[0], input[1]) < 4) {
    const got = `examples of the shape [${input.join(', ')}]`;
    throw refusal(
      `the option network cnn expects images of at least 4 by 4 pixels but got ${got}; use the option network mlp`,
    );
  }
  const block = (filters: number): Layer[] => [
    { type: 'conv2d', filters, kernel: 3, padding: 'same', activation: 'relu' },
    { type: 'maxPool2d', size: 2 },
  ];
  return [...block(16), ...block(32), ...MLP];
}

/** A network with an output for each declared class, or else for each one up to the largest label. */
export function classifier(network: 'mlp' | 'cnn', { x, y }: Dataset, declared?: number): ModelSpec {
  let classes = declared ?? 2;
  for (const label of y.data as Iterable<number>) {
    if (y.shape.length > 1 || !Number.isInteger(label) || label < 0 || label >= MAX_CLASSES) {
      const got = y.shape.length > 1 ? `the shape [${y.shape.join(', ')}]` : label;
      const expected = `a built-in model expects one class from 0 to ${MAX_CLASSES - 1} for each example`;
      throw refusal(`${expected} but the labels have ${got}; for other targets, give the option network a spec file`);
    }
    if (declared && label >= declared)
      throw refusal(`the schema has ${declared} labels, but an example has the class ${label}`);
    classes = Math.max(classes, label + 1);
  }
  // Images get the channel axis that IDX leaves out.
  const example = x.shape.slice(1);
  const input = example.length === 0 || example.length === 2 ? [...example, 1] : example;
  const layers = network === 'cnn' ? cnn(input) : MLP;
  return { input, layers: [...layers, { type: 'dense', units: classes }], loss: 'crossEntropy' };
}

/** An embedding reads the model's input, wherever it stands. */
function embeds(layer: Layer): boolean {
  if (layer.type === 'residual') return [...layer.layers, ...(layer.shortcut ?? [])].some(embeds);
  return layer.type === 'parallel' ? layer.branches.flat().some(embeds) : layer.type === 'embedding';
}

/**
 * Gives the examples the shape that a model takes, if that is theirs flattened or with other axes of size 1: IDX stores
 * [28, 28] where a spec says [784] or [28, 28, 1]. Any other difference is left for the model to refuse. Whole
 * numbers for an embedding become token ids.
 */
export function shapedFor(spec: ModelSpec, x: Tensor): Tensor {
  requirePlainSpec(spec, 'the command line');
  const { input, layers } = spec;
  const squeeze = (shape: number[]): number[] => shape.filter((size) => size !== 1);
  const size = (shape: number[]): number => shape.reduce((product, length) => product * length, 1);
  const [ours, theirs] = [squeeze(x.shape.slice(1)), squeeze(input)];
  const fits = ours.length > 1 && theirs.length > 1 ? ours.join() === theirs.join() : size(ours) === size(theirs);
  const values: { every(test: (value: number) => boolean): boolean } = x.data;
  const areIds = layers.some(embeds) && values.every(Number.isInteger);
  return { shape: fits ? [x.shape[0], ...input] : x.shape, data: areIds ? new Int32Array(x.data) : x.data };
}
