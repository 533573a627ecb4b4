// One instance of a module for all the calls that keep nothing in it, since a page has room for few memories.

import { loadCore } from './load.js';
import type { CoreModule, CoreName } from './module.js';

const instances: { [Name in CoreName]?: Promise<CoreModule<Name>> } = {};

/** Its memory never shrinks, so a whole data set is better sent to an instance of its own. */
export function sharedCore<Name extends CoreName>(name: Name): Promise<CoreModule<Name>> {
  const own: { [Key in Name]?: Promise<CoreModule<Key>> } = instances;
  return (own[name] ??= loadCore(name).catch((error: unknown) => {
    own[name] = undefined;
    throw error;
  }));
}
