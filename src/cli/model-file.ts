// Reads and writes model files.

import { readFile, stat } from 'node:fs/promises';
import { loadModel, type Model, type ModelOptions } from '../index.js';
import { at, Failure } from './failure.js';
import { type Format, prepareOutputFile, readPart, type Save } from './output-file.js';

const LARGEST_HEADER = 32 * 2 ** 20;

const MODEL: Format = {
  name: 'a homegrad model',
  example: 'model.safetensors',
  holds: async (path) => (await metadataOf(path))?.['format'] === 'homegrad',
};

export async function withModelFile(
  path: string,
  options: ModelOptions,
  use: (model: Model) => Promise<void>,
): Promise<void> {
  const model = await at(path, async () => {
    if ((await stat(path)).isDirectory()) throw new Failure(`${path} is a folder; give the model file before the data`);
    return loadModel(await readFile(path), options);
  });
  try {
    await use(model);
  } finally {
    await model.dispose();
  }
}

/** Checks now that a model may be written to `path`, and gives the function that does it. */
export const prepareModelFile = (path: string, inputs: string[], flag = '--out'): Promise<Save> =>
  prepareOutputFile(path, inputs, flag, MODEL);

/** The texts in a safetensors file's header. Any other file has none. */
export async function metadataOf(path: string): Promise<Partial<Record<string, string>> | undefined> {
  const start = await readPart(path, 0, 8);
  const length = start.length === 8 ? Number(start.readBigUInt64LE()) : Infinity;
  if (length > LARGEST_HEADER) return undefined;
  const header = await readPart(path, 8, length);
  try {
    return (JSON.parse(header.toString()) as { __metadata__?: Record<string, string> }).__metadata__;
  } catch {
    return undefined;
  }
}
