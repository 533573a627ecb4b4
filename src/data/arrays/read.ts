// Finds the inputs and the answers among arrays, by their names.

import { checkOptions } from '../../base/options.js';
import { HomegradError, type Tensor } from '../../index.js';
import { isFile, isZip, toBlob } from '../../base/source.js';
import * as rules from '../option-rules.js';
import { decodeAll, type NpyFile, npyFileOf, openNpz } from './npy.js';
import type { ArrayPair, Arrays, ArraysSource, NpyArray, ReadArraysOptions } from './types.js';

const PARTS = ['train', 'validation', 'test'] as const;
const PART_NAME = /(?:^|[-_. ]|(?<=^[xy]))(train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?)(?:$|[-_. ]|(?=[xy]$))/;
const USUAL_NAMES = {
  inputs: /^(x|images?|imgs|features|inputs?|data|arr_0)$/,
  target: /^(y|labels?|targets?|arr_1)$/,
};

function isArray(value: unknown): value is NpyArray {
  const { shape, data } = (value ?? {}) as Partial<NpyArray>;
  const typed = data instanceof Float32Array || data instanceof Int32Array || data instanceof Uint8Array;
  const valid = typed || (Array.isArray(data) && data.every((item) => typeof item === 'string'));
  return valid && Array.isArray(shape) && shape.reduce((product, size) => product * size, 1) === data.length;
}

async function listArrays(source: ArraysSource, inputs = 'x'): Promise<Map<string, NpyFile | NpyArray>> {
  if (isArray(source)) return new Map([[inputs, source]]);
  if (isFile(source) || typeof source !== 'object' || source === null) {
    const file = await toBlob(source, 'readArrays');
    return (await isZip(file)) ? openNpz(file) : new Map([[inputs, npyFileOf(file)]]);
  }
  const listed = Object.entries(source).map(async ([name, value]): Promise<[string, NpyFile | NpyArray]> => {
    if (isArray(value)) return [name, value];
    if (isFile(value)) return [name, npyFileOf(await toBlob(value, 'readArrays'))];
    throw new HomegradError(
      'invalidData',
      `array "${name}": expected a .npy file, or a shape with the data to fill it`,
    );
  });
  return new Map(await Promise.all(listed));
}

/** `X_train` is the `x` of the training part. */
function parse(name: string): { name: string; part: (typeof PARTS)[number]; role: string } {
  const plain = name.toLowerCase().replace(/^.*\//, '');
  const word = PART_NAME.exec(plain)?.[1] ?? 'train';
  const part = PARTS.find((candidate) => candidate.startsWith(word.slice(0, 2))) ?? 'train';
  return { name, part, role: plain.replace(PART_NAME, '_').replace(/^_|_$/g, '') };
}

function pairOf([xName, x]: [string, NpyArray], targets?: [string, NpyArray]): ArrayPair {
  if (Array.isArray(x.data) || x.shape.length === 0 || x.data.length === 0) {
    const got = Array.isArray(x.data) ? 'strings' : `the shape [${x.shape.join(', ')}]`;
    throw new HomegradError('invalidData', `array "${xName}": expected examples of numbers but got ${got}`);
  }
  if (!targets) return { x: x as Tensor };
  const [yName, y] = targets;
  if (y.shape[0] !== x.shape[0] || y.data.length === 0) {
    const shapes = `"${xName}" is [${x.shape.join(', ')}] and "${yName}" is [${y.shape.join(', ')}]`;
    throw new HomegradError('invalidData', `${shapes}; both must have one entry for each example along the first axis`);
  }
  return { x: x as Tensor, y };
}

export async function readArrays(source: ArraysSource, options: ReadArraysOptions = {}): Promise<Arrays> {
  checkOptions('readArrays', options, rules.readArraysOptions);
  const listed = await listArrays(source, options.inputs);
  const names = [...listed.keys()].map(parse);
  const all = names.map(({ name }) => JSON.stringify(name)).join(', ') || 'none';
  const find = (part: string, option: 'inputs' | 'target'): string | undefined => {
    const wish = options[option];
    const suits = (role: string): boolean =>
      wish === undefined ? USUAL_NAMES[option].test(role) : role === parse(wish).role;
    const found = names.filter((entry) => entry.part === part && suits(entry.role)).map(({ name }) => name);
    if (found.length <= 1) return found[0];
    throw new HomegradError(
      'invalidData',
      `${found.join(' and ')} could each be the ${option}; choose with the option ${option}`,
    );
  };
  const pairs = PARTS.flatMap((part) => {
    const x = find(part, 'inputs');
    return x === undefined ? [] : [{ part, x, y: find(part, 'target') }];
  });
  if (pairs.length === 0 || (options.target !== undefined && pairs.every(({ y }) => y === undefined))) {
    const [role, name] = pairs.length === 0 ? ['inputs', options.inputs ?? 'x'] : ['target', options.target];
    throw new HomegradError(
      'invalidData',
      `expected an array "${name}" but found ${all}; name one with the option ${role}`,
    );
  }

  const used = [...listed].filter(([name]) => pairs.some(({ x, y }) => name === x || name === y));
  const files = used.filter((entry): entry is [string, NpyFile] => 'chunks' in entry[1]);
  const arrays = new Map([...used, ...(await decodeAll(files, options))]) as Map<string, NpyArray>;
  const entry = (name: string): [string, NpyArray] => [name, arrays.get(name) as NpyArray];
  const unused = [...listed.keys()].filter((name) => !arrays.has(name));
  return {
    ...Object.fromEntries(pairs.map(({ part, x, y }) => [part, pairOf(entry(x), y === undefined ? y : entry(y))])),
    warnings: unused.map((name) => ({
      code: 'unusedArray',
      subject: name,
      message: `the array ${JSON.stringify(name)} is not used`,
    })),
  };
}
