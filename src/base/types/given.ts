// The type of an argument that may be written in the call, held in a variable, or marked `as const`.

/** Values that are passed as they are, and never written as literals. */
type Opaque = ((...parameters: never[]) => unknown) | ArrayBufferLike | ArrayBufferView | EventTarget | Blob | Response;

// A value is `unknown` while TypeScript is still working out the types of its callbacks.
type ItemOf<Value> = unknown extends Value ? unknown : Value extends readonly (infer Item)[] ? Item : never;
type MemberOf<Value, Key> = unknown extends Value ? unknown : Value extends unknown ? Value[Key & keyof Value] : never;

/** `Expected`, with a plain `string`, `number` or list wherever TypeScript has widened `Value` to one. */
type Relaxed<Expected, Value> = Expected extends string
  ? Expected | (string extends Value ? string : never)
  : Expected extends number
    ? Expected | (number extends Value ? number : never)
    : Expected extends boolean
      ? Expected | (boolean extends Value ? boolean : never)
      : Expected extends Opaque | null | undefined
        ? Expected
        : Expected extends readonly (infer Item)[]
          ? readonly Relaxed<Item, ItemOf<Value>>[]
          : Expected extends object
            ? { [Key in keyof Expected]: Relaxed<Expected[Key], MemberOf<Value, Key>> }
            : Expected;

/**
 * An argument of the type `Expected`, for which a caller passes `Value`. TypeScript reads `{ type: 'dense' }` in a
 * variable as `{ type: string }`. That is accepted, and checked when the call runs. A literal is checked at once.
 */
export type Given<Expected, Value> = NoInfer<Relaxed<Expected, Value>> | (Value extends never ? Value : never);

/** The form of a function whose arguments, at most three, are all `Given`. */
export type VariableForm<Expected extends unknown[], Result> = <const First, const Second, const Third>(
  ...parameters: { [At in keyof Expected]: Given<Expected[At], [First, Second, Third][At & ('0' | '1' | '2')]> }
) => Result;
