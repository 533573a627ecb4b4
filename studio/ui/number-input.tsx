// The field for a number. It is a text input, since a browser's number input drops what it cannot read: "0,1" becomes 1.

import type { JSX } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import type { InputProps } from './controls.js';
import { FieldProblem, useEntryProblem } from './entries.js';

const t = messages({
  en: {
    number: 'Enter a number, such as 12 or 0.5.',
    whole: 'Enter a whole number.',
    least: (min: number) => `Enter ${min} or more.`,
    most: (max: number) => `Enter ${max} or less.`,
  },
  zh: {
    number: '请输入数字，例如 12 或 0.5。',
    whole: '请输入整数。',
    least: (min: number) => `请输入不小于 ${min} 的数。`,
    most: (max: number) => `请输入不大于 ${max} 的数。`,
  },
});

interface Props extends InputProps<number> {
  value: number | undefined;
  min?: number;
  max?: number;
  /** With a whole step, it takes whole numbers only. The arrow keys move by it. */
  step?: number | 'any';
  placeholder?: string;
  /** With it the field may be left empty. */
  onClear?: () => void;
}

/** Some keypads have only a comma for the point. "1,000" could be either, and is no number. */
function parse(typed: string): number {
  const text = typed.normalize('NFKC').trim();
  const isClear = /^[+-]?(\d+[.,。]?\d*|[.,。]\d+)(e[+-]?\d+)?$/i.test(text) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text);
  return isClear ? Number(text.replace(/[,。]/, '.')) : NaN;
}

function problemOf(number: number, { min = -Infinity, max = Infinity, step }: Props): string | undefined {
  if (!Number.isFinite(number)) return Number.isInteger(step) ? t.whole : t.number;
  if (number < min) return t.least(min);
  if (number > max) return t.most(max);
  return Number.isInteger(step) && !Number.isSafeInteger(number) ? t.whole : undefined;
}

/** Reports only numbers within its limits. Anything else stays as typed, with the reason, and sets `entryProblem`. */
export function NumberInput(props: Props): JSX.Element {
  const { value, onChange, onClear, label, min = -Infinity, step, disabled, id, placeholder } = props;
  const [typed, setTyped] = useState<string>();
  /** The value before the typing began, and the one last reported. */
  const edit = useRef({ before: value, reported: value });
  useLayoutEffect(() => {
    if (value === edit.current.reported) return;
    edit.current = { before: value, reported: value };
    setTyped(undefined);
  }, [value]);

  const isCleared = (text: string): boolean => text.trim() === '' && (onClear !== undefined || value === undefined);
  const problem = typed === undefined || isCleared(typed) || disabled ? undefined : problemOf(parse(typed), props);
  useEntryProblem(problem);
  const [problemId, showInField] = [useId(), useContext(FieldProblem)];
  const reason = problem && <p id={problemId} class="entry-problem" role="alert" children={problem} />;
  useLayoutEffect(() => {
    showInField?.(reason);
    return () => showInField?.(undefined);
  }, [problem]);

  const enter = (text: string): void => {
    setTyped(text);
    // On the way to a refused 5000 come 5, 50 and 500, none of which was meant.
    const next = isCleared(text) ? undefined : problemOf(parse(text), props) ? edit.current.before : parse(text);
    if (next === value) return;
    edit.current.reported = next;
    if (next === undefined) onClear?.();
    else onChange(next);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction || typeof step !== 'number' || value === undefined) return;
    event.preventDefault();
    if (!problemOf(value + direction * step, props)) enter(String(value + direction * step));
  };
  return (
    <>
      <input
        class="number-input"
        inputMode={min >= 0 ? 'decimal' : 'text'}
        autocomplete="off"
        aria-label={label ?? props['aria-label']}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && problemId}
        {...{ disabled, id, placeholder, onKeyDown }}
        value={typed ?? String(value ?? '')}
        onFocus={() => (edit.current.before = value)}
        onInput={({ currentTarget }) => enter(currentTarget.value)}
      />
      {!showInField && reason}
    </>
  );
}
