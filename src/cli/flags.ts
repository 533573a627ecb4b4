// The kinds of flag, and the flags that several commands share.

import type { Backend, Precision } from '../index.js';
import type { Flag } from './command.js';

const BACKENDS: readonly (Backend | 'auto')[] = ['auto', 'wasm', 'webgl1', 'webgl2', 'webgpu'];

export function textFlag(placeholder: string, help: string, fallback: string): Flag<string> {
  return { help, fallback, value: { placeholder, expected: placeholder, read: (text) => text } };
}

export function integerFlag(help: string, fallback: number, least: number): Flag<number> {
  const most = 2 ** 31 - 1;
  const read = (text: string): number | undefined =>
    /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined;
  return { help, fallback, value: { placeholder: 'N', expected: `a whole number from ${least} to ${most}`, read } };
}

export function positiveFlag(help: string, fallback: number): Flag<number> {
  const read = (text: string): number | undefined =>
    Number.isFinite(Number(text)) && Number(text) > 0 ? Number(text) : undefined;
  return { help, fallback, value: { placeholder: 'X', expected: `a positive number, such as ${fallback},`, read } };
}

export function portFlag(help: string): Flag<number | undefined> {
  const read = (text: string): number | undefined =>
    /^\d+$/.test(text) && Number(text) < 2 ** 16 ? Number(text) : undefined;
  return { help, fallback: undefined, value: { placeholder: 'N', expected: 'a whole number from 0 to 65535', read } };
}

/** The same flag with no fallback. */
export function optional<T>(flag: Flag<T>): Flag<T | undefined> {
  return { ...flag, fallback: undefined };
}

export const backendFlag: Flag<Backend | 'auto'> = {
  help: 'where the model runs; Node has wasm, and webgpu with the npm package "webgpu"',
  fallback: 'auto',
  value: {
    placeholder: 'NAME',
    expected: `one of ${BACKENDS.join(', ')}`,
    read: (text) => BACKENDS.find((backend) => backend === text),
  },
};

const PRECISIONS: readonly Precision[] = ['float32', 'float16'];

export const precisionFlag: Flag<Precision> = {
  help: 'how a GPU stores activations and gradients; wasm always uses float32',
  fallback: 'float32',
  value: {
    placeholder: 'NAME',
    expected: PRECISIONS.join(' or '),
    read: (text) => PRECISIONS.find((precision) => precision === text),
  },
};

export const threadsFlag = integerFlag('the most threads that wasm may use', 4, 1);

export const jsonFlag: Flag<boolean> = { help: 'print the result as one JSON object', fallback: false };
