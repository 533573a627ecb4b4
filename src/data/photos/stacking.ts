// Puts one model's layers on top of others, so that its `from` and `shares` still mean what they did.

import type { Layer, LayerSummary } from '../../index.js';

/**
 * The layers `lower`, frozen, and then `upper`, whose summary is `rows`. In the whole, an unnamed layer is numbered
 * anew, so one that is referred to gets a name. The upper model's input is the last of `lower`, which has a name.
 */
export function stackLayers(lower: Layer[], upper: Layer[], rows: readonly LayerSummary[]): Layer[] {
  const isReferredTo = (name: string): boolean => rows.some((row) => row.shares === name || row.from?.includes(name));
  const names = new Map([['input', lower.at(-1)?.name]]);
  const renamed = (name: string): string => names.get(name) ?? name;
  let position = 0;
  const move = (given: Layer): Layer => {
    const layer = { ...given };
    const { name } = rows[position++];
    if (layer.from !== undefined) layer.from = [layer.from].flat().map(renamed);
    if (layer.shares !== undefined) layer.shares = renamed(layer.shares);
    if (layer.name === undefined && isReferredTo(name)) layer.name = `top.${name}`;
    if (layer.type === 'residual') layer.layers = layer.layers.map(move);
    if (layer.type === 'residual' && layer.shortcut) layer.shortcut = layer.shortcut.map(move);
    if (layer.type === 'parallel') layer.branches = layer.branches.map((branch) => branch.map(move));
    names.set(name, layer.name);
    return layer;
  };
  return [...lower.map((layer) => ({ ...layer, trainable: false })), ...upper.map(move)];
}
