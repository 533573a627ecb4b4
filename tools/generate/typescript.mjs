// Prints descriptions as TypeScript.

import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

import { explain, groupKinds, literal, propertyName, titlesIn } from './description.mjs';

/** @import { Description, Field, Kind, RecordDescription, Tagged, Titled } from './description.mjs' */

/**
 * @typedef {object} Style
 * @property {boolean} [written] For JSON that the core writes, where a field with a default is always there.
 * @property {boolean} [readonlyLists] Lets callers give constant lists.
 * @property {(title: string) => Description | undefined} [inline] Gives a titled type that is to be spelt out in place.
 */

/** A comment's width, less its indent and its marks. */
const WIDTH = 110;

/**
 * A TSDoc comment and its line break, or nothing.
 * @param {string | undefined} text
 */
export function comment(text) {
  if (!text) return '';
  if (text.length <= WIDTH) return `/** ${text} */\n`;
  const line = new RegExp(`\\S.{0,${WIDTH}}(?=\\s|$)|\\S+`, 'g');
  const lines = text.replace(' Default: ', '\nDefault: ').match(line) ?? [];
  return `/**\n${lines.map((line) => ` * ${line}\n`).join('')} */\n`;
}

/**
 * The type of a description.
 * @param {Description} type
 * @param {Style} [style]
 * @returns {string}
 */
export function typeOf(type, style = {}) {
  switch (type.form) {
    case 'flag':
      return 'boolean';
    case 'number':
      return type.nonFinite ? "number | 'NaN' | 'Infinity' | '-Infinity'" : 'number';
    case 'text':
      return 'string';
    case 'choice':
      return type.choices.map(literal).join(' | ');
    case 'list': {
      const item = typeOf(type.item, style);
      const isTuple = type.maxLength !== undefined && type.minLength === type.maxLength;
      const list = isTuple ? `[${Array(type.maxLength).fill(item).join(', ')}]` : `(${item})[]`;
      return style.readonlyLists ? `readonly ${list}` : list;
    }
    case 'map':
      return `Record<string, ${typeOf(type.item, style)}>`;
    case 'either':
      return type.options.map((option) => typeOf(option, style)).join(' | ');
    case 'reference': {
      const inlined = style.inline?.(type.title);
      return inlined ? typeOf(inlined, style) : type.title;
    }
    case 'other':
      return type.typeScript;
    case 'record':
      return body(type, style);
    case 'tagged':
      return union(type, style, (kinds) => body(withTag(type, kinds, style), style, kinds));
  }
}

/**
 * @param {RecordDescription} record
 * @param {Style} style
 * @param {Kind[]} [kinds]
 */
function body({ fields, open }, style, kinds) {
  const lines = fields.map((field) => {
    const { help, byDefault } = explain(field, kinds);
    const note = [help, byDefault && !style.written && `Default: ${byDefault}.`].filter(Boolean).join(' ');
    const mark = field.required || (style.written && field.alwaysWritten) ? '' : '?';
    const given = field.typeScript ?? typeOf(field.type, style);
    const type = field.nullable && given !== 'unknown' ? `${given} | null` : given;
    return `${comment(note)}${propertyName(field.name)}${mark}: ${type};`;
  });
  if (open) lines.push('[name: string]: unknown;');
  const gap = lines.some((line) => line.startsWith('/*')) ? '\n' : ' ';
  return `{${gap}${lines.join(gap)}${gap}}`;
}

/**
 * Kinds that share a title, as one record whose first field is the tag.
 * @param {Tagged} tagged
 * @param {Kind[]} kinds
 * @param {Style} style
 * @returns {RecordDescription}
 */
function withTag({ tag, defaultKind }, kinds, { written }) {
  const choices = kinds.map(({ name }) => name);
  const required = written || defaultKind === undefined || !choices.includes(defaultKind);
  const fields = kinds.flatMap((kind) => kind.fields);
  const distinct = fields.filter((field, i) => fields.findIndex(({ name }) => name === field.name) === i);
  return { ...kinds[0], fields: [{ name: tag, type: { form: 'choice', choices }, required }, ...distinct] };
}

/**
 * @param {Tagged} tagged
 * @param {Style} style
 * @param {(kinds: Kind[]) => string} print
 */
function union(tagged, style, print) {
  const canStandAlone = (/** @type {Kind} */ { fields }) => !fields.some(({ required }) => required);
  const names = tagged.shorthand && !style.written ? tagged.kinds.filter(canStandAlone) : [];
  return [...names.map(({ name }) => literal(name)), ...groupKinds(tagged).map(print)].join(' | ');
}

/**
 * An exported declaration of each titled type that the roots use, and of each titled kind.
 * @param {Description[]} roots
 * @param {Titled} titled
 * @param {Style & { skips?: (title: string) => boolean, bases?: string[] }} [options] `skips` names types that are
 *   declared elsewhere. An interface extends each of `bases` whose fields it all has, in place of repeating them.
 */
export function declarations(roots, titled, { skips, bases = [], ...style } = {}) {
  const fieldsOf = (/** @type {string} */ base) => /** @type {RecordDescription} */ (titled[base]).fields;
  const has = (/** @type {Field[]} */ fields, /** @type {Field} */ field) =>
    fields.some((own) => JSON.stringify(own) === JSON.stringify(field));
  const covers = (/** @type {Field[]} */ fields, /** @type {string} */ base) =>
    fieldsOf(base).every((field) => has(fields, field));

  /** @type {(record: RecordDescription, kinds?: Kind[]) => string} */
  const declare = (record, kinds) => {
    const all = bases.filter((base) => base !== record.title && covers(record.fields, base));
    const nearest = all.filter((base) => !all.some((other) => other !== base && covers(fieldsOf(other), base)));
    const fields = record.fields.filter((field) => !nearest.some((base) => has(fieldsOf(base), field)));
    const heritage = nearest.length > 0 ? ` extends ${nearest.join(', ')}` : '';
    return `${comment(record.help)}export interface ${record.title}${heritage} ${body({ ...record, fields }, style, kinds)}`;
  };

  const printed = titlesIn(roots, titled, skips).flatMap((title) => {
    const type = titled[title];
    if (type.form === 'record') return [declare(type)];
    const named = groupKinds(type).filter(([kind]) => kind.title && !skips?.(kind.title));
    const members = union(type, style, (kinds) => kinds[0].title ?? body(withTag(type, kinds, style), style, kinds));
    return [
      ...named.map((kinds) => declare(withTag(type, kinds, style), kinds)),
      `${comment(type.help)}export type ${title} = ${members};`,
    ];
  });
  return printed.join('\n\n');
}

/**
 * A module's text, after imports of whatever types it uses from some other modules.
 * @param {string} path
 * @param {string} code
 * @param {(string | [path: string, text: string])[]} sources Each with its text, if that is generated too.
 */
export function withImports(path, code, sources) {
  const exportsOf = (/** @type {string} */ text) =>
    [...text.matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => name);
  const used = new Set(code.replace(/\/\*.*?\*\/|'[^'\n]*'/gs, '').match(/\b[A-Z]\w*/g));
  for (const name of exportsOf(code)) used.delete(name);
  const imports = sources.flatMap((source) => {
    const [file, text] = typeof source === 'string' ? [source, readFileSync(source, 'utf8')] : source;
    const names = exportsOf(text).filter((name) => used.delete(name));
    const from = posix
      .relative(posix.dirname(path), file)
      .replace(/^(?!\.)/, './')
      .replace(/\.ts$/, '.js');
    return names.length > 0 ? [`import type { ${names.sort().join(', ')} } from '${from}';\n`] : [];
  });
  return `${imports.join('')}\n${code}\n`;
}
