// A form with a field for each input. The answer follows the typing.

import type { Model } from 'homegrad';
import {
  type ColumnFormat,
  predict,
  type TableInput,
  type TablePredictions,
  type TablePreprocessing,
} from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatPercent, messages } from '../../base/i18n.js';
import { Card, entryProblem, ErrorNotice, Field, NumberInput, Select, Stat } from '../../ui/index.js';
import { BarList } from '../../workbench/index.js';
import { clockText, formatOf, isDuration, localTime, optionsOf, quantity } from '../sheets/format.js';
import { useWork } from '../sheets/use-work.js';
import { Warnings } from '../sheets/warnings.js';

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
/** The warnings that cast doubt on a typed row's answer. An empty field is meant, so it needs none. */
const DOUBTS = ['outsideTraining', 'outsideRange', 'sentinelCells', 'strayCells'];

/** The type of input that takes a column's value. A category's is chosen from a list, and is text. */
function fieldOf(input: TableInput, format: ColumnFormat = {}): 'text' | 'number' | 'time' | 'date' | 'datetime-local' {
  if (input.type === 'category') return 'text';
  if (input.type === 'number') return isDuration(format) ? 'text' : 'number';
  if (format.timeOfDay) return 'time';
  return input.periods.includes(DAY) || input.scale < DAY ? 'datetime-local' : 'date';
}

/** The training rows' median, or their first category. */
function usual(input: TableInput, format?: ColumnFormat): string {
  if (input.type === 'category') return input.levels[0] ?? '';
  const field = fieldOf(input, format);
  if (field === 'text') return clockText(input.fill, format?.notation !== 'm:ss');
  if (field === 'number') return String(Number(input.fill.toPrecision(7)));
  return localTime(input.fill, format).slice(field === 'time' ? 11 : 0, field === 'date' ? 10 : 16);
}

/** A column's name, with the unit that its field takes. */
function labelOf({ name }: TableInput, format: ColumnFormat = {}): string {
  const { unit, percent, notation } = format;
  if (isDuration(format)) return `${name} (${notation === 'm:ss' ? notation : 'h:mm:ss'})`;
  if (percent) return `${name} (${percent === 'divide' ? '0.12 = 12%' : '%'})`;
  return unit && !name.includes(`(${unit})`) ? `${name} (${unit})` : name;
}

function Answer({ result, format }: { result: TablePredictions; format?: ColumnFormat }): JSX.Element {
  if (result.task === 'regression')
    return <Stat label={result.target} value={quantity(result.predictions[0], format)} />;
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
  const formats = inputs.map(({ name }) => formatOf(model, name));
  const fields = inputs.map((input, i) => fieldOf(input, formats[i]));
  // By name, so that what was typed goes to another model too.
  const [typed, setTyped] = useState(new Map<string, string>());
  const keyOf = ({ name, type }: TableInput): string => `${type} ${name}`;
  const texts = inputs.map((input, i) => {
    const text = typed.get(keyOf(input));
    return text === undefined || (text && input.type === 'category' && !input.levels.includes(text))
      ? usual(input, formats[i])
      : text;
  });
  const { result, error, run } = useWork(async (cells: string[], { signal }) => {
    // A number goes as one, so that the file's decimal comma does not apply to it.
    const value = (i: number) => (cells[i] === '' ? null : fields[i] === 'number' ? Number(cells[i]) : cells[i]);
    const row = Object.fromEntries(inputs.map((input, i) => [input.name, value(i)]));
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
            <Field key={keyOf(input)} label={labelOf(input, formats[i])}>
              {input.type === 'category' ? (
                <Select
                  value={texts[i]}
                  options={[...optionsOf(input.levels), { value: '', label: t.unknown }]}
                  onChange={(text) => set(i, text)}
                />
              ) : fields[i] === 'number' ? (
                <NumberInput
                  value={texts[i] === '' ? undefined : Number(texts[i])}
                  onChange={(value) => set(i, String(value))}
                  onClear={() => set(i, '')}
                />
              ) : (
                <input
                  key={usual(input, formats[i])}
                  {...(fields[i] === 'text' ? { type: 'text' } : { type: fields[i] })}
                  defaultValue={texts[i]}
                  onInput={({ currentTarget }) => set(i, currentTarget.value)}
                />
              )}
            </Field>
          ))}
        </div>
        <div class="stack sheet-answer" aria-live="polite">
          {shown && <Answer result={shown} format={formatOf(model, shown.target)} />}
          {shown && <Warnings warnings={shown.warnings.filter(({ code }) => DOUBTS.includes(code))} />}
          {entryProblem.value && <p class="note">{t.waiting}</p>}
          <ErrorNotice error={error} />
        </div>
      </div>
    </Card>
  );
}
