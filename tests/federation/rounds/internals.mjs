// The parts of a federation that the package does not export.

import { loadInternals } from '../../support/internals.mjs';

const PARTS = ['channel', 'coordinator/coordinator', 'participant/invitation', 'task', 'watch', 'wire'];

export const {
  channelPair,
  checkTask,
  Coordinator,
  invitationOver,
  readFromCoordinator,
  readToCoordinator,
  watchOver,
  writeMessage,
} = await loadInternals(PARTS.map((part) => `federation/${part}`));
