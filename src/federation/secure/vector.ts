// A masked vector, kept in an instance of federation.wasm. core/abi/federation/mask_commands.cpp is the other side.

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
    private readonly core: CoreModule<'federation'>,
    private readonly shape: SecureShape,
  ) {}

  static async zero(shape: SecureShape): Promise<MaskedVector> {
    const core = await loadCore('federation');
    core.call('zeroMasked', { update: shape.update, sums: shape.sums });
    return new MaskedVector(core, shape);
  }

  /** Throws if the contribution is empty, or has a value that a sum could not hold. */
  static async of(shape: SecureShape, { weight, update, sums }: SecureContribution): Promise<MaskedVector> {
    const vector = await MaskedVector.zero(shape);
    vector.core.call('encodeMasked', { weight, update: update ?? new Float32Array(), sums });
    return vector;
  }

  add(bytes: Uint8Array): void {
    this.core.call('addToMasked', bytes);
  }

  async applyMasks(masks: readonly Mask[]): Promise<void> {
    const zeros = new Uint8Array(maskedBytes(this.shape));
    for (const { key, subtract } of masks) {
      this.core.call(subtract ? 'subtractFromMasked' : 'addToMasked', await expandMask(key, zeros));
    }
  }

  bytes(): Bytes {
    return this.core.call('maskedBytes');
  }

  /** The sum of these members' contributions, or nothing if the vector cannot be that. */
  decode(members: number[]): SecureSum | undefined {
    const sum = this.core.call('decodeMasked', members.length);
    return sum ? { members, ...sum } : undefined;
  }
}
