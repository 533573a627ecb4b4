// The names that a user gives to classes and joints.

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

import { messages } from '../base/i18n.js';

const t = messages({ en: { taken: 'Each needs a name of its own.' }, zh: { taken: '名称不能为空，也不能重复。' } });

/** A press acts before the field loses the focus, and a touch, a drop or a reload may never take it away. */
const LEAVING = ['pointerdown', 'drop', 'beforeunload', 'visibilitychange'];

interface Props {
  label: string;
  value: string;
  others: readonly string[];
  disabled: boolean;
  onChange: (name: string) => void;
}

/** Takes the typed name as soon as the user turns to anything else. An empty one, or one of `others`, is refused. */
export function NameInput({ label, value, others, disabled, onChange }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  // Not a `value` property, which would undo the typing whenever a new frame draws the screen again.
  useLayoutEffect(() => void (field.current && (field.current.value = value)), [value]);

  const take = useRef<(input: HTMLInputElement) => void>(() => undefined);
  take.current = (input) => {
    if (input.value === value) return;
    const name = input.value.normalize().trim();
    const fits = name !== '' && (name === value || !others.includes(name));
    input.value = fits ? name : value;
    input.setCustomValidity(fits ? '' : t.taken);
    if (input.reportValidity() && name !== value) onChange(name);
  };
  useLayoutEffect(() => {
    const input = field.current as HTMLInputElement;
    const onLeaving = ({ target }: Event): void => void (target !== input && take.current(input));
    for (const type of LEAVING) addEventListener(type, onLeaving, true);
    return () => {
      for (const type of LEAVING) removeEventListener(type, onLeaving, true);
      take.current(input);
    };
  }, []);
  return (
    <input
      class="name-input"
      aria-label={label}
      maxLength={100}
      ref={field}
      disabled={disabled}
      onChange={({ currentTarget }) => take.current(currentTarget)}
    />
  );
}

/** The first of `name(1)`, `name(2)` and so on that is free. */
export function freeName(taken: readonly string[], name: (n: number) => string): string {
  for (let n = 1; ; n++) if (!taken.includes(name(n))) return name(n);
}
