// A program that loads the playground's model and asks it about a point.

import { FORMULAS } from './points.js';
import { isRegression, type Setup } from './setup.js';

export const MODEL_FILE = 'playground.safetensors';

export function snippetOf(setup: Setup): string {
  const inputs = setup.features.map((name) => FORMULAS[name].code + (setup.scale === 1 ? '' : ` * ${setup.scale}`));
  return `import { readFile } from 'node:fs/promises';
import { loadModel } from 'homegrad';

const model = await loadModel(await readFile('${MODEL_FILE}'));
const [x, y] = [0.5, -0.5]; // Each from -3 to 3
const inputs = Float32Array.of(${inputs.join(', ')});
const { data } = await model.predict({ shape: [1, inputs.length], data: inputs });
console.log(data[0]); // ${isRegression(setup) ? 'The height' : 'The probability of blue'}
await model.dispose();
`;
}
