// `homegrad export`: writes a saved model as an ONNX file.

import type { TablePreprocessing } from '../data/index.js';
import { exportOnnx, type Model, type OnnxOptions } from '../index.js';
import { defineCommand, type Flag } from './command.js';
import { at, usageError } from './failure.js';
import { optional, optionFlag, textFlag } from './flags.js';
import { withModelFile } from './model-file.js';
import { type Format, prepareOutputFile, readPart } from './output-file.js';
import { print } from './terminal.js';

const ONNX: Format = {
  name: 'an ONNX file that homegrad wrote',
  example: 'model.onnx',
  // Such a file starts with field 1, a version of one byte, and field 2, the producer's name.
  holds: async (path) => (await readPart(path, 2, 10)).toString('latin1') === '\x12\x08homegrad',
};

const onnxFlag: Flag<string | undefined> = {
  help: 'the file to write (required)',
  fallback: undefined,
  value: { placeholder: 'FILE', expected: 'a file name', read: (text) => text },
};

const inputFlag = optionFlag(
  'OnnxOptions.input',
  'float32, uint8 for pixels from 0 to 255, or int32 (default: int32 for token ids, else float32)',
  'TYPE',
);

function describeInputs({ spec, preprocessing }: Model, { input, from, layer, lengths }: OnnxOptions): string {
  if (from !== undefined) return `the output of ${JSON.stringify(from)}`;
  const quoted = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(', ');
  if (preprocessing?.kind === 'table' && !input && !layer && !lengths) {
    return `the columns ${quoted((preprocessing as TablePreprocessing).inputs.map(({ name }) => name))}`;
  }
  const { input: shape, inputs = {} } = spec as { input?: number[]; inputs?: object };
  if (!shape)
    return layer ? `the inputs that ${JSON.stringify(layer)} needs` : `the inputs ${quoted(Object.keys(inputs))}`;
  return `inputs of shape [batch, ${shape.join(', ')}]`;
}

export const exportCommand = defineCommand({
  name: 'export',
  summary: 'write a model as an ONNX file',
  details: `Writes an ONNX file that gives the model's predictions for a batch of any size, channels last.
A model that was trained on IDX images takes float32 pixels from 0 to 1, or their bytes with --input uint8.
One that learned from a table takes each column by name, and answers in the target's labels or units.`,
  operands: ['MODEL'],
  flags: {
    onnx: onnxFlag,
    input: inputFlag,
    from: optional(textFlag('LAYER', "start from this layer's output", '')),
    layer: optional(textFlag('LAYER', "end with this layer's output", '')),
    lengths: { help: 'also take the lengths of padded sequences', fallback: false },
  },

  async run({ MODEL, onnx, input, from, layer, lengths }) {
    if (onnx === undefined) throw usageError('export expects --onnx FILE', 'export');
    const save = await prepareOutputFile(onnx, [MODEL], '--onnx', ONNX);
    const options = { input, from, layer, lengths };
    await withModelFile(MODEL, { backend: 'wasm', threads: 1 }, async (model) => {
      const bytes = await at(MODEL, () => exportOnnx(model, options));
      const path = await save(bytes);
      await print(`Wrote ${path}: ${bytes.length} bytes, for ${describeInputs(model, options)}.`);
    });
  },
});
