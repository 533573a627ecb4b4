// Layers inside layers. The library counts them depth first, in its summaries and its errors.

import type { Layer } from 'homegrad';

/** One of the lists that a block holds. */
export interface Part {
  name: 'layers' | 'shortcut' | 'branch';
  layers: Layer[];
  /** The block, with other layers in this list. */
  replace: (layers: Layer[]) => Layer;
}

export const isLayer = (value: unknown): value is Layer => typeof (value as Layer | null)?.type === 'string';

const isList = (value: unknown): value is Layer[] => Array.isArray(value) && value.every(isLayer);

/** A draft may hold any JSON. A block whose lists are not lists of layers has no parts. */
export function partsOf(block: Layer): Part[] {
  if (block.type === 'residual' && isList(block.layers) && isList(block.shortcut ?? [])) {
    return [
      { name: 'layers', layers: block.layers, replace: (layers) => ({ ...block, layers }) },
      { name: 'shortcut', layers: block.shortcut ?? [], replace: (shortcut) => ({ ...block, shortcut }) },
    ];
  }
  if (block.type !== 'parallel' || !Array.isArray(block.branches) || !block.branches.every(isList)) return [];
  return block.branches.map((layers, i) => ({
    name: 'branch',
    layers,
    replace: (branch) => ({ ...block, branches: block.branches.with(i, branch) }),
  }));
}

/** These layers and all those inside them. */
export const countOf = (layers: readonly Layer[]): number =>
  layers.reduce((sum, layer) => sum + 1 + countOf(partsOf(layer).flatMap((part) => part.layers)), 0);
