// A masked vector, kept in an instance of masks.wasm. core/abi/masks_module.cpp is the other side.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { expandMask } from './keys.js';
import { type Bytes, maskedBytes } from './messages.js';
import type { SecureContribution, SecureShape, SecureSum } from './terms.js';

export interface Mask {
  key: CryptoKey;
  subtract: boolean;
}

export class MaskedVector {
  private constructor(
    private readonly core: CoreModule,
    private readonly shape: SecureShape,
  ) {}

  static async zero(shape: SecureShape): Promise<MaskedVector> {
    const core = await loadCore('masks');
    core.call('start', shape);
    return new MaskedVector(core, shape);
  }

  /** Throws if the contribution is empty, or has a value that a sum could not hold. */
  static async of(shape: SecureShape, { weight, update, sums }: SecureContribution): Promise<MaskedVector> {
    const vector = await MaskedVector.zero(shape);
    vector.core.call('encode', {}, [Float64Array.of(weight), update ?? new Float32Array(), sums]);
    return vector;
  }

  add(bytes: Uint8Array): void {
    this.core.call('add', {}, [bytes]);
  }

  async applyMasks(masks: readonly Mask[]): Promise<void> {
    const zeros = new Uint8Array(maskedBytes(this.shape));
    for (const { key, subtract } of masks) {
      this.core.call(subtract ? 'subtract' : 'add', {}, [await expandMask(key, zeros)]);
    }
  }

  bytes(): Bytes {
    return this.core.call('bytes').blobs[0];
  }

  /** The sum of these members' contributions, or nothing if the vector cannot be that. */
  decode(members: number[]): SecureSum | undefined {
    const { value, blobs } = this.core.call<boolean>('decode', { members: members.length });
    if (!value) return undefined;
    const [[weight], update, sums] = blobs.map(({ buffer }) => new Float64Array(buffer));
    return { members, weight, update, sums };
  }
}
