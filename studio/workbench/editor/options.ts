// What the editor makes of the catalogue: new layers, and the options that it shows as inputs. The rest are edited as
// JSON.

import type { Layer } from 'homegrad';
import { CATALOG, type Entry } from './catalog.js';

export type LayerType = keyof typeof CATALOG;

/** An option that an input can hold. */
export interface OptionInput {
  name: string;
  value: number | string | boolean;
  choices: readonly string[];
}

export const newLayer = (type: LayerType): Layer => ({ type, ...structuredClone(CATALOG[type].start) }) as Layer;

export function inputsOf(layer: Layer): OptionInput[] {
  if (!Object.hasOwn(CATALOG, layer.type)) return [];
  const entry: Entry = CATALOG[layer.type as LayerType];
  const values: Record<string, unknown> = { ...entry.optional, ...layer };
  return Object.keys({ ...entry.start, ...entry.optional }).flatMap((name) => {
    const value = values[name];
    const choices = entry.choices[name] ?? [];
    const isChoice = typeof value === 'string' && choices.includes(value);
    return typeof value === 'number' || typeof value === 'boolean' || isChoice ? [{ name, value, choices }] : [];
  });
}
