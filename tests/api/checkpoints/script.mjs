// A training process for a test to kill: node script.mjs FOLDER hold|churn|full

import { checkpoint } from '../../../dist/checkpoints.js';
import { create, data, PLAN, runScript } from './problem.mjs';

const [folder, mode] = process.argv.slice(2);
const large = (bytes) => create({ preprocessing: { version: 1, text: 'x'.repeat(bytes) } });

if (mode === 'hold') {
  setInterval(() => undefined, 1000);
  await runScript('run', { folder, stopAt: 30, onHeld: () => console.log('saved') });
} else if (mode === 'churn') {
  const [run, model] = [checkpoint('run', { folder }), await large(1 << 20)];
  for (;;) await run.save(model);
} else {
  const [codes, model] = [[], await large(1 << 20)];
  const result = await checkpoint('run', { folder, onError: ({ code }) => codes.push(code) }).fit(model, data, PLAN);
  const { code, message } = await checkpoint('run', { folder, everySeconds: 0 })
    .fit(model, data, { epochs: 1e9 })
    .catch((error) => error);
  console.log(JSON.stringify({ codes: [...new Set(codes)], epochs: result.history.length, code, message }));
}
