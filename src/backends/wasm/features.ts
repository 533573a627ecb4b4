// Finds out which instructions the engine has, by asking it to validate a module that uses one, and how it orders them.

import { nodeModule } from '../../base/core/node.js';

const LOCAL_GET_0 = [0x20, 0];
const F32X4_ADD = [0xfd, 0xe4, 0x01];
const F32X4_RELAXED_MADD = [0xfd, 0x85, 0x02];

/** Whether `code` is a valid body for a function from v128 to v128. */
function accepts(...code: number[]): boolean {
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b];
  const functions = [3, 2, 1, 0];
  const body = [0, ...code, 0x0b];
  const bodies = [10, body.length + 2, 1, body.length, ...body];
  return WebAssembly.validate(new Uint8Array([...header, ...types, ...functions, ...bodies]));
}

export function hasSimd(): boolean {
  return typeof WebAssembly !== 'undefined' && accepts(...LOCAL_GET_0, ...LOCAL_GET_0, ...F32X4_ADD);
}

export function hasRelaxedSimd(): boolean {
  return accepts(...LOCAL_GET_0, ...LOCAL_GET_0, ...LOCAL_GET_0, ...F32X4_RELAXED_MADD);
}

/**
 * V8 before version 13, as in Node.js 22, puts a loop's loads before its arithmetic. The tile that is best elsewhere
 * then runs at half speed. No module can ask about that, so it goes by the version, which is Chrome's over ten.
 */
export function hoistsLoads(): boolean {
  const chrome = /Chrome\/(\d+)\d\./.exec((globalThis as Partial<typeof globalThis>).navigator?.userAgent ?? '');
  return parseInt(nodeModule('node:process')?.versions.v8 ?? chrome?.[1] ?? '') < 13;
}
