// The types and the reference page of the options that training.h lists.

import { findFiles } from '../../files.mjs';
import { sections } from '../markdown.mjs';
import { declarations, withImports } from '../typescript.mjs';

const TYPES = 'src/base/types/training.ts';

const INTRODUCTION = `# Options of a model

What \`createModel\`, \`loadModel\` and a model's methods take. An unknown name is an error, which suggests the nearest
one. [Training](../training.md) explains how the options work together.`;

/** @type {import('../files.mjs').Generate} */
export function generate(roots, titled) {
  const neighbours = findFiles('src/base/types', /\.ts$/).filter((path) => path !== TYPES);
  return {
    [TYPES]: withImports(TYPES, declarations(roots, titled), neighbours),
    'docs/reference/model-options.md': `${INTRODUCTION}\n\n${sections(roots, titled)}`,
  };
}
