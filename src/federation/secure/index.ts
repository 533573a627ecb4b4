// Secure aggregation after Bonawitz et al. (2017): messages in and messages out, with no transport and no timers.
// docs/secure-aggregation.md has the protocol.

export { SecureCollector, type SecureStage, type SecureStep } from './collector.js';
export { SecureMember } from './member.js';
export { maxSecureMessage } from './messages.js';
export { MAX_SECURE_MEMBERS, MIN_SECURE_MEMBERS } from './terms.js';
export type { SecureContribution, SecureShape, SecureSum } from './terms.js';
