// Says what leaves a participant's device under a task.

import { declaredOutline } from './outline.js';
import { declaredLabels, FEWEST, isPooled, LEAST_SHARE, partsOf, wantsClasses } from './task-data.js';
import type { DataTask, Description, Disclosure, DisclosureCode } from './types.js';
import { takesVote } from './units.js';

/** The parts of a description that a site sends under this task. It sends no other. */
export function describedParts(task: DataTask): (keyof Description)[] {
  const { data } = task;
  if (declaredOutline(task)) return [];
  const inputs = data.kind === 'table' ? partsOf(data)?.inputs : [];
  const isSent: Record<keyof Description, boolean> = {
    columnNames: !inputs,
    categoryNames: !inputs || inputs.some((column) => column.type === 'category' && !column.levels),
    classNames: wantsClasses(task) !== false && !declaredLabels(task),
    shape: data.kind === 'arrays',
  };
  return (Object.keys(isSent) as (keyof Description)[]).filter((part) => isSent[part]);
}

const DESCRIBED: Record<keyof Description, string> = {
  columnNames: 'The names and types of your columns, except for identifiers, free text and those that are ignored.',
  categoryNames: `The name of each category that at least ${FEWEST.category} of your people have, and ${100 * LEAST_SHARE}% of them, without its count. Each row counts as a person, unless a column identifies them. A name enters the model only if another site sends it too, or yours is the only one.`,
  classNames: `If your answers are classes, the name of each one that at least ${FEWEST.class} of your people have, without its count. Examples are counted, unless a column identifies ${FEWEST.people} people or more. The name enters the model, which every participant gets.`,
  shape: 'The shape of one example and of one answer, and whether the examples are pixels.',
};

const FEWEST_FOR: Partial<Record<keyof Description, number>> = {
  categoryNames: FEWEST.category,
  classNames: FEWEST.class,
};

const MAGNITUDES =
  'To find a site in other units: the typical size and spread of each of your numbers, rounded to steps of about 40%, and whether you have enough values of it.';
const HELD_BACK =
  'If you are held back, the organiser is told for which columns, and so can tell your steps for those.';
const SOME_ADD = ' Those who have too few values add nothing to it.';
const IN_A_PAIR = ' In a round of two, the other participant can work out yours from the shared model.';

const PASSED_ON =
  "The coordinator passes each round's combined update, with its count of examples and any score, to another server, such as Flower's. If few take part here, that is much like your own.";

/** A coordinator is `driven` when another program runs its rounds. */
export function disclose(task: DataTask, driven = false): Disclosure[] {
  const { data } = task;
  const [summed, noisy] = [task.secure === true, task.privacy !== undefined];
  const plain = (code: DisclosureCode, message: string): Disclosure => ({ code, message, summed: false, noisy: false });
  const guarded = (code: DisclosureCode, what: string, caveat = ''): Disclosure => {
    const noise = noisy ? ' Noise is added first, and charged to your privacy budget.' : '';
    const seen = summed ? 'only the sum over three or more participants' : 'yours apart from the others';
    return { code, message: `${what}${noise} The coordinator sees ${seen}.${summed ? caveat : ''}`, summed, noisy };
  };

  const isRanged = !noisy && !takesVote(task) && (data.kind === 'table' || data.kind === 'arrays');
  const ranged = isRanged ? " If you are held back, which of your columns are far from the task's ranges." : '';
  const list = [
    plain(
      'connection',
      `Your network address, the name that you give, and when you take part${noisy ? ' or run out of budget' : ''}.${ranged}`,
    ),
  ];
  for (const code of describedParts(task)) {
    const fewestRows = FEWEST_FOR[code];
    list.push({ ...plain(code, DESCRIBED[code]), ...(fewestRows && { fewestRows }) });
  }
  if (takesVote(task)) {
    const seen = summed
      ? 'The coordinator and the other participants see how many sites gave each step, and not which.'
      : 'The coordinator sees yours, and the other participants see how many sites gave each step.';
    const message = `${MAGNITUDES} ${seen} ${HELD_BACK}`;
    list.push({ code: 'magnitudes', message, summed, noisy, fewestRows: FEWEST.figure });
  }
  if (isPooled(task)) {
    const what =
      data.kind === 'table' ? 'column of numbers or dates' : 'channel that is not pixels, and each amount to predict';
    const held = noisy ? '' : `, if it has at least ${FEWEST.figure} values`;
    const item = guarded('statistics', `The count, mean and deviation of each ${what}${held}.`, SOME_ADD);
    list.push({ ...item, ...(!noisy && { fewestRows: FEWEST.figure }) });
  }
  list.push(
    guarded('rowCount', 'How many examples you train on.', ' If you alone come or go, the change in it shows yours.'),
  );
  const risk = noisy ? '' : ' Such changes can give examples away.';
  const updates = guarded('updates', `In each round, how training on your data changed the model's weights.${risk}`);
  list.push({ ...updates, message: `${updates.message}${summed ? '' : IN_A_PAIR}` });
  if (!noisy && data.test !== 0) {
    const what = `In each round, the model's score on your held-out examples, if there are at least ${FEWEST.figure}: their count, the loss, and the accuracy or, for amounts, the error and the answers' mean and deviation.`;
    list.push({ ...guarded('scores', what, ' It also learns whether you have that many.'), fewestRows: FEWEST.figure });
  }
  if (driven) list.push(plain('passedOn', PASSED_ON));
  if (data.kind === 'photos' && data.backbone) {
    list.push(
      plain('backboneDownload', `A request to huggingface.co for ${data.backbone}, unless you have it already.`),
    );
  }
  return list;
}
