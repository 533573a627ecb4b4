// The functions that a thread calls: a module's kernels, and the loops that run some of them block by block.

import { itemAt } from '../layout.js';

export type KernelFunction = (
  table: number,
  step: number,
  begin: number,
  end: number,
  scratch: number,
  time: number,
) => void;

/** A loop whose work items are blocks. Each block makes all the trips by itself. */
export interface BlockLoop {
  calls: { kernel: number; table: number }[];
  firstTime: number;
  trips: number;
  direction: number;
}

/** The module's kernels, then a function for each loop. */
export function kernelsOf({ exports }: WebAssembly.Instance, loops: readonly BlockLoop[]): KernelFunction[] {
  const kernels = Object.keys(exports).map((_, index) => exports[`k${index}`] as KernelFunction);
  const asKernel = ({ calls, firstTime, trips, direction }: BlockLoop): KernelFunction => {
    const body = calls.map(({ kernel, table }) => ({ kernel: itemAt(kernels, kernel), table }));
    return (_table, step, begin, end, scratch) => {
      for (let block = begin; block < end; block++) {
        for (let trip = 0; trip < trips; trip++) {
          const time = firstTime + trip * direction;
          for (const { kernel, table } of body) kernel(table, step, block, block + 1, scratch, time);
        }
      }
    };
  };
  return [...kernels, ...loops.map(asKernel)];
}
