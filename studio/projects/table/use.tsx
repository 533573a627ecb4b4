// Uses a table's model on a typed row, or on a new file.

import type { Model } from 'homegrad';
import { predict, type Table, type TablePreprocessing, type WorkOptions } from 'homegrad/data';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { type Answers, NewFile, type UseProps } from '../sheets/new-file.js';
import type { Trial } from '../sheets/unseen-score.js';
import { TypedRow } from './typed-row.js';

const t = messages({ en: { title: 'Predict for a new file' }, zh: { title: '对新文件做预测' } });

/** Every column comes back beside the predictions, as it was written. */
async function answer(
  model: Model,
  { file, read }: Trial,
  table: Table | undefined,
  work: WorkOptions,
): Promise<Answers> {
  const keep = table && [...(table.source.unread ?? []), ...table.columns.map(({ name }) => name)];
  return { result: await predict<'table'>(model, file, { ...read, ...work, keep }) };
}

export function Use(props: UseProps): JSX.Element {
  const { target } = props.model.preprocessing as TablePreprocessing;
  return (
    <>
      <TypedRow model={props.model} />
      <NewFile title={t.title} target={target.name} answer={answer} {...props} />
    </>
  );
}
