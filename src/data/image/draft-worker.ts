// The script of a thread that makes drafts of JPEG files. It answers each message with pixels, in their order.

import { CoreModule, type RequestOf } from '../../base/core/module.js';
import { nodeModule } from '../../base/core/node.js';

export interface DraftMessage {
  module: WebAssembly.Module;
  request: RequestOf<'data', 'resizeDraft'>;
}

const parent = nodeModule('node:worker_threads')?.parentPort;
let core: Promise<CoreModule<'data'>> | undefined;

/** After a failure it answers with nothing. The caller then does the work, and gets any error itself. */
function receive({ module, request }: DraftMessage): void {
  void (core ??= CoreModule.instantiate(module))
    .then((ready) => ready.call('resizeDraft', request))
    .catch(() => undefined)
    .then((pixels) => (parent ? parent.postMessage(pixels) : postMessage(pixels)));
}

if (parent) {
  parent.on('message', receive);
} else {
  addEventListener('message', ({ data }: MessageEvent<DraftMessage>) => receive(data));
  addEventListener('messageerror', () => {
    throw new Error('it could not be sent the decoder');
  });
}
