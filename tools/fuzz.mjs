// Runs libFuzzer on each tests/fuzz/NAME_fuzz.cpp, or on the named ones:
//   node tools/fuzz.mjs [--seconds N] [NAME...]

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';

import { buildPreset } from './build/cmake.mjs';
import { findFiles } from './files.mjs';
import { capture, main, onFreeCore, ToolError } from './process.mjs';

const LIMITS = ['-max_len=8192', '-timeout=25', '-malloc_limit_mb=256', '-print_final_stats=1'];

/**
 * Writes a target's seeds into its corpus. In tests/fuzz/seeds, NAME.txt has an input on each line, and NAME.hex too.
 * @param {string} name
 * @param {string} corpus
 */
function sow(name, corpus) {
  mkdirSync(corpus, { recursive: true });
  for (const [suffix, encoding] of /** @type {const} */ ([
    ['txt', 'utf8'],
    ['hex', 'hex'],
  ])) {
    const file = `tests/fuzz/seeds/${name}.${suffix}`;
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean) : [];
    lines.forEach((line, i) => writeFileSync(`${corpus}/seed-${suffix}-${i}`, Buffer.from(line, encoding)));
  }
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: 'string', default: '60' } },
    allowPositionals: true,
  });
  // To libFuzzer, no time at all means no limit.
  if (!/^[1-9]\d*$/.test(values.seconds)) throw new ToolError('--seconds takes a whole number from 1.');
  const known = findFiles('tests/fuzz', /_fuzz\.cpp$/).map((file) => basename(file, '_fuzz.cpp'));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new ToolError(`There is no fuzz target "${unknown}". Choose from ${known.join(', ')}.`);
  const names = positionals.length > 0 ? positionals : known;
  await buildPreset(
    'fuzz',
    names.map((name) => `${name}_fuzz`),
  );

  /** @param {string} name */
  const fuzz = async (name) => {
    const corpus = `build/fuzz/corpus/${name}`;
    sow(name, corpus);
    const flags = [...LIMITS, `-max_total_time=${values.seconds}`, `-artifact_prefix=build/fuzz/${name}-`];
    const { ok, output } = await capture([`build/fuzz/${name}_fuzz`, ...flags, corpus]);
    const runs = /number_of_executed_units: (\d+)/.exec(output)?.[1];
    const edges = [...output.matchAll(/ cov: (\d+)/g)].at(-1)?.[1];
    if (!ok) console.error(output.replace(/^(#\d+\t|\tNEW_FUNC).*\n/gm, ''));
    console.log(`${name}: ${runs} inputs, ${edges} edges, ${ok ? 'nothing found' : 'FAILED'}`);
    return ok;
  };
  const results = await Promise.all(names.map((name) => onFreeCore(() => fuzz(name))));
  if (!results.every(Boolean)) throw new ToolError('To repeat a failure, give its file to build/fuzz/NAME_fuzz.');
});
