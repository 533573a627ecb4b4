// Everything about data in a federation. docs/federation-data.md tells it from the user's side.

export { checkDescription } from './description.js';
export { disclose } from './disclose.js';
export { HeldBack, heldBackWarning, isOddUnits } from './held-back.js';
export { agreeOutline, declaredOutline } from './outline.js';
export { agreePlan, finishModel } from './plan.js';
export { readScore, SCORE_LENGTH } from './score.js';
export { openSite, openTest, type TestSet } from './site.js';
export { checkStatistics, statisticsLength } from './statistics.js';
export { checkTaskData } from './task-data.js';
