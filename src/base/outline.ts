// Tells a call that is like an earlier one: it has the same arguments, but for the values in their arrays.

/** Plain data as it is, with this in place of each typed array. */
class ArrayOutline {
  constructor(
    readonly type: string,
    readonly length: number,
  ) {}
}

export interface Outline {
  form: unknown;
  /** How many values its typed arrays hold. */
  values: number;
}

type Members = Record<string, unknown>;
type Values = Uint8Array;

/** Bounds the work on arguments of any other sort, which may have cycles. */
const MOST_PARTS = 256;
/** A rate may change with every call, and is only data to a step. */
const ANY_NUMBER = 'learningRate';

function isPlain(value: object): value is Members {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** Gives nothing unless the arguments are a little plain data, with typed arrays that are not empty. */
export function outlineOf(parameters: unknown[]): Outline | undefined {
  let [left, values] = [MOST_PARTS, 0];
  const trace = (value: unknown): unknown => {
    if (--left < 0) return undefined;
    if (value === null || ['number', 'string', 'boolean', 'undefined'].includes(typeof value)) return value;
    if (ArrayBuffer.isView(value) && (value as Values).length > 0) {
      values += (value as Values).length;
      return new ArrayOutline((value as Values)[Symbol.toStringTag], (value as Values).length);
    }
    if (Array.isArray(value) && value.length <= left) return Array.from(value, trace);
    if (typeof value === 'object' && isPlain(value) && !Object.hasOwn(value, '__proto__')) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, trace(item)]));
    }
    left = -1;
    return undefined;
  };
  const form = trace(parameters);
  return left < 0 ? undefined : { form, values };
}

/** Whether `value` has this form. It runs for every call of a loop, and allocates nothing. */
export function hasForm(value: unknown, form: unknown): boolean {
  if (typeof form !== 'object' || form === null) return value === form;
  if (typeof value !== 'object' || value === null) return false;
  if (form instanceof ArrayOutline) {
    const array = value as Values;
    return ArrayBuffer.isView(array) && array.length === form.length && array[Symbol.toStringTag] === form.type;
  }
  if (Array.isArray(form)) {
    if (!Array.isArray(value) || value.length !== form.length) return false;
    for (let i = 0; i < form.length; i++) if (!hasForm(value[i], form[i])) return false;
    return true;
  }
  if (!isPlain(value)) return false;
  for (const key in value) if (!Object.hasOwn(form, key)) return false;
  for (const key in form) {
    const [item, wanted] = [value[key], (form as Members)[key]];
    const isRate = key === ANY_NUMBER && typeof item === 'number' && typeof wanted === 'number';
    if (!isRate && !hasForm(item, wanted)) return false;
  }
  return true;
}

/** A deep copy of something that has an outline's form. It fills the typed arrays of `spare`, an earlier such copy. */
export function copyOutlined<T>(value: T, spare?: unknown): T {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) {
    (spare as Values | undefined)?.set(value as unknown as Values);
    // A Node Buffer's own `slice` makes a view.
    return (spare ?? Uint8Array.prototype.slice.call(value)) as T;
  }
  const earlier = spare as Members | undefined;
  if (Array.isArray(value)) return value.map((item: unknown, i) => copyOutlined(item, earlier?.[i])) as T;
  const copy = { ...value } as Members;
  for (const key in copy) copy[key] = copyOutlined(copy[key], earlier?.[key]);
  return copy as T;
}
