// Buttons and inputs.

import type { ButtonHTMLAttributes, ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

import { entryProblem, FieldProblem } from './entries.js';

type ButtonProps = Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'class'> & {
  kind?: 'primary' | 'plain' | 'danger';
  small?: boolean;
  class?: string;
  /** It is blocked while a number field on the screen cannot be used. A primary button is, unless this is false. */
  usesEntries?: boolean;
};

export function Button({ kind = 'plain', small, class: extra = '', usesEntries, ...rest }: ButtonProps): JSX.Element {
  const problem = (usesEntries ?? kind === 'primary') && entryProblem.value;
  const blocked = problem ? { disabled: true, title: problem } : {};
  return <button type="button" class={`${kind} ${small ? 'small' : ''} ${extra}`} {...rest} {...blocked} />;
}

interface FieldProps {
  label: ComponentChildren;
  hint?: ComponentChildren;
  children: ComponentChildren;
}

/** Labels the one input inside it. */
export function Field({ label, hint, children }: FieldProps): JSX.Element {
  const [problem, setProblem] = useState<ComponentChildren>();
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        <FieldProblem.Provider value={setProblem}>{children}</FieldProblem.Provider>
      </label>
      {problem}
      {hint && <p class="note">{hint}</p>}
    </div>
  );
}

/** An input outside a Field is named by `label` or `aria-label`. */
export interface InputProps<T> {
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

/** The second click of a double click is ignored, since it lands on whatever has taken the place of the first's. */
export const once =
  (act: () => unknown) =>
  ({ detail }: MouseEvent): void =>
    void (detail < 2 && act());
