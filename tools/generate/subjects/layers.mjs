// The types of layers, their reference page and the studio's catalogue.
//
// A layer's title has a hint for the studio: its `family`, the options that a new one has at its `start`, and further
// options that the editor `shows` as inputs. A layer with no family is not offered there.

import { groupKinds, literal } from '../description.mjs';
import { fieldTable } from '../markdown.mjs';
import { comment, declarations, typeOf, withImports } from '../typescript.mjs';

/** @import { Field, Kind, RecordDescription, Tagged, Titled } from '../description.mjs' */
/** @typedef {{ role: string, name: string, isTransposed: boolean }} TorchTensor */
/** @typedef {Record<string, { minInputs: number, hasMatrices: boolean, torch: TorchTensor[] }>} Defs */
/** @typedef {{ common: RecordDescription, matrices: RecordDescription, defs: Defs }} Described */

const TYPES = 'src/base/types/layers.ts';

const INTRODUCTION = `# Layer reference

Every layer's options. [Layers](../layers.md) explains what they do, and [graph models](../graph-models.md) how to join
them. Shapes are those of one example, channels last. A \`PerAxis\` is a whole number for all spatial axes, or a list
with one for each. [Layers](../layers.md) also has the forms of a \`Padding\` and of an \`Initializer\`.`;

const code = (/** @type {string} */ text) => `\`${text}\``;

/** The values of an option of choices, or nothing. */
const choicesOf = (/** @type {Field | undefined} */ field) => (field?.type.form === 'choice' ? field.type.choices : []);

/**
 * @param {Described & { layer: import('../description.mjs').Description }} described
 * @param {Titled} titled
 */
function types({ layer, common, matrices }, titled) {
  const { kinds } = /** @type {Tagged} */ (titled.Layer);
  const fieldsOf = (/** @type {string} */ type) => kinds.find(({ name }) => name === type)?.fields ?? [];
  /** @type {[string, string, Field[]][]} */
  const rows = [
    ['LayerOptions', 'What every layer takes.', common.fields],
    [
      'WeightOptions',
      'What every layer with a matrix, a kernel or a table takes.',
      [...matrices.fields, ...common.fields],
    ],
    ['ConvOptions', 'What convolutions and their transposes take.', fieldsOf('conv1d')],
    ['PoolOptions', 'What pools take.', fieldsOf('maxPool1d')],
  ];
  const all = { ...titled };
  for (const [title, help, fields] of rows) all[title] = { form: 'record', title, help, fields };
  const bases = rows.map(([title]) => title);
  const roots = [...bases.map((title) => /** @type {const} */ ({ form: 'reference', title })), layer];

  const choices = choicesOf(common.fields.find(({ name }) => name === 'activation'));
  const help = 'As in PyTorch, with its defaults: `leakyRelu` has a slope of 0.01. `gelu` is the tanh form.';
  const activation = `${comment(help)}export type Activation = ${typeOf({ form: 'choice', choices })};`;
  const neighbours = ['src/base/types/custom.ts', 'src/base/types/layer-values.ts'];
  return withImports(TYPES, `${activation}\n\n${declarations(roots, all, { bases })}`, neighbours);
}

/**
 * @param {Described} described
 * @param {Tagged} layer
 */
function page({ common, matrices, defs }, layer) {
  const shared = [...common.fields, ...matrices.fields].map((field) => JSON.stringify(field));
  const sections = groupKinds(layer).flatMap((kinds) => {
    const { hasMatrices, torch } = defs[kinds[0].name];
    const own = kinds[0].fields.filter((field) => !shared.includes(JSON.stringify(field)));
    const tensors = torch.map(
      ({ role, name, isTransposed }) => `${code(role)} is ${code(name)}${isTransposed ? ', transposed' : ''}`,
    );
    return [
      `## ${kinds.map(({ name }) => name).join(', ')}`,
      `${kinds[0].help}${hasMatrices ? ' It takes the [options for matrices](#options-for-matrices).' : ''}`,
      own.length > 0 && fieldTable(own, { kinds }),
      tensors.length > 0 && `In PyTorch, ${tensors.join('; ')}.`,
    ];
  });
  return [
    INTRODUCTION,
    '## Options of every layer',
    fieldTable(common.fields),
    '## Options for matrices',
    "They apply to a layer's matrices, kernels and tables, and not to its biases.",
    fieldTable(matrices.fields),
    ...sections,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/**
 * @param {Described} described
 * @param {Tagged} layer
 */
function catalogue({ common, defs }, { kinds }) {
  // The editor is a list, so it offers no layer that must name several inputs.
  const offered = kinds.filter(({ name, hint }) => hint?.family && defs[name].minInputs === 1);
  const entryOf = (/** @type {Kind} */ { fields, hint: { family, start = {}, shows = [] } = {} }) => {
    const shown = fields.filter(({ name }) => shows.includes(name));
    const choices = shown.map((field) => [field.name, field.hint?.choices ?? choicesOf(field)]);
    return {
      family,
      start,
      optional: Object.fromEntries(shown.map((field) => [field.name, field.default])),
      choices: Object.fromEntries(choices.filter(([, values]) => values.length > 0)),
    };
  };
  const families = [...new Set(offered.map(({ hint }) => literal(hint?.family)))];
  return `
    import type { Activation } from 'homegrad';

    export type Family = ${families.join(' | ')};

    export interface Entry {
      family: Family;
      /** The options that a new layer has. */
      start: Record<string, unknown>;
      /** The library's defaults of further options that get an input. */
      optional: Record<string, number | string | boolean>;
      /** The values of those that are picked from a list. */
      choices: Record<string, readonly string[] | undefined>;
    }

    /** The layers that the editor offers. */
    export const CATALOG = ${literal(Object.fromEntries(offered.map((kind) => [kind.name, entryOf(kind)])))} satisfies Record<string, Entry>;

    export const ACTIVATIONS: readonly Activation[] = ${literal(choicesOf(common.fields.find(({ name }) => name === 'activation')))};
  `;
}

/** @type {import('../files.mjs').Generate} */
export function generate(described, titled) {
  const layer = /** @type {Tagged} */ (titled.Layer);
  return {
    [TYPES]: types(described, titled),
    'docs/reference/layers.md': page(described, layer),
    'studio/workbench/editor/catalog.ts': catalogue(described, layer),
  };
}
