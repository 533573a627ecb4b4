// The messages between the page and its worker. They know nothing of what the calls mean.

import type { FileLocations } from '../base/core/files.js';
import type { ErrorCode } from '../base/errors.js';

/** The object whose methods make the other objects. */
export const ROOT = 0;

/** Where an argument was that cannot be sent. Cloning keeps identity, so `holder` arrives as part of the arguments. */
export interface Slot {
  /** A `stream` is an async iterable, and `streams` a function that makes them. Both are whole arguments. */
  kind: 'callback' | 'signal' | 'stream' | 'streams' | 'budget';
  holder: Record<string, unknown>;
  key: string;
  /** Whether a signal had already been aborted. */
  aborted?: boolean;
  /** A budget's own figures. */
  limit?: { epsilon: number; delta: number };
}

export interface CallMessage {
  type: 'call';
  id: number;
  /** ROOT, or the id of the call that made the object. */
  object: number;
  method: string;
  arguments: unknown[];
  slots: Slot[];
  /** The buffers of the arrays among the arguments, which were copied for this call. */
  copies: ArrayBuffer[];
}

/**
 * The answer to a `pull` or an `ask`. If that threw, the page keeps the error for the call to reject with. A budget that
 * is spent has `refused`, and the value is its message.
 */
export interface ItemMessage {
  type: 'item';
  id: number;
  outcome: 'value' | 'done' | 'threw' | 'refused';
  value?: unknown;
}

/** Asks for a stream's next item. `open` comes with the first, and holds the arguments of a function that makes it. */
export interface PullMessage {
  type: 'pull';
  id: number;
  slot: number;
  open: unknown[] | undefined;
  state: State;
}

/** Calls a method of a budget, which stays on the page. */
export interface AskMessage {
  type: 'ask';
  id: number;
  slot: number;
  method: string;
  argument: unknown;
  state: State;
}

export type ToWorker =
  /** Without a compiled `core`, the worker loads one itself. */
  | { type: 'start'; locations: FileLocations; core: WebAssembly.Module | undefined }
  | CallMessage
  | ItemMessage
  | { type: 'abort'; id: number }
  /** Asks a worker that holds no lock to say `ready` again. */
  | { type: 'ping'; id: number }
  /** One of the call's callbacks threw, so its stand-in must throw too. */
  | { type: 'interrupt'; id: number };

/** An object's read-only properties. Their changes come with every reply, so that the page reads them at once. */
export type State = Record<string, unknown>;

/** Put before the name of a list that has grown in place, whose value is then just the new items. */
export const APPENDED = '+';

export function applyChanges(state: State, changes: State): void {
  for (const [name, value] of Object.entries(changes)) {
    if (!name.startsWith(APPENDED)) state[name] = value;
    else for (const item of value as unknown[]) (state[name.slice(1)] as unknown[]).push(item);
  }
}

export type ToPage =
  /** `lock` names a Web Lock that the worker holds for as long as it lives. */
  | { type: 'ready'; lock: string | undefined }
  | { type: 'callback'; id: number; slot: number; arguments: unknown[]; state: State }
  | PullMessage
  | AskMessage
  | { type: 'result'; id: number; value: unknown; state: State }
  | { type: 'error'; id: number; code: ErrorCode; message: string; state: State };
