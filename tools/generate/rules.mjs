// Prints descriptions as the rules that src/base/options.ts checks options by.

import { explain, literal } from './description.mjs';

/** @import { Description, Field, Titled } from './description.mjs' */

const ANY = { form: 'any' };

/**
 * A default that is one plain value, whether a declaration or its help gives it.
 * @param {Field} field
 */
function defaultOf(field) {
  const { byDefault } = explain(field);
  const [, text, number] = /^(?:`'([^']*)'`|([\d.e-]+))$/.exec(byDefault) ?? [];
  return number === undefined ? text : Number(number);
}

/**
 * @param {Description} type
 * @param {Titled} titled
 * @param {{ core: Titled, forFlags?: boolean }} context The core checks the values of what it declares, so only a flag
 *   needs their rules. A flag also shows the default.
 * @param {boolean} [isCores]
 * @returns {object}
 */
export function ruleOf(type, titled, context, isCores = false) {
  const inner = (/** @type {Description} */ own) => ruleOf(own, titled, context, isCores);
  const record = (/** @type {Field[]} */ fields) => {
    const isLeft = (/** @type {Field} */ field) => !context.forFlags && (isCores || field.opaque);
    const rules = fields.map((field) => {
      const fallback = context.forFlags ? defaultOf(field) : undefined;
      return [
        field.name,
        isLeft(field) ? ANY : { ...inner(field.type), ...(fallback !== undefined && { default: fallback }) },
      ];
    });
    const required = fields.filter((field) => field.required && !isLeft(field)).map(({ name }) => name);
    return { form: 'record', fields: Object.fromEntries(rules), ...(required.length > 0 && { required }) };
  };
  switch (type.form) {
    case 'list':
    case 'map':
      return { form: type.form, item: inner(type.item) };
    case 'either':
      return { form: 'either', options: type.options.map(inner) };
    case 'reference':
      return ruleOf(titled[type.title], titled, context, type.title in context.core);
    case 'other':
      return { form: type.runtime ?? 'any' };
    case 'record':
      return record(type.fields);
    case 'tagged': {
      const tag = { name: type.tag, type: { form: 'other', typeScript: 'string' }, required: false };
      const kinds = type.kinds.map(({ name, fields }) => [name, record([/** @type {Field} */ (tag), ...fields])]);
      return { form: 'tagged', tag: type.tag, kinds: Object.fromEntries(kinds) };
    }
    default:
      return Object.fromEntries(Object.entries(type).filter(([, value]) => value !== undefined && value !== false));
  }
}

/**
 * An exported constant for each rule, named as its type is but for the first letter.
 * @param {[title: string, rule: object][]} rules
 */
export function constants(rules) {
  const nameOf = (/** @type {string} */ title) => title[0].toLowerCase() + title.slice(1);
  return rules.map(([title, rule]) => `\nexport const ${nameOf(title)} = ${literal(rule)} as const;\n`).join('');
}
