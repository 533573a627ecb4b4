// A Node script that loads an exported model and uses it on the kind of data that it learned from.

import type { GraphSpec, Model } from 'homegrad';

type Described = Pick<Model, 'preprocessing'> & { spec: GraphSpec };

/** What the script is given, and what it prints, for each kind of model that reads raw data. */
const RAW: Record<string, { file: string; answer: string } | undefined> = {
  table: { file: 'rows.csv', answer: 'answers.predictions' },
  series: { file: 'log.csv', answer: 'answers.predictions' },
  photos: { file: 'photo.jpg', answer: 'answers.predictions' },
  keypoints: { file: 'frame.jpg', answer: 'answers[0].joints' },
  arrays: { file: 'inputs.npy', answer: 'answers.predictions' },
};

/** A name that needs no quoting in a shell or in code. */
export const fileStem = (name: string): string =>
  name
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase() || 'model';

const blank = (shape: number[]): string =>
  `{ shape: [1, ${shape.join(', ')}], data: new Float32Array(${shape.join(' * ')}) }`;

/** Code for one blank example. Its keys are computed, since a plain `__proto__` would set the prototype. */
function blankExample({ input, inputs }: GraphSpec): string {
  if (!inputs) return blank(input);
  const members = Object.entries(inputs).map(([name, shape]) => `  [${JSON.stringify(name)}]: ${blank(shape)},`);
  return ['{', ...members, '}'].join('\n');
}

export function snippetFor({ preprocessing, spec }: Described, stem: string): string {
  const kind = String(preprocessing?.kind);
  const raw = Object.hasOwn(RAW, kind) ? RAW[kind] : undefined;
  const use = raw
    ? [
        `const answers = await model.predict(await readFile(process.argv[2] ?? '${raw.file}'));`,
        `console.log(${raw.answer});`,
      ]
    : [
        '// One blank example. Put your own values here: a Uint8Array for pixels, or else a Float32Array.',
        `const x = ${blankExample(spec)};`,
        spec.outputs
          ? 'console.log(await model.predict(x));'
          : 'console.log(model.labels, (await model.predict(x)).data);',
      ];
  return [
    `// Put this beside ${stem}.safetensors, install homegrad, and run:`,
    `//   node ${stem}.mjs${raw ? ` ${raw.file}` : ''}`,
    "import { readFile } from 'node:fs/promises';",
    "import { loadModel } from 'homegrad';",
    '',
    `const model = await loadModel(await readFile(new URL('${stem}.safetensors', import.meta.url)));`,
    ...use,
    'await model.dispose();',
    '',
  ].join('\n');
}
