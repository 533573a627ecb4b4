// What is known of a type, whether a C++ struct declared it (core/base/describe.h) or a TypeScript interface.

import { readFileSync } from 'node:fs';

import { ToolError } from '../process.mjs';

/**
 * @typedef {{ title?: string, help?: string, hint?: Record<string, any> }} Notes
 * @typedef {{ minLength?: number, maxLength?: number }} Length
 * @typedef {{ whole?: boolean, min?: number, max?: number, above?: number, below?: number, nonFinite?: boolean }} Bounds
 * @typedef {{ form: 'record', fields: Field[], open?: boolean } & Notes} RecordDescription `open` allows other keys.
 * @typedef {RecordDescription & { name: string }} Kind What one value of a tag picks.
 * @typedef {{ form: 'tagged', tag: string, kinds: Kind[], shorthand?: boolean, defaultKind?: string } & Notes} Tagged
 * @typedef {{ form: 'flag' }
 *   | { form: 'number' } & Bounds
 *   | { form: 'text' } & Length
 *   | { form: 'choice', choices: (string | number | boolean | null)[] }
 *   | { form: 'list' | 'map', item: Description } & Length
 *   | { form: 'either', options: Description[] }
 *   | { form: 'reference', title: string }
 *   | { form: 'other', typeScript: string, runtime?: 'function' | 'signal' | 'object' }
 *   | RecordDescription
 *   | Tagged} Description
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {Description} type
 * @property {boolean} required Whether it must be given.
 * @property {boolean} [alwaysWritten] Whether JSON that the core writes always has it.
 * @property {unknown} [default]
 * @property {boolean} [nullable]
 * @property {string} [typeScript] Stands in for the type that follows from `type`.
 * @property {boolean} [opaque] Whether TypeScript leaves the check of its value to its reader.
 * @property {string} [help]
 * @property {Record<string, any>} [hint]
 */

/** @typedef {Record<string, RecordDescription | Tagged>} Titled What each reference stands for. */

/**
 * Runs the describing program.
 * @param {string} path
 * @returns {{ subjects: Record<string, any>, titled: Titled }}
 */
export function describeCore(path) {
  const module = new WebAssembly.Module(readFileSync(path));
  const memory = () => /** @type {WebAssembly.Memory} */ (exports.memory).buffer;
  /** The program calls its host only to say why it stops. */
  const stop = (/** @type {number} */ _file, /** @type {number} */ piece) => {
    const [start, length] = new Uint32Array(memory(), piece, 2);
    throw new ToolError(`A declaration is wrong: ${Buffer.from(memory(), start, length)}.`);
  };
  /** @type {Record<string, Record<string, Function>>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) (imports[from] ??= {})[name] = stop;
  const { exports } = new WebAssembly.Instance(module, imports);
  /** @type {Function} */ (exports._initialize)();
  const start = /** @type {Function} */ (exports.describe)();
  const bytes = Buffer.from(memory(), start);
  return JSON.parse(bytes.toString('utf8', 0, bytes.indexOf(0)));
}

/**
 * The titled types that some descriptions use, at any depth, each after those that it uses.
 * @param {Description[]} roots
 * @param {Titled} titled
 * @param {(title: string) => boolean} [skips] Types that are neither listed nor looked into.
 */
export function titlesIn(roots, titled, skips = () => false) {
  const seen = new Set();
  /** @type {(type: Description) => string[]} */
  const walk = (type) => {
    if (type.form === 'list' || type.form === 'map') return walk(type.item);
    if (type.form === 'either') return type.options.flatMap(walk);
    if (type.form === 'tagged') return type.kinds.flatMap(walk);
    if (type.form === 'record') return type.fields.flatMap((field) => walk(field.type));
    if (type.form !== 'reference' || seen.has(type.title) || skips(type.title)) return [];
    seen.add(type.title);
    return [...walk(titled[type.title]), type.title];
  };
  return roots.flatMap(walk);
}

/**
 * A tag's kinds, with those that share a title together.
 * @param {Tagged} tagged
 * @returns {Kind[][]}
 */
export function groupKinds({ kinds }) {
  const keyOf = (/** @type {Kind} */ kind) => kind.title ?? kind;
  return [...new Set(kinds.map(keyOf))].map((key) => kinds.filter((kind) => keyOf(kind) === key));
}

/**
 * A JSON value as it is written in a program.
 * @param {unknown} value
 * @returns {string}
 */
export function literal(value) {
  if (typeof value === 'string') return `'${JSON.stringify(value).slice(1, -1).replaceAll("'", "\\'")}'`;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const members = Object.entries(value).map(([key, member]) => `${propertyName(key)}: ${literal(member)}`);
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
}

export const propertyName = (/** @type {string} */ name) => (/^[a-z_$][\w$]*$/i.test(name) ? name : literal(name));

/**
 * A field's help without any "Default: ..." at its end, and its default in words. Help that states one has the last word.
 * @param {Field} field
 * @param {Kind[]} [kinds] Kinds that share the field, and whose defaults may differ.
 */
export function explain(field, kinds = []) {
  const [, help, stated] = /^(.*?)(?:\s*Default: (.*?)\.?)?$/s.exec(field.help ?? '') ?? [];
  const show = (/** @type {Field | undefined} */ own) => {
    if (own?.default === undefined || ['[]', '{}', "''"].includes(literal(own.default))) return '';
    return ['number', 'boolean'].includes(typeof own.default) ? literal(own.default) : `\`${literal(own.default)}\``;
  };
  const each = kinds.map(({ fields }) => show(fields.find(({ name }) => name === field.name)));
  const byKind = each.map((text, i) => `${text || 'none'} for \`${kinds[i].name}\``).join(', ');
  return { help, byDefault: stated ?? (new Set(each).size > 1 ? byKind : show(field)) };
}
