// `homegrad export`: writes a saved model as an ONNX file.

import type { TablePreprocessing } from '../data/index.js';
import { exportOnnx, type OnnxOptions } from '../index.js';
import { defineCommand, type Flag } from './command.js';
import { at, usageError } from './failure.js';
import { prepareModelFile, withModelFile } from './model-file.js';
import { print } from './terminal.js';

const INPUTS = ['float32', 'uint8', 'int32'] as const;

const onnxFlag: Flag<string | undefined> = {
  help: 'the file to write (required)',
  fallback: undefined,
  value: { placeholder: 'FILE', expected: 'a file name', read: (text) => text },
};

const inputFlag: Flag<OnnxOptions['input']> = {
  help: 'float32, uint8 for pixels from 0 to 255, or int32 (default: int32 for token ids, else float32)',
  fallback: undefined,
  value: {
    placeholder: 'TYPE',
    expected: `one of ${INPUTS.join(', ')}`,
    read: (text) => INPUTS.find((type) => type === text),
  },
};

export const exportCommand = defineCommand({
  name: 'export',
  summary: 'write a model as an ONNX file',
  details: `Writes an ONNX file that gives the model's predictions for a batch of any size, channels last.
A model that was trained on IDX images takes float32 pixels from 0 to 1, or their bytes with --input uint8.
One that learned from a table takes each column by name, and answers in the target's labels or units.`,
  operands: ['MODEL'],
  flags: { onnx: onnxFlag, input: inputFlag },

  async run({ MODEL, onnx, input }) {
    if (onnx === undefined) throw usageError('export expects --onnx FILE', 'export');
    await withModelFile(MODEL, { backend: 'wasm', threads: 1 }, async (model) => {
      const bytes = await at(MODEL, () => exportOnnx(model, input && { input }));
      const write = await prepareModelFile(onnx, [MODEL], { flag: '--onnx', example: 'model.onnx' });
      await write(bytes);
      const columns =
        model.preprocessing?.kind === 'table' && !input && (model.preprocessing as TablePreprocessing).inputs;
      const takes = columns
        ? `the columns ${columns.map(({ name }) => JSON.stringify(name)).join(', ')}`
        : `inputs of shape [batch, ${model.spec.input.join(', ')}]`;
      await print(`Wrote ${onnx}: ${bytes.length} bytes, for ${takes}.`);
    });
  },
});
