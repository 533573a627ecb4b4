// Compiles only if the package's declarations resolve and are strict.

import { createModel, type Model } from 'homegrad';

const layers = [{ type: 'dense', units: 2 }] as const;
export const model: Model = await createModel({ input: [2], layers: [...layers], loss: 'crossEntropy' });

// @ts-expect-error There is no such layer.
await createModel({ input: [2], layers: [{ type: 'dens', units: 2 }], loss: 'crossEntropy' });
