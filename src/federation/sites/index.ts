// Everything about data in a federation. docs/federation-data.md tells it from the user's side.

export { checkDescription } from './description.js';
export { disclose } from './disclose.js';
export { HeldBack, heldBackWarning, isOddUnits, MOST_ODD_COLUMNS } from './held-back.js';
export { agreeOutline, declaredOutline } from './outline.js';
export { agreePlan, finishModel } from './plan.js';
export { readScore, SCORE_LENGTH } from './score.js';
export { openSite, openTest, type TestSet } from './site.js';
export { checkStatistics, measuresOf, statisticsLength } from './statistics.js';
export { checkTaskData } from './task-data.js';
export { countVotes, MOST_VOTERS, takesVote } from './units.js';
