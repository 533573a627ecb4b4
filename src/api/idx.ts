// Reads IDX files, the format of MNIST. core/data/arrays/idx.h does the parsing.

import type { Tensor } from '../base/types/model.js';
import { loadCore } from '../base/core/load.js';
import { bytesOf, type FileSource, gunzip, startOf, toBlob } from '../base/source.js';

/**
 * Reads an IDX file, gzipped or not. Unsigned bytes give a `Uint8Array`, the other integer types an `Int32Array`, and
 * both float types a `Float32Array`.
 *
 * Rejects with `invalidFile` for a file that is not IDX, is truncated or has trailing bytes, and with `tooLarge` for one
 * whose values take more than 1 GiB.
 *
 * @example
 * const x = await readIdx(await (await fetch('train-images-idx3-ubyte.gz')).blob()); // shape [60000, 28, 28]
 */
export async function readIdx(source: FileSource): Promise<Tensor> {
  const given = await toBlob(source, 'readIdx');
  const core = await loadCore('data');
  const file = await gunzip(given, (start) => core.call('idxHeader', { start }).fileSize);
  const start = await startOf(file);
  const { shape, holdsBytes, offset } = core.call('idxHeader', { start, size: file.size });

  const items = await bytesOf(file.slice(offset));
  // Bytes need no decoding, and so no trip through the core.
  return { shape, data: holdsBytes ? items : core.call('idxValues', { start, items }) };
}
