// The parts that every screen is made of.

import './theme.css';
import './kit.css';

export { theme } from '../base/theme.js';
export { Button, Field, once, Select, Toggle } from './controls.js';
export { context2d, onThemeChange, themeColor } from './dom.js';
export { download } from '../base/download.js';
export { acceptOf, DropZone } from './drop-zone.js';
export { entryProblem, useEntryProblem } from './entries.js';
export { ErrorNotice, Notice } from './notices.js';
export { NumberInput } from './number-input.js';
export { Card, DataTable, Details, ProgressBar, Stat, Steps } from './panels.js';
export { type Task, useTask } from './task.js';
