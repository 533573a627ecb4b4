// Choices that outlive the tab, such as the language. Where storage is refused they last for the visit.

const keyOf = (name: string): string => `homegrad-studio-${name}`;

/** The stored choice, if it is one of `choices`. */
export function recall<T extends string>(name: string, choices: readonly T[]): T | undefined {
  try {
    return choices.find((choice) => choice === localStorage.getItem(keyOf(name)));
  } catch {
    return undefined;
  }
}

export function remember(name: string, choice: string): void {
  try {
    localStorage.setItem(keyOf(name), choice);
  } catch {
    // The choice still holds for this visit.
  }
}
