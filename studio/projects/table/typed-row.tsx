// A form with a field for each input. The answer follows the typing.

import type { Model } from 'homegrad';
import { predict, type TableInput, type TablePredictions, type TablePreprocessing } from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatPercent, messages } from '../../base/i18n.js';
import { Card, entryProblem, ErrorNotice, Field, NumberInput, Select, Stat } from '../../ui/index.js';
import { BarList } from '../../workbench/index.js';
import { figure, optionsOf } from '../sheets/format.js';
import { useWork } from '../sheets/use-work.js';

const t = messages({
  en: {
    title: 'Predict for one row',
    hint: 'Leave a field empty if you do not know it.',
    unknown: 'Unknown',
    waiting: 'The answer waits for a number that cannot be used.',
  },
  zh: {
    title: '对一行做预测',
    hint: '不知道的项可以留空。',
    unknown: '未知',
    waiting: '有一个数值无法使用，改正后才有答案。',
  },
});

const MOST_CLASSES = 5;
const DAY = 86_400_000;

const hasHours = (input: TableInput): boolean =>
  input.type === 'date' && (input.periods.includes(DAY) || input.scale < DAY);

/** The training rows' median, or their first category. */
function usual(input: TableInput): string {
  if (input.type === 'category') return input.levels[0] ?? '';
  if (input.type === 'number') return String(Number(input.fill.toPrecision(7)));
  return new Date(input.fill).toISOString().slice(0, hasHours(input) ? 16 : 10);
}

function Answer({ result }: { result: TablePredictions }): JSX.Element {
  if (result.task === 'regression') return <Stat label={result.target} value={figure(result.predictions[0])} />;
  const items = result.labels.map((label, k) => ({ label, value: result.probabilities[k] }));
  return (
    <>
      <Stat label={result.target} value={result.predictions[0]} />
      <BarList
        items={items.sort((a, b) => b.value - a.value).slice(0, MOST_CLASSES)}
        max={1}
        format={(share) => formatPercent(share)}
      />
    </>
  );
}

export function TypedRow({ model }: { model: Model }): JSX.Element {
  const { inputs } = model.preprocessing as TablePreprocessing;
  // By name, so that what was typed goes to another model too.
  const [typed, setTyped] = useState(new Map<string, string>());
  const keyOf = ({ name, type }: TableInput): string => `${type} ${name}`;
  const texts = inputs.map((input) => {
    const text = typed.get(keyOf(input));
    return text === undefined || (text && input.type === 'category' && !input.levels.includes(text))
      ? usual(input)
      : text;
  });
  const { result, error, run } = useWork(async (cells: string[], { signal }) => {
    // A number goes as one, so that the file's decimal comma does not apply to it.
    const value = ({ type }: TableInput, i: number) =>
      cells[i] === '' ? null : type === 'number' ? Number(cells[i]) : cells[i];
    const row = Object.fromEntries(inputs.map((input, i) => [input.name, value(input, i)]));
    return { model, answer: await predict<'table'>(model, [row], { signal }) };
  });
  useEffect(() => run(texts), [typed, model]);
  // A model's last answer stays up while its next is on the way.
  const last = useRef(result);
  if (result || error !== undefined) last.current = result;
  const shown = last.current?.model === model && !entryProblem.value && last.current.answer;

  const set = (i: number, text: string): void => setTyped((all) => new Map(all).set(keyOf(inputs[i]), text));
  return (
    <Card title={t.title}>
      <p class="note">{t.hint}</p>
      <div class="sheet-pairs">
        <div class="sheet-fields">
          {inputs.map((input, i) => (
            <Field key={keyOf(input)} label={input.name}>
              {input.type === 'category' ? (
                <Select
                  value={texts[i]}
                  options={[...optionsOf(input.levels), { value: '', label: t.unknown }]}
                  onChange={(text) => set(i, text)}
                />
              ) : input.type === 'number' ? (
                <NumberInput
                  value={texts[i] === '' ? undefined : Number(texts[i])}
                  onChange={(value) => set(i, String(value))}
                  onClear={() => set(i, '')}
                />
              ) : (
                <input
                  key={usual(input)}
                  type={hasHours(input) ? 'datetime-local' : 'date'}
                  defaultValue={texts[i]}
                  onInput={({ currentTarget }) => set(i, currentTarget.value)}
                />
              )}
            </Field>
          ))}
        </div>
        <div class="stack sheet-answer" aria-live="polite">
          {shown && <Answer result={shown} />}
          {entryProblem.value && <p class="note">{t.waiting}</p>}
          <ErrorNotice error={error} />
        </div>
      </div>
    </Card>
  );
}
