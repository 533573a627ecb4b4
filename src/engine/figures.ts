// Stored JSON has no NaN or infinity, so it spells them as text.

/** Turns the figures that JSON could only carry as text back into numbers, in place. */
export function withNumbers<T extends object>(figures: T): T {
  for (const [key, value] of Object.entries(figures) as [string, unknown][]) {
    if (typeof value === 'string') Reflect.set(figures, key, Number(value));
    else if (typeof value === 'object' && value) withNumbers(value);
  }
  return figures;
}
