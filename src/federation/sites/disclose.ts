// Says what leaves a participant's device under a task.

import { declaredOutline } from './outline.js';
import { declaredLabels, FEWEST, isPooled, partsOf, wantsClasses } from './task-data.js';
import type { DataTask, Description, Disclosure, DisclosureCode } from './types.js';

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
  columnNames: 'The names and types of your columns, except for ids, free text and those that are ignored.',
  categoryNames: `The name of each category that at least ${FEWEST.name} of your rows have, without its count.`,
  classNames: 'If your answers are classes, the name of each one, however rare, without its count.',
  shape: 'The shape of one example and of one answer, and whether the examples are pixels.',
};

const SOME_ADD = ' Those who have too few values add nothing to it.';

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

  const list = [
    plain(
      'connection',
      `Your network address, the name that you give, and when you take part${noisy ? ' or run out of budget' : ''}.`,
    ),
  ];
  for (const code of describedParts(task)) {
    list.push({ ...plain(code, DESCRIBED[code]), ...(code === 'categoryNames' && { fewestRows: FEWEST.name }) });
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
  list.push(guarded('updates', `In each round, how training on your data changed the model's weights.${risk}`));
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
