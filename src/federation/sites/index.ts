// Everything about data in a federation. The decisions and checks are in core/federated/sites, and
// docs/federation-data.md tells it from the user's side.

export { HeldBack } from './held-back.js';
export { agreePlan, declaredPlan, finishModel } from './plan.js';
export { readScore, SCORE_LENGTH } from './score.js';
export { openSite, openTest, type TestSet } from './site.js';
