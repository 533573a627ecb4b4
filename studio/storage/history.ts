// What a project can undo and redo. A step holds the members of the state that a change replaced.

import type { Phrase } from '../base/i18n.js';

export const MOST_STEPS = 100;
export const MOST_BYTES = 200e6;

export interface Step {
  id: string;
  label: Phrase;
  /** Listed apart from `values`, since JSON leaves out a member that is undefined. */
  keys: string[];
  values: Record<string, unknown>;
}

/** The last step of each list is the next to be taken. */
export interface History {
  undo: Step[];
  redo: Step[];
}

export type Direction = keyof History;

export const NO_HISTORY: History = { undo: [], redo: [] };

export const stepsOf = ({ undo, redo }: History): Step[] => [...undo, ...redo];

const pick = (from: object, keys: string[]): Step['values'] =>
  Object.fromEntries(keys.map((key) => [key, (from as Step['values'])[key]]));

/** Before `keys` of `state` change. If `joins`, the change becomes a part of the last step. */
export function record(
  { undo }: History,
  state: object,
  { id, label, keys }: Omit<Step, 'values'>,
  joins: boolean,
): History {
  const last = joins ? undo.at(-1) : undefined;
  const values = { ...pick(state, keys), ...(last && pick(last.values, last.keys)) };
  const step = { id, label, keys: Object.keys(values), values };
  return { undo: [...(last ? undo.slice(0, -1) : undo), step].slice(-MOST_STEPS), redo: [] };
}

/** Takes a step. What it replaces becomes the step `id` in the other direction. */
export function travel(history: History, state: object, direction: Direction, id: string): [History, object] {
  const step = history[direction].at(-1);
  if (!step) return [history, state];
  const back = direction === 'undo' ? 'redo' : 'undo';
  const reverse = { ...step, id, values: pick(state, step.keys) };
  return [
    { ...history, [direction]: history[direction].slice(0, -1), [back]: [...history[back], reverse] },
    { ...state, ...pick(step.values, step.keys) },
  ];
}

/** Without the oldest steps that do not fit. `weigh` is called from the newest back, and that one always stays. */
export async function bounded({ undo, redo }: History, weigh: (step: Step) => Promise<number>): Promise<History> {
  let bytes = 0;
  for (let index = undo.length - 1; index >= 0; index--) {
    bytes += await weigh(undo[index]);
    if (bytes > MOST_BYTES) return { undo: undo.slice(Math.min(index + 1, undo.length - 1)), redo };
  }
  return { undo, redo };
}
