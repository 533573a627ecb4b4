// The federation's wasm module, for calls that keep nothing in it.

import { loadCore } from '../base/core/load.js';
import type { CoreModule } from '../base/core/module.js';

let shared: Promise<CoreModule> | undefined;

/** One instance serves every participant in a process. */
export function federationCore(): Promise<CoreModule> {
  shared ??= loadCore('federation');
  shared.catch(() => (shared = undefined));
  return shared;
}
