// The wasm device's allocator, under a seeded mix of allocations and frees.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { importSource } from './harness.mjs';

const { Heap } = await importSource('src/backends/wasm/heap.ts');

test('blocks are aligned, zeroed and apart, and freeing them all leaves one hole', () => {
  let state = 1;
  const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
  const heap = new Heap();
  const bytes = ({ address, size }) => new Uint8Array(heap.memory.buffer, address, size);
  const first = heap.allocate(1);
  heap.free(first);

  const live = [];
  for (let turn = 0; turn < 3000; turn++) {
    if (live.length > below(80)) {
      const [{ block, mark }] = live.splice(below(live.length), 1);
      assert.ok(
        bytes(block).every((byte) => byte === mark),
        `turn ${turn}: the block was overwritten`,
      );
      heap.free(block);
      continue;
    }
    const wanted = below(2) ? below(200) : below(10000);
    const block = heap.allocate(wanted);
    assert.equal(block.address % 64, 0);
    assert.ok(block.size >= wanted + 64);
    assert.ok(
      bytes(block).every((byte) => byte === 0),
      `turn ${turn}: the block is not zero`,
    );
    const mark = 1 + (turn % 255);
    bytes(block).fill(mark);
    live.push({ block, mark });
  }
  // Without reuse, these turns would take about 4 MB.
  assert.ok(heap.memory.buffer.byteLength < 2 ** 19);

  for (const { block } of live) heap.free(block);
  assert.equal(heap.allocate(2 ** 20).address, first.address);
});
