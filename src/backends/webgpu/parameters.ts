// The tables of steps, arguments and times that kernels read. Each is written once, and a dispatch picks its row by offset.

import type { Program } from '../program.js';
import { itemAt } from '../layout.js';

/** The most that one run may have. */
export const MAX_STEPS = 64;
/** Of a dynamic offset, by default. */
const ALIGNMENT = 256;

/** Where a call's row is: at `offset + step * stride` bytes. */
export interface ParameterRow {
  offset: number;
  stride: number;
}

export interface ParameterTable {
  words: Int32Array<ArrayBuffer>;
  rowBytes: number;
  /** For each call; missing where its kernel reads none. */
  rows: (ParameterRow | undefined)[];
}

/** A time is two digits in this base, so that a short table serves the longest loop. */
const TIME_BASE = 256;
export const TIME_ROW_BYTES = 16;

/** Row `i` holds `i`. Nothing for a program with no loop. */
export function timeTable({ loops }: Program): Int32Array<ArrayBuffer> | undefined {
  if (loops.length === 0) return undefined;
  const end = Math.max(...loops.map(({ firstTime, trips, direction }) => firstTime + (direction > 0 ? trips : 1)));
  const rows = Math.max(Math.min(end, TIME_BASE), Math.ceil(end / TIME_BASE));
  const words = new Int32Array((rows * ALIGNMENT) / 4);
  for (let row = 0; row < rows; row++) words[(row * ALIGNMENT) / 4] = row;
  return words;
}

export function timeOffsets(time: number): number[] {
  return [Math.floor(time / TIME_BASE) * ALIGNMENT, (time % TIME_BASE) * ALIGNMENT];
}

/** Calls with equal arguments share their rows. There is always one row, so that the table can be bound. */
export function parameterTable({ calls, kernels }: Program): ParameterTable {
  const longest = calls.reduce((most, call) => Math.max(most, 1 + call.arguments.length), 1);
  const rowBytes = Math.ceil((4 * longest) / ALIGNMENT) * ALIGNMENT;
  const contents: number[][] = [];
  const known = new Map<string, ParameterRow>();
  const rows = calls.map((call) => {
    const { usesStep } = itemAt(kernels, call.kernel);
    if (!usesStep && call.arguments.length === 0) return undefined;
    const key = [usesStep, ...call.arguments].join();
    let row = known.get(key);
    if (!row) {
      known.set(key, (row = { offset: contents.length * rowBytes, stride: usesStep ? rowBytes : 0 }));
      for (let step = 0; step < (usesStep ? MAX_STEPS : 1); step++) contents.push([step, ...call.arguments]);
    }
    return row;
  });
  const words = new Int32Array((Math.max(contents.length, 1) * rowBytes) / 4);
  for (const [index, values] of contents.entries()) words.set(values, (index * rowBytes) / 4);
  return { words, rowBytes, rows };
}
