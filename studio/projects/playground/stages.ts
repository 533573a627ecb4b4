// The stages of a traced step: forward through each column, back through each layer, and the update.

import type { Setup } from './setup.js';

export interface Stage {
  phase: 'forward' | 'backward' | 'update';
  /** The column being worked on. */
  column: number;
}

export function stagesOf({ hidden }: Setup): Stage[] {
  const columns = Array.from({ length: hidden.length + 2 }, (_, column) => column);
  const back = columns.slice(1).reverse();
  return [
    ...columns.map((column): Stage => ({ phase: 'forward', column })),
    ...back.map((column): Stage => ({ phase: 'backward', column })),
    { phase: 'update', column: 1 },
  ];
}
