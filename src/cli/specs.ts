// What `--model` names: a built-in network sized to the data, or a spec in a JSON file.

import { requirePlainSpec } from '../base/plain-spec.js';
import type { Dataset, Layer, ModelSpec } from '../index.js';
import { at, Failure, usageError } from './failure.js';
import { readJsonFile } from './json-file.js';

/** Beyond this many classes, the labels are more likely to be measurements or ids. */
const MAX_CLASSES = 10_000;

const MLP: Layer[] = [{ type: 'flatten' }, { type: 'dense', units: 128, activation: 'relu' }];

function cnn(input: number[]): Layer[] {
  const [height = 0, width = 0] = input;
  if (input.length !== 3 || Math.min(height, width) < 4) {
    const got = `examples of the shape [${input.join(', ')}]`;
    throw new Failure(`--model cnn expects images of at least 4 by 4 pixels but got ${got}; use --model mlp`);
  }
  const block = (filters: number): Layer[] => [
    { type: 'conv2d', filters, kernel: 3, padding: 'same', activation: 'relu' },
    { type: 'maxPool2d', size: 2 },
  ];
  return [...block(16), ...block(32), ...MLP];
}

/** A built-in network's layers for an example's shape, up to its output layer. */
type Preset = (input: number[]) => Layer[];

const PRESETS = new Map<string, Preset>([
  ['mlp', () => MLP],
  ['cnn', cnn],
]);

export const PRESET_NAMES = [...PRESETS.keys()];

function classifier(preset: Preset, { x, y }: Dataset, declared?: number): ModelSpec {
  const labels: Iterable<number> = y.data;
  let classes = declared ?? 2;
  for (const label of labels) {
    if (y.shape.length > 1 || !Number.isInteger(label) || label < 0 || label >= MAX_CLASSES) {
      const got = y.shape.length > 1 ? `the shape [${y.shape.join(', ')}]` : label;
      throw new Failure(
        `a built-in model expects one class from 0 to ${MAX_CLASSES - 1} for each example but the labels have ${got}; ` +
          'for other targets, give --model a spec file',
      );
    }
    if (declared && label >= declared)
      throw new Failure(`--schema has ${declared} labels, but an example has the class ${label}`);
    classes = Math.max(classes, label + 1);
  }
  // Images get the channel axis that IDX leaves out.
  const example = x.shape.slice(1);
  const input = example.length === 0 || example.length === 2 ? [...example, 1] : example;
  return { input, layers: [...preset(input), { type: 'dense', units: classes }], loss: 'crossEntropy' };
}

/** Reads the choice before any data is loaded, and gives the function that makes the spec for that data. */
export async function chooseSpec(choice: string): Promise<(data: Dataset, classes?: number) => ModelSpec> {
  const preset = PRESETS.get(choice);
  if (preset) return (data, classes) => classifier(preset, data, classes);
  if (!/[./\\]/.test(choice)) {
    throw usageError(`--model expects ${PRESET_NAMES.join(', ')} or a JSON file but got "${choice}"`, 'train');
  }

  const spec = (await readJsonFile(choice, 'a model spec')) as ModelSpec; // createModel checks it.
  await at(choice, async () => requirePlainSpec(spec, 'the command line'));
  return () => spec;
}
