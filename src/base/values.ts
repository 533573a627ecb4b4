// Tells what kind of value a caller has passed.

/** The built-in class, such as `Blob` or `Null`, which unlike `instanceof` holds for a value from another frame. */
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** Any object but an array. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function isTensor(value: unknown): boolean {
  const { shape, data } = (value ?? {}) as { shape?: unknown; data?: unknown };
  return Array.isArray(shape) && ArrayBuffer.isView(data);
}
