// What the load test needs. The public calls would give each participant a model of its own.

export { connect } from '../../src/federation/connect.js';
export { openInvitation, watchFederation } from '../../src/federation/index.js';
export { parseLink } from '../../src/federation/links.js';
export { LocalModel } from '../../src/federation/participant/local-model.js';
export { Participant } from '../../src/federation/participant/participant.js';
export { openSite } from '../../src/federation/sites/index.js';
export { readIdx } from '../../src/index.js';
