// The messages between a coordinator and its peers, read strictly. docs/federation-protocol.md says when each is sent.

import { HomegradError } from '../index.js';
import { type Format, readFrame, writeFrame } from './frame.js';
import { isOddUnits } from './sites/held-back.js';

export const WIRE_VERSION = 1;
export const MAX_NAME = 64;
export const MIN_IDENTITY = 16;
export const MAX_SECRET = 128;

export const NO_MODEL = 'the federation was stopped before any round had finished, so there is no model';

export const invalidMessage = (problem: string): HomegradError => new HomegradError('invalidMessage', problem);

const FORMAT: Format = {
  mark: 'HGF',
  version: WIRE_VERSION,
  damaged: (problem) => invalidMessage(`a frame is not a message of a federation: ${problem}`),
  other: (version) =>
    new HomegradError(
      'unsupportedVersion',
      `version ${version} of the federation protocol met version ${WIRE_VERSION}; update the older homegrad`,
    ),
};

type Check<T> = (value: unknown) => value is T;
type Fields = Record<string, Check<unknown>>;

const text =
  (most: number, least = 0): Check<string> =>
  (value): value is string =>
    typeof value === 'string' && value.length >= least && value.length <= most;
const oneOf =
  <T extends string>(...names: T[]): Check<T> =>
  (value): value is T =>
    names.includes(value as T);
const optional =
  <T>(check: Check<T>): Check<T | undefined> =>
  (value): value is T | undefined =>
    value === undefined || check(value);
const flag = (value: unknown): value is boolean => typeof value === 'boolean';
const count = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;
const amount = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;
const object = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const word = (value: unknown): value is string => typeof value === 'string' && /^[\w.-]{1,32}$/.test(value);
const sentence = text(4000);

const TO_COORDINATOR = {
  hello: { role: oneOf('participant', 'organiser'), secret: text(MAX_SECRET) },
  join: { identity: text(MAX_SECRET, MIN_IDENTITY), name: text(MAX_NAME) },
  description: { id: word, description: object },
  ready: { scores: optional(flag) },
  contribution: { id: word },
  secure: { id: word },
  pass: { id: word, spent: flag },
  done: {},
  leave: { units: optional(isOddUnits) },
  command: { id: count, action: oneOf('start', 'stop', 'remove', 'model', 'shutDown'), participant: optional(count) },
} satisfies Record<string, Fields>;

const FROM_COORDINATOR = {
  task: { federation: word, task: object, finished: flag, driven: optional(flag) },
  welcome: { member: count },
  progress: { phase: word, round: count, participants: count },
  describe: { id: word },
  statistics: { id: word, outline: object },
  plan: { plan: object },
  train: { id: word, round: count, scores: flag, again: flag, mu: optional(amount), learningRate: optional(amount) },
  score: { id: word, round: count },
  secure: { id: word },
  final: { round: count },
  rejected: { message: sentence },
  refused: { cause: oneOf('link', 'version', 'message', 'full', 'replaced', 'removed', 'ended'), message: sentence },
  desk: { invitation: text(MAX_SECRET) },
  status: { status: object, kept: count },
  reply: { id: count, code: optional(word), message: optional(sentence) },
} satisfies Record<string, Fields>;

const WITH_PAYLOAD = new Set(['contribution', 'secure', 'train', 'score', 'final', 'reply']);

type Values<Of> = { [Name in keyof Of]: Of[Name] extends Check<infer T> ? T : never };
type Loose<Of> = { [Name in keyof Of as undefined extends Of[Name] ? never : Name]: Of[Name] } & Partial<Of>;
type Headers<Table> = { [Type in keyof Table]: { type: Type } & Loose<Values<Table[Type]>> }[keyof Table];

export type ToCoordinator = Headers<typeof TO_COORDINATOR>;
export type FromCoordinator = Headers<typeof FROM_COORDINATOR>;
/** A message as it is read, optionally of some types only. */
export type Received<Header extends { type: string }, Type = Header['type']> = Extract<Header, { type: Type }> & {
  payload: Uint8Array;
};

export function writeMessage(header: ToCoordinator | FromCoordinator, ...payload: ArrayBufferView[]): Uint8Array {
  return writeFrame(FORMAT, header, payload);
}

/** No error quotes the frame, since errors are shown to people. */
function readMessage(table: Record<string, Fields>, frame: Uint8Array): unknown {
  const { header, payload } = readFrame(FORMAT, frame);
  const { type, ...given } = header;
  if (typeof type !== 'string' || !Object.hasOwn(table, type)) throw invalidMessage('a message has an unknown type');
  const fields = table[type];
  if (Object.keys(given).some((name) => !Object.hasOwn(fields, name))) {
    throw invalidMessage(`a "${type}" message has an unknown field`);
  }
  for (const [name, holds] of Object.entries(fields)) {
    if (!holds(given[name])) throw invalidMessage(`a "${type}" message has a wrong or missing ${name}`);
  }
  if (payload.length > 0 && !WITH_PAYLOAD.has(type)) throw invalidMessage(`a "${type}" message takes no payload`);
  return { ...header, payload };
}

export const readToCoordinator = (frame: Uint8Array) => readMessage(TO_COORDINATOR, frame) as Received<ToCoordinator>;
export const readFromCoordinator = (frame: Uint8Array) =>
  readMessage(FROM_COORDINATOR, frame) as Received<FromCoordinator>;

/** What every key of one secure collection is bound to. */
export const secureContext = (federation: string, id: string): string => `${federation} ${id}`;
