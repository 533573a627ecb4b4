// The entries on the screen that cannot be used. While there is one, nothing that depends on it may start.

import { computed, signal } from '@preact/signals';
import { type ComponentChildren, createContext } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

const problems = signal<{ text: string }[]>([]);

/** Why some entry on the screen cannot be used, if any cannot. */
export const entryProblem = computed(() => problems.value.at(0)?.text);

/** Lets an input show its problem in its Field, outside the label that names it. */
export const FieldProblem = createContext<((problem: ComponentChildren) => void) | undefined>(undefined);

export function useEntryProblem(text: string | undefined): void {
  useLayoutEffect(() => {
    if (text === undefined) return undefined;
    const own = { text };
    problems.value = [...problems.peek(), own];
    return () => void (problems.value = problems.peek().filter((other) => other !== own));
  }, [text]);
}

/** A field, or a group of them that does not fit together. */
export const unusableEntryIn = (part: Element): HTMLElement | null =>
  part.querySelector('[aria-invalid="true"], [data-unusable="true"]');
