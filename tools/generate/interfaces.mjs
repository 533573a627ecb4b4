// Describes the options that TypeScript checks, from their interfaces. These TSDoc tags say what a type cannot:
//
//   @checked            on an interface or a type: it is an object of options, and gets a rule
//   @range (0, 1]       on a number: its ends, which are included by [ and ], and may be left out, as in [0,)
//   @integer [1, 1024]  the same for a whole number
//   @length [16, 128]   on a text
//   @opaque             its reader checks the value, so only the name is checked

import { readFileSync } from 'node:fs';
import { relative } from 'node:path';

import ts from 'typescript';

import { findFiles } from '../files.mjs';
import { ToolError } from '../process.mjs';

/** @import { Bounds, Description, Field, Kind, RecordDescription, Titled } from './description.mjs' */

const tagOf = (/** @type {ts.Symbol | undefined} */ symbol, /** @type {string} */ name) =>
  symbol?.getJsDocTags().find((tag) => tag.name === name);

/**
 * @param {ts.Symbol} symbol
 * @param {string} name
 * @returns {Bounds | undefined}
 */
function intervalOf(symbol, name) {
  const tag = tagOf(symbol, name);
  if (!tag) return undefined;
  const text = ts.displayPartsToString(tag.text);
  const [found, open, low, high, close] = /^([[(])([-\d.e]*), ?([-\d.e]*|Infinity)([\])])$/.exec(text) ?? [];
  if (!found) throw new ToolError(`The tag "@${name} ${text}" of ${symbol.name} needs an interval, such as [0, 1).`);
  return {
    ...(low && { [open === '[' ? 'min' : 'above']: Number(low) }),
    ...(high && { [close === ']' ? 'max' : 'below']: Number(high) }),
  };
}

class InterfaceReader {
  /**
   * @param {ts.TypeChecker} checker
   * @param {Titled} core What the core declares, from which some of the interfaces were generated.
   */
  constructor(checker, core) {
    this.checker = checker;
    this.core = core;
  }

  helpOf(/** @type {ts.Symbol} */ symbol) {
    return ts.displayPartsToString(symbol.getDocumentationComment(this.checker)).replace(/\s*\n\s*/g, ' ');
  }

  /**
   * @param {ts.Symbol} symbol That of a type that is marked `@checked`.
   * @returns {Titled[string]}
   */
  root(symbol) {
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    const notes = { title: symbol.name, help: this.helpOf(symbol) };
    if (!type.isUnion()) return { ...this.record(type), ...notes };
    const records = type.types.map((member) => this.record(member));
    const choiceIn = (/** @type {RecordDescription} */ { fields }, /** @type {string} */ tag) =>
      fields.flatMap(({ name, required, type }) =>
        name === tag && required && type.form === 'choice' ? type.choices : [],
      );
    const tag = records[0].fields.find(({ name }) => records.every((each) => choiceIn(each, name).length === 1))?.name;
    if (!tag) throw new ToolError(`No field tells the kinds of ${symbol.name} apart.`);
    /** @type {Kind[]} */
    const kinds = records.map((record, i) => ({
      ...record,
      name: String(choiceIn(record, tag)[0]),
      help: type.types[i].getSymbol() && this.helpOf(type.types[i].symbol),
      fields: record.fields.filter(({ name }) => name !== tag),
    }));
    return { form: 'tagged', tag, kinds, ...notes };
  }

  /**
   * @param {ts.Type} type
   * @returns {RecordDescription}
   */
  record(type) {
    // The checker's own order depends on what it has met before. This is the order of the sources, own fields first.
    const placeOf = (/** @type {ts.Symbol} */ { declarations = [] }) => {
      const [{ parent, pos }] = declarations;
      const isOwn = type.getSymbol()?.declarations?.some((declaration) => declaration === parent);
      const file = /** @type {string} */ (parent.getSourceFile().fileName.split('src/').at(-1));
      return `${isOwn ? '' : file} ${String(pos).padStart(9)}`;
    };
    const symbols = this.checker.getPropertiesOfType(type).toSorted((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
    return { form: 'record', fields: symbols.map((symbol) => this.field(symbol)) };
  }

  /**
   * @param {ts.Symbol} symbol
   * @returns {Field}
   */
  field(symbol) {
    const { name } = symbol;
    const declaration = /** @type {ts.PropertySignature} */ (symbol.declarations?.[0]);
    const owner = ts.isInterfaceDeclaration(declaration.parent) ? this.core[declaration.parent.name.text] : undefined;
    const declared = owner?.form === 'record' && owner.fields.find((field) => field.name === name);
    if (declared) return { ...declared, opaque: true };
    const typeScript = (declaration.type?.getText() ?? '').replace(/ \| undefined$/, '').replace(/\s+/g, ' ');
    return {
      name,
      type: this.describe(this.checker.getTypeOfSymbol(symbol), symbol, typeScript),
      required: !(symbol.flags & ts.SymbolFlags.Optional),
      help: this.helpOf(symbol),
      opaque: tagOf(symbol, 'opaque') !== undefined,
    };
  }

  /**
   * @param {ts.Type} type
   * @param {ts.Symbol} field Its tags apply to the numbers and texts in the type.
   * @param {string} typeScript The field's type, as it is written.
   * @returns {Description}
   */
  describe(type, field, typeScript) {
    const members = (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
    const alias = this.checker.getNonNullableType(type).aliasSymbol;
    if (alias && tagOf(alias, 'checked')) return { form: 'reference', title: alias.name };
    const isLiteral = (/** @type {ts.Type} */ { flags }) => flags & (ts.TypeFlags.Literal | ts.TypeFlags.Null);
    const values = members.filter(isLiteral).map((member) => JSON.parse(this.checker.typeToString(member)));
    const options = members.filter((member) => !isLiteral(member)).map((one) => this.plain(one, field, typeScript));
    const isFlag = values.includes(true) && values.includes(false);
    // The checker orders a union as it first met each member anywhere.
    const choices = values.filter((value) => !isFlag || typeof value !== 'boolean').sort();
    if (isFlag) options.push({ form: 'flag' });
    if (choices.length > 0) options.push({ form: 'choice', choices });
    if (options.length === 1) return options[0];
    return options.some(({ form }) => form === 'other') ? { form: 'other', typeScript } : { form: 'either', options };
  }

  /**
   * @param {ts.Type} type Not a union.
   * @param {ts.Symbol} field
   * @param {string} typeScript
   * @returns {Description}
   */
  plain(type, field, typeScript) {
    if (type.flags & ts.TypeFlags.Number) {
      const whole = intervalOf(field, 'integer');
      return { form: 'number', ...(whole ? { whole: true, ...whole } : intervalOf(field, 'range')) };
    }
    if (type.flags & ts.TypeFlags.String) {
      const length = intervalOf(field, 'length');
      return { form: 'text', ...(length && { minLength: length.min, maxLength: length.max }) };
    }
    const [item] = this.checker.isArrayType(type)
      ? this.checker.getTypeArguments(/** @type {ts.TypeReference} */ (type))
      : [];
    if (item) return { form: 'list', item: this.describe(item, field, this.checker.typeToString(item)) };
    if (type.getCallSignatures().length > 0) return { form: 'other', typeScript, runtime: 'function' };
    const { name = '' } = type.aliasSymbol ?? type.getSymbol() ?? {};
    if (name === 'AbortSignal') return { form: 'other', typeScript, runtime: 'signal' };
    if (name === 'Record')
      return { form: 'map', item: this.describe(type.aliasTypeArguments?.[1] ?? type, field, typeScript) };
    if (tagOf(type.aliasSymbol ?? type.getSymbol(), 'checked')) return { form: 'reference', title: name };
    if (name.endsWith('Options') && this.core[name]) return { form: 'reference', title: name };
    // Any other named type is data, such as a table or a backbone.
    const { objectFlags = 0 } = /** @type {ts.ObjectType} */ (type);
    if (objectFlags & (ts.ObjectFlags.Anonymous | ts.ObjectFlags.Mapped)) return this.record(type);
    return { form: 'other', typeScript, runtime: 'object' };
  }
}

/**
 * Each type under src/ that is marked `@checked`, with the file that declares it.
 * @param {Titled} core
 */
export function describeInterfaces(core) {
  const paths = findFiles('src', /\.ts$/).filter((path) => /\s@checked\s/.test(readFileSync(path, 'utf8')));
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const program = ts.createProgram(paths, ts.convertCompilerOptionsFromJson(config.compilerOptions, '.').options);
  const checker = program.getTypeChecker();
  const reader = new InterfaceReader(checker, core);
  return paths.flatMap((path) => {
    const module = /** @type {ts.Symbol} */ (
      checker.getSymbolAtLocation(/** @type {ts.Node} */ (program.getSourceFile(path)))
    );
    const isOwn = (/** @type {ts.Symbol} */ symbol) =>
      !(symbol.flags & ts.SymbolFlags.Alias) &&
      relative(path, symbol.declarations?.[0].getSourceFile().fileName ?? '') === '';
    const marked = checker.getExportsOfModule(module).filter((symbol) => isOwn(symbol) && tagOf(symbol, 'checked'));
    return marked.map((symbol) => ({ path, title: symbol.name, type: reader.root(symbol) }));
  });
}
