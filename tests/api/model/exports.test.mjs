// What each entry exports. Every name is a promise, so add one on purpose and never take one away.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const EXPORTS = {
  '.': `HomegradError createModel defineLayer defineLoss exportOnnx importPyTorch inspectDevice loadModel privacySpent
    readIdx`,
  './data': `allKinds answerTable crossValidate csvLine describe evaluate findAnnotations fitBaselines inspectPhotos
    inspectSeries inspectTable kindNamed kindOfSource learn listFiles listPhotos loadBackbone modelFor modelSchema
    predict predictBaselines prepareArrays prepareKeypoints preparePhotos prepareSeries prepareTable readArrays
    readImage readKeypoints readNpy readNpz readPhotos readTable scoreClasses scoreValues sourceOf splitFolds
    splitRows tableSchema traceSeries train writeCsv`,
  './checkpoints': 'checkpoint listCheckpoints',
  './privacy': 'openBudget',
  './federation': 'openBudgetFor openInvitation simulate watchFederation',
  './coordinator': 'startCoordinator',
};

test('the package has these entries, and each has these names', async () => {
  const { exports } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url)));
  assert.deepEqual(Object.keys(exports), [...Object.keys(EXPORTS), './package.json']);
  for (const [entry, names] of Object.entries(EXPORTS))
    assert.deepEqual(Object.keys(await import(`homegrad${entry.slice(1)}`)), names.split(/\s+/), entry);
});
