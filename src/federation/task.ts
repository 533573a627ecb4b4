// Checks a task, and fills in its defaults.

import { sharedCore } from '../base/core/shared.js';
import { HomegradError } from '../index.js';
import type { CheckedTask, Task } from './types.js';

/** How to upgrade a command or a task that cannot run under secure aggregation. */
export const ASK_FOR_PLAIN =
  'ask for a plain federation, whose coordinator reads each update, with --plain or with "secure": false in the task';

/** The task, but plain unless it says otherwise. */
export const plainUnlessSaid = (task: Task | undefined): Task | undefined =>
  task && { ...task, secure: task.secure ?? false };

/** A checked task comes back as it is, so two tasks are the same if their JSON is. */
export async function checkTask(task: unknown): Promise<CheckedTask> {
  if (typeof task !== 'object' || task === null) {
    throw new HomegradError('invalidOption', 'expected a task: an object with a title, data and rounds');
  }
  const core = await sharedCore('federation');
  const checked = core.call('checkTask', task);
  return { ...checked, data: core.call('checkTaskData', { task: checked }) as Task['data'] };
}

function inOrder(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Whether two JSON values are equal, whatever the order of their members. */
export function sameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a, inOrder) === JSON.stringify(b, inOrder);
}

/** The names of the members in which two tasks differ. */
export function differences(a: object, b: object): string[] {
  const [left, right] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return [...new Set([...left.keys(), ...right.keys()])].filter((name) => !sameJson(left.get(name), right.get(name)));
}
