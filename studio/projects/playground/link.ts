// A set-up as the query of an address, and back. Links are shared, so version 1 must be read for ever.

import { LESSONS } from './lessons.js';
import {
  ACTIVATIONS,
  FEATURES,
  FIRST_SETUP,
  MOST,
  OPTIMIZERS,
  PENALTIES,
  type Point,
  REACH,
  type Setup,
  SHAPES,
  STARTS,
} from './setup.js';

const VERSION = 1;
const LONGEST_QUERY = 4000;

/** A drawn point is three of these digits: 8 bits for each coordinate, and one for its class. */
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const toByte = (value: number): number => Math.round(255 * (value / (2 * REACH) + 0.5));
const fromByte = (byte: number): number => 2 * REACH * (byte / 255 - 0.5);

/** The nearest point that a link can hold. */
export const snapped = ({ x, y, value }: Point): Point => ({ x: fromByte(toByte(x)), y: fromByte(toByte(y)), value });

function writePoint({ x, y, value }: Point): string {
  const bits = (toByte(x) << 9) | (toByte(y) << 1) | Number(value > 0);
  return DIGITS[bits >> 12] + DIGITS[(bits >> 6) & 63] + DIGITS[bits & 63];
}

function readPoint(digits: string): Point {
  const bits = [...digits].reduce((sum, digit) => 64 * sum + DIGITS.indexOf(digit), 0);
  return { x: fromByte((bits >> 9) & 255), y: fromByte((bits >> 1) & 255), value: bits & 1 ? 1 : -1 };
}

/** Gives nothing for a text that it does not accept. */
type Reader<T> = (text: string) => T | undefined;

const oneOf =
  <T extends string>(choices: readonly T[]): Reader<T> =>
  (text) =>
    choices.find((choice) => choice === text);
const number =
  (least: number, most: number): Reader<number> =>
  (text) =>
    text.trim() !== '' && Number(text) >= least && Number(text) <= most ? Number(text) : undefined;
const whole =
  (least: number, most: number): Reader<number> =>
  (text) =>
    /^\d+$/.test(text) ? number(least, most)(text) : undefined;
const list =
  <T>(read: Reader<T>, least: number, most: number): Reader<T[]> =>
  (text) => {
    const items = text === '' ? [] : text.split('-').map(read);
    return items.length >= least && items.length <= most && items.every((it) => it !== undefined) ? items : undefined;
  };

/** In the order of the query. The last states its length and ends in a letter, so a link cut short is noticed. */
const READERS: { [Key in keyof Setup]: Reader<Setup[Key]> } = {
  lesson: oneOf(['', ...Object.keys(LESSONS)]),
  shape: oneOf(SHAPES),
  count: whole(10, 2000),
  noise: whole(0, 100),
  mislabelled: whole(0, 100),
  heldOut: whole(0, 90),
  seed: whole(0, 999_999),
  features(text) {
    const names = list(oneOf(FEATURES), 1, FEATURES.length)(text);
    return names && new Set(names).size === names.length ? names : undefined;
  },
  scale: number(1e-9, 1e9),
  hidden: list(whole(1, MOST.units), 0, MOST.layers),
  activation: oneOf(ACTIVATIONS),
  start: oneOf(STARTS),
  optimizer: oneOf(OPTIMIZERS),
  rate: number(Number.MIN_VALUE, 1000),
  batch: whole(1, 1024),
  epochs: whole(1, 10_000),
  penalty: oneOf(PENALTIES),
  strength: number(0, 10),
  stopEarly: (text) => (text === 'true' || text === 'false' ? text === 'true' : undefined),
  drawn(text) {
    const [, count, digits] = /^(\d+)\.([\w-]*)z$/.exec(text) ?? [];
    if (Number(count) > MOST.drawn || digits?.length !== 3 * Number(count)) return undefined;
    return (digits.match(/.../g) ?? []).map(readPoint);
  },
};
const KEYS = Object.keys(READERS) as (keyof Setup)[];

export function writeQuery(setup: Setup): string {
  const texts = {
    ...setup,
    features: setup.features.join('-'),
    hidden: setup.hidden.join('-'),
    drawn: `${setup.drawn.length}.${setup.drawn.map(writePoint).join('')}z`,
  };
  return String(new URLSearchParams([['v', String(VERSION)], ...KEYS.map((key) => [key, String(texts[key])])]));
}

export type LinkFault = { code: 'tooLong' | 'newer' } | { code: 'damaged'; key: string };

/** A query with a fault gives the first set-up. Names that are not ours, such as a tracker's, are passed over. */
export function readQuery(query: string): { setup: Setup; fault?: LinkFault } {
  const refuse = (fault: LinkFault) => ({ setup: FIRST_SETUP, fault });
  if (query === '') return { setup: FIRST_SETUP };
  if (query === 'draw') return { setup: { ...FIRST_SETUP, shape: 'drawn' } };
  if (query.length > LONGEST_QUERY) return refuse({ code: 'tooLong' });
  const given = new URLSearchParams(query);
  const version = whole(1, Infinity)(given.get('v') ?? '');
  if (version !== VERSION) return refuse(version ? { code: 'newer' } : { code: 'damaged', key: 'v' });
  const setup = { ...FIRST_SETUP };
  for (const key of KEYS) {
    const texts = given.getAll(key);
    const value = texts.length === 1 ? READERS[key](texts[0]) : undefined;
    if (value === undefined) return refuse({ code: 'damaged', key });
    Object.assign(setup, { [key]: value });
  }
  return { setup };
}
