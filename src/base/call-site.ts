// Gives each error the stack of the public call that it ends. Its own would show minified code, or another thread.

import { HomegradError } from './errors.js';
import type { VariableForm } from './types/given.js';
import { isTensor, tagOf } from './values.js';

type Call = (...parameters: unknown[]) => unknown;

const wrappers = new WeakSet<object>();

/** A function as the package exports it. The methods and promises of an object that it gives are public too. */
export function publicCall<Own extends (...parameters: never[]) => unknown>(
  call: Own,
): Own & VariableForm<Parameters<Own>, ReturnType<Own>> {
  function wrapper(this: unknown, ...parameters: unknown[]): unknown {
    // An engine formats a stack only when it is read, so a call that succeeds pays little.
    const site = new Error();
    const succeed = (result: unknown): unknown => {
      // A loop of predictions would spend much of its time in searching their tensors.
      if (isTensor(result) || tagOf(result) !== 'Object') return result;
      for (const { value } of Object.values(Object.getOwnPropertyDescriptors(result))) {
        if (value instanceof Promise) value.catch((error: unknown) => restack(error, site));
      }
      return publicMethods(result as object);
    };
    const fail = (error: unknown): never => {
      throw restack(error, site);
    };
    try {
      const result = (call as unknown as Call).apply(this, parameters);
      return result instanceof Promise ? result.then(succeed, fail) : succeed(result);
    } catch (error) {
      return fail(error);
    }
  }
  wrappers.add(wrapper);
  return wrapper as never;
}

/** Makes an object's methods public calls, in place. Those of a class must be named, and a frozen object's stay. */
export function publicMethods<Owner extends object>(
  owner: Owner,
  names = Object.keys(owner) as (keyof Owner)[],
): Owner {
  for (const name of names) {
    const member = owner[name];
    if (typeof member === 'function' && !wrappers.has(member)) Reflect.set(owner, name, publicCall(member as Call));
  }
  return owner;
}

/** The outermost public call does this last, so the stack is that of the user's own code. */
function restack(error: unknown, site: Error): unknown {
  if (!(error instanceof HomegradError) || site.stack === undefined) return error;
  // V8 alone starts a stack with the message. The first frame is the wrapper's.
  const [first, ...rest] = site.stack.split('\n');
  error.stack = (first === String(site) ? [String(error), ...rest.slice(1)] : rest).join('\n');
  return error;
}
