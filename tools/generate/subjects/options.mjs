// The rules and the reference pages of the options that TypeScript checks, and the rules of the command line's flags.

import { readFileSync } from 'node:fs';

import { findFiles } from '../../files.mjs';
import { explain, literal, titlesIn } from '../description.mjs';
import { describeInterfaces } from '../interfaces.mjs';
import { sections } from '../markdown.mjs';
import { constants, ruleOf } from '../rules.mjs';

/** The page that explains the types under each folder of src/. */
const PAGES = {
  api: ['storage-options.md', 'Options of checkpoints and budgets', '`homegrad/checkpoints` and `homegrad/privacy`'],
  data: ['data-options.md', 'Options for data', '`homegrad/data`'],
  federation: ['federation-options.md', 'Options of federations', '`homegrad/federation` and `homegrad/coordinator`'],
};

/** The types on those pages that the core declares. */
const FROM_CORE = { data: ['PrepareKeypointsOptions', 'ResizeRule'], federation: ['Task', 'TaskData'] };

/** @type {import('../files.mjs').Generate} */
export function generate(_, core) {
  const found = describeInterfaces(core).map((each) => ({ ...each, folder: each.path.split('/')[1] }));
  const titled = { ...core, ...Object.fromEntries(found.map(({ title, type }) => [title, type])) };
  const reference = (/** @type {string} */ title) => /** @type {const} */ ({ form: 'reference', title });
  const listed = (/** @type {string} */ folder) => [
    ...(FROM_CORE[/** @type {keyof FROM_CORE} */ (folder)] ?? []),
    ...found.filter((each) => each.folder === folder).map(({ title }) => title),
  ];
  const ofModels = titlesIn(['ModelOptions', 'FitOptions'].map(reference), core);
  const pageOf = (/** @type {string} */ title) =>
    ofModels.includes(title)
      ? 'model-options.md'
      : Object.entries(PAGES).find(([folder]) => listed(folder).includes(title))?.[1][0];

  /** @type {Record<string, string>} */
  const files = {};
  for (const folder of new Set(found.map((each) => each.folder))) {
    const own = found.filter((each) => each.folder === folder);
    files[`src/${folder}/option-rules.ts`] = constants(
      own.map(({ title, type }) => [title, ruleOf(type, titled, { core })]),
    );
  }
  for (const [folder, [page, heading, entries]] of Object.entries(PAGES)) {
    const roots = listed(folder).map(reference);
    const elsewhere = (/** @type {string} */ title) =>
      (pageOf(title) ?? page) === page ? undefined : `${pageOf(title)}#${title.toLowerCase()}`;
    const opening = `What the calls of ${entries} take. An unknown name is an error, which suggests the nearest one.`;
    files[`docs/reference/${page}`] = `# ${heading}\n\n${opening}\n\n${sections(roots, titled, elsewhere)}`;
  }
  files['src/cli/flag-rules.ts'] = flagRules(titled, core) + kindOptions(titled, core);
  return files;
}

/**
 * The rule of each option that a flag names, as in `optionFlag('FitOptions.epochs', ...)`.
 * @param {import('../description.mjs').Titled} titled
 * @param {import('../description.mjs').Titled} core
 */
function flagRules(titled, core) {
  const code = findFiles('src/cli', /\.ts$/).map((path) => readFileSync(path, 'utf8'));
  const paths = [...code.join('').matchAll(/(?:Flag\(\s*|flagRules\[)'([A-Z]\w+\.[\w.]+)'/g)].map(([, path]) => path);
  const rules = [...new Set(paths)].sort().map((path) => {
    const [title, ...names] = path.split('.');
    /** @type {any} */
    let rule = titled[title] && ruleOf({ form: 'reference', title }, titled, { core, forFlags: true });
    for (const name of names) {
      rule =
        name === rule?.tag
          ? { form: 'choice', choices: Object.keys(rule.kinds) }
          : (rule?.fields ?? rule?.kinds)?.[name];
    }
    if (!rule) throw new Error(`A flag mirrors ${path}, but there is no such option.`);
    return [path, rule];
  });
  return constants([['FlagRules', Object.fromEntries(rules)]]);
}

/**
 * Whether a value of this type can be written on a command line.
 * @param {import('../description.mjs').Description} type
 * @returns {boolean}
 */
function isPlain(type) {
  if (type.form === 'either') return type.options.every(isPlain);
  if (type.form === 'list' || type.form === 'map') return ['text', 'choice'].includes(type.item.form);
  return ['flag', 'number', 'text', 'choice'].includes(type.form);
}

/**
 * The options of each type that a kind of data names, one to a line. Those that can be flags have their rule and help.
 * @param {import('../description.mjs').Titled} titled
 * @param {import('../description.mjs').Titled} core
 */
function kindOptions(titled, core) {
  const code = findFiles('src/data', /\/kind\.ts$/).map((path) => readFileSync(path, 'utf8'));
  const titles = [...code.join('').matchAll(/: '([A-Z]\w+Options)'/g)].map(([, title]) => title);
  const types = [...new Set(titles)].sort().map((title) => {
    const type = titled[title];
    if (type?.form !== 'record') throw new Error(`A kind of data names ${title}, but there are no such options.`);
    const flags = type.fields.filter((field) => isPlain(field.type));
    const lines = flags.map((field) => {
      const { help, byDefault } = explain(field);
      const text = `${help || field.name}${byDefault && ` Default: ${byDefault}.`}`.replace(/`'?(.*?)'?`/g, '$1');
      return `    ${field.name}: ${literal({ ...ruleOf(field.type, titled, { core, forFlags: true }), help: text })},\n`;
    });
    const others = type.fields.filter((field) => !flags.includes(field)).map(({ name }) => `${name}: other,`);
    return `  ${title}: {\n${lines.join('')}    ${others.join(' ')}\n  },\n`;
  });
  const other = "const other = { form: 'any' } as const;";
  return `\n${other}\n\n// prettier-ignore\nexport const kindOptions = {\n${types.join('')}} as const;\n`;
}
