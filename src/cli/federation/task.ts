// The task of `homegrad federate`: a file's, a table's or the sample, with the flags laid over it.

import type { Strategy, Task } from '../../federation/index.js';
import type { Flag } from '../command.js';
import { Failure, usageError } from '../failure.js';
import { flagRules } from '../flag-rules.js';
import { optionFlag, optional, positiveFlag, textFlag } from '../flags.js';
import { readJsonFile } from '../json-file.js';
import { readSchemaFile } from '../schema.js';
import { SAMPLE_TASK } from './sample.js';
import { isObject } from '../../base/values.js';

const STRATEGIES = flagRules['Strategy.type'].choices;
const [DEFAULT_ROUNDS, DEFAULT_DELTA, LONGEST_TITLE] = [20, 1e-5, 50];

const strategyFlag: Flag<Strategy['type'] | undefined> = {
  help: `${STRATEGIES.join(', ')} (default: fedAvg)`,
  fallback: undefined,
  value: {
    placeholder: 'NAME',
    expected: `one of ${STRATEGIES.join(', ')}`,
    read: (text) => STRATEGIES.find((name) => name.toLowerCase() === text.toLowerCase().replace('-', '')),
  },
};

export const taskFlags = {
  target: optionFlag('PrepareTableOptions.target', "the column to predict, in each participant's table", 'COLUMN'),
  task: optionFlag('PrepareTableOptions.task', 'classification or regression (default: to suit the target)', 'NAME'),
  ignore: optionFlag('PrepareTableOptions.ignore', 'columns that the model must not use', 'COLUMN,...'),
  schema: optional(textFlag('FILE', 'declares the columns with their ranges and levels, as privacy needs', '')),
  title: optionFlag('Task.title', 'what participants see first'),
  rounds: optionFlag('Task.rounds', `how many rounds to train (default: ${DEFAULT_ROUNDS})`),
  epochs: optionFlag('Task.fit.epochs', "passes over a participant's data in a round (default: to suit the data)"),
  strategy: strategyFlag,
  'per-round': optionFlag('Task.perRound', 'participants chosen for a round (default: all)'),
  quorum: optionFlag('Task.quorum', 'the fewest updates that make a round (default: 3, or 2 with --plain)'),
  deadline: optionFlag('Task.deadline', 'the seconds that a round waits for its updates'),
  secure: { help: 'secure aggregation, which is the default: the coordinator learns only sums', fallback: false },
  plain: { help: "no secure aggregation: the coordinator reads each participant's update", fallback: false },
  epsilon: optionFlag('Task.privacy.epsilon', 'differential privacy for each row, over all the rounds'),
  delta: optional(positiveFlag(`the delta of --epsilon (default: ${DEFAULT_DELTA})`, DEFAULT_DELTA)),
};

type TaskFlags = { [Name in keyof typeof taskFlags]: (typeof taskFlags)[Name] extends Flag<infer T> ? T : never };

/** Lays the changes that were given over `base`. A base of the wrong type is left for the task's check to name. */
function over<T>(base: T, changes: object): T {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return given.length > 0 && (base === undefined || isObject(base)) ? { ...base, ...Object.fromEntries(given) } : base;
}

async function baseTask(path: string, target: string | undefined, hasSchema: boolean): Promise<Task> {
  if (path) {
    const task = await readJsonFile(path, 'a task');
    if (isObject(task)) return task as object as Task;
    throw new Failure(`${path}: expected a task, which is a JSON object with a title, data and rounds`);
  }
  if (target !== undefined) {
    return {
      title: Array.from(`Predict ${target}`).slice(0, LONGEST_TITLE).join(''),
      data: { kind: 'table', target },
      rounds: DEFAULT_ROUNDS,
    };
  }
  if (hasSchema) throw usageError('the schema names no target; give --target, the column to predict', 'federate');
  return SAMPLE_TASK;
}

/** The coordinator checks the result. */
export async function taskFrom(path: string, flags: TaskFlags): Promise<{ task: Task; isSample: boolean }> {
  const { title, rounds, epochs, quorum, deadline, epsilon, delta } = flags;
  if (flags.plain && flags.secure) throw usageError('--plain and --secure are opposites; give one', 'federate');
  const schema = flags.schema === undefined ? undefined : await readSchemaFile(flags.schema);
  const target = flags.target ?? schema?.target;
  const base = await baseTask(path, target, schema !== undefined);
  if (delta !== undefined && epsilon === undefined && !base.privacy)
    throw usageError('--delta needs --epsilon', 'federate');
  const privacy = base.privacy ?? (epsilon === undefined ? undefined : { epsilon, delta: DEFAULT_DELTA });
  // The file's settings of a strategy do not carry over to another.
  const isOtherStrategy = flags.strategy !== undefined && flags.strategy !== base.strategy?.type;
  const task = over(base, {
    title,
    data: over(base.data, { ...schema, target, task: flags.task, ignore: flags.ignore }),
    rounds,
    fit: over(base.fit, { epochs }),
    strategy: isOtherStrategy ? { type: flags.strategy } : undefined,
    perRound: flags['per-round'],
    quorum,
    deadline,
    secure: flags.plain ? false : flags.secure || undefined,
    privacy: over(privacy, { epsilon, delta }),
  });
  return { task, isSample: base === SAMPLE_TASK };
}
