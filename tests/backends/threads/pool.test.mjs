// The pool, on kernels that misbehave: every item is done once, and neither a trap nor a stuck helper hangs the caller.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTask } from 'node:timers/promises';

import * as esbuild from 'esbuild';
import wabt from 'wabt';

import { root } from '../../../tools/files.mjs';

const { outputFiles } = await esbuild.build({
  entryPoints: [`${root}/src/backends/wasm/pool.ts`],
  define: { 'import.meta.url': JSON.stringify(new URL('../../../dist/', import.meta.url)) },
  bundle: true,
  format: 'esm',
  write: false,
});
const { ParallelProgram, poolFailure, release } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

// A thread's scratch address is a word that counts its calls, and the caller's is 0.
const KERNELS = `(module (import "env" "memory" (memory 1 1 shared))
  (func $count (export "k0") (param $table i32) (param i32) (param $i i32) (param $end i32) (param $scratch i32)
    (drop (i32.atomic.rmw.add (local.get $scratch) (i32.const 1)))
    (loop $items
      (drop (i32.atomic.rmw.add (i32.add (local.get $table) (i32.shl (local.get $i) (i32.const 2))) (i32.const 1)))
      (br_if $items (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $end)))))
  (func $nap (drop (memory.atomic.wait32 (i32.const 32) (i32.const 0) (i64.const 1000000))))
  (func (export "k1") (param i32 i32 i32 i32 i32) (if (local.get 4) (then unreachable)) (call $nap))
  (func (export "k2") (param i32 i32 i32 i32 i32) (if (i32.eqz (local.get 4)) (then unreachable)))
  (func (export "k3") (param i32 i32 i32 i32 i32) (if (local.get 4) (then (loop $ever (br $ever)))) (call $nap)))`;
const [COUNT, TRAP_IN_HELPER, TRAP_IN_CALLER, STICK_IN_HELPER] = [0, 1, 2, 3];
const module = new WebAssembly.Module((await wabt()).parseWat('k.wat', KERNELS, { threads: true }).toBinary({}).buffer);

function openParallelProgram(t) {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const parallel = new ParallelProgram({ module, memory, loops: [], scratch: [0, 4, 8] }, Object.values(exports));
  t.after(() => release(memory));
  const words = new Int32Array(memory.buffer);
  const run = (kernel, workItems) => parallel.run({ kernel, table: 64, workItems, microseconds: 1 }, 0);
  return {
    words,
    assertEachItemOnce(items) {
      words.fill(0, 16);
      run(COUNT, items);
      assert.equal(words.subarray(16).indexOf(0), items);
      assert.ok(words.subarray(16).every((count, i) => count === (i < items ? 1 : 0)));
    },
    async runUntilItThrows(kernel) {
      for (let tries = 0; tries < 5000; tries++) await nextTask(run(kernel, 12));
    },
  };
}

test('every item is done exactly once, before the helpers start and after', async (t) => {
  const { words, assertEachItemOnce } = openParallelProgram(t);
  for (let turn = 0; turn < 300 || words[1] === 0 || words[2] === 0; turn++) {
    assert.ok(turn < 50_000, 'a helper took no work');
    assertEachItemOnce(turn % 2 ? 1 + (turn % 7) : 16_000 - (turn % 11));
    await nextTask();
  }
});

test('a trap in any thread is thrown to the caller, and the pool stays usable', async (t) => {
  const { runUntilItThrows, assertEachItemOnce } = openParallelProgram(t);
  await assert.rejects(runUntilItThrows(TRAP_IN_HELPER), /trapped in a helper/);
  await assert.rejects(runUntilItThrows(TRAP_IN_CALLER), WebAssembly.RuntimeError);
  assertEachItemOnce(1000);
  assert.equal(poolFailure(), undefined);
});

test('a helper that never finishes its items loses the device', async (t) => {
  const { runUntilItThrows } = openParallelProgram(t);
  const now = performance.now.bind(performance);
  t.mock.method(performance, 'now', () => 20 * now());
  await assert.rejects(runUntilItThrows(STICK_IN_HELPER), { code: 'deviceLost' });
  assert.match(poolFailure(), /middle of a kernel/);
});
