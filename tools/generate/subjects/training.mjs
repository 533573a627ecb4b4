// The types and the reference page of the options that training.h lists.

import { findFiles } from '../../files.mjs';
import { titlesIn } from '../description.mjs';
import { sections } from '../markdown.mjs';
import { declarations, withImports } from '../typescript.mjs';

const TYPES = 'src/base/types/training.ts';
/** The doctor's advice holds these options, and `FitOptions` names the doctor's findings. So they have their own file. */
const ADVISED = { path: 'src/base/types/optimization.ts', titles: ['Optimizer', 'EarlyStopping'] };

const INTRODUCTION = `# Options of a model

What \`createModel\`, \`loadModel\` and a model's methods take. An unknown name is an error, which suggests the nearest
one. [Training](../training.md) explains how the options work together.`;

/** @type {import('../files.mjs').Generate} */
export function generate(roots, titled) {
  const advised = ADVISED.titles.map((title) => ({ form: /** @type {const} */ ('reference'), title }));
  const early = declarations(advised, titled);
  const rest = declarations(roots, titled, { skips: (title) => titlesIn(advised, titled).includes(title) });
  const neighbours = findFiles('src/base/types', /\.ts$/).filter((path) => path !== TYPES && path !== ADVISED.path);
  return {
    [ADVISED.path]: withImports(ADVISED.path, early, neighbours),
    [TYPES]: withImports(TYPES, `export type * from './optimization.js';\n\n${rest}`, [
      [ADVISED.path, early],
      ...neighbours,
    ]),
    'docs/reference/model-options.md': `${INTRODUCTION}\n\n${sections(roots, titled)}`,
  };
}
