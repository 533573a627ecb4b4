// Buttons and inputs.

import type { ButtonHTMLAttributes, ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

type ButtonProps = Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'class'> & {
  kind?: 'primary' | 'plain' | 'danger';
  small?: boolean;
  class?: string;
};

export function Button({ kind = 'plain', small, class: extra = '', ...rest }: ButtonProps): JSX.Element {
  return <button type="button" class={`${kind} ${small ? 'small' : ''} ${extra}`} {...rest} />;
}

interface FieldProps {
  label: ComponentChildren;
  hint?: ComponentChildren;
  children: ComponentChildren;
}

/** Labels the one input inside it. */
export function Field({ label, hint, children }: FieldProps): JSX.Element {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <p class="note">{hint}</p>}
    </div>
  );
}

/** An input outside a Field is named by `label` or `aria-label`. */
interface InputProps<T> {
  onChange: (value: T) => void;
  disabled?: boolean;
  id?: string;
  label?: string;
  'aria-label'?: string;
}

interface SelectProps<T> extends InputProps<T> {
  value: T;
  options: readonly { value: T; label: string; disabled?: boolean }[];
}

export function Select<T>({ value, options, onChange, label, ...rest }: SelectProps<T>): JSX.Element {
  return (
    <select
      aria-label={label}
      {...rest}
      value={String(value)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex].value)}
    >
      {options.map((option) => (
        <option value={String(option.value)} disabled={option.disabled}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

interface NumberProps extends InputProps<number> {
  value: number | undefined;
  min?: number;
  max?: number;
  step?: number | 'any';
  placeholder?: string;
}

/** Reports only numbers within its limits. Anything else is marked, and put back when the focus leaves. */
export function NumberInput({ value, onChange, label, step = 'any', ...rest }: NumberProps): JSX.Element {
  const shown = String(value ?? '');
  const [text, setText] = useState(shown);
  useEffect(() => setText((typed) => (typed !== '' && Number(typed) === value ? typed : shown)), [value]);
  const onInput = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    setText(input.value);
    const { rangeOverflow, rangeUnderflow } = input.validity;
    const fits = Number.isInteger(step) ? Number.isInteger(input.valueAsNumber) : Number.isFinite(input.valueAsNumber);
    if (fits && !rangeOverflow && !rangeUnderflow) onChange(input.valueAsNumber);
  };
  const onBlur = (): void => setText(shown);
  return <input type="number" aria-label={label} {...rest} {...{ step, onInput, onBlur }} value={text} />;
}

interface ToggleProps extends Omit<InputProps<boolean>, 'label'> {
  checked: boolean;
  label?: ComponentChildren;
}

export function Toggle({ checked, onChange, label, ...rest }: ToggleProps): JSX.Element {
  return (
    <label class="toggle">
      <input type="checkbox" {...rest} checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
