// `train --checkpoint`: a model file that training keeps up to date, and goes on from when it is run again.

import { mkdir } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Checkpoint, checkpoint } from '../checkpoint/index.js';
import type { HomegradError, Model, ModelOptions, ModelSpec } from '../index.js';
import { at, Failure, usageError } from './failure.js';
import { prepareModelFile } from './model-file.js';
import { count, note } from './terminal.js';

const SUFFIX = '.safetensors';

/** Checks now that the file can be written. A later failure is only reported, since training can go on. */
export async function openCheckpoint(path: string, everySeconds: number, out: string): Promise<Checkpoint> {
  const [folder, name] = [dirname(path), basename(path, SUFFIX)];
  const file = resolve(folder, name + SUFFIX);
  if (file === resolve(out)) throw usageError('--checkpoint and --out are the same file; give each its own', 'train');
  const onError = ({ message }: HomegradError): void => {
    note(`Warning: ${message}`);
  };
  return at(path, async () => {
    const kept = checkpoint(name, { folder, everySeconds, onError });
    await mkdir(folder, { recursive: true });
    await prepareModelFile(file, [], '--checkpoint');
    return kept;
  });
}

/** The checkpoint's model, if it has one, and if that is the model that the command asks for. */
export async function resumedModel(
  kept: Checkpoint,
  spec: ModelSpec,
  { seed, ...options }: ModelOptions,
): Promise<Model | undefined> {
  const model = await at('--checkpoint', () => kept.load(options));
  if (!model) return undefined;
  const flag = isDeepStrictEqual(model.spec, spec) ? seedOf(await model.save()) !== seed && '--seed' : '--model';
  if (flag) {
    await model.dispose();
    throw new Failure(
      `checkpoint "${kept.name}" was made with another ${flag}; give the same, or another --checkpoint`,
    );
  }
  note(`Going on from checkpoint "${kept.name}", after ${count(model.history.at(-1)?.epoch ?? 0, 'epoch')}`);
  return model;
}

function seedOf({ buffer }: Uint8Array<ArrayBuffer>): number {
  const text = new TextDecoder().decode(new Uint8Array(buffer, 8, new DataView(buffer).getUint32(0, true)));
  const { training } = (JSON.parse(text) as { __metadata__: { training: string } }).__metadata__;
  return (JSON.parse(training) as { seed: number }).seed;
}
