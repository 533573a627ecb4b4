// The box in which a project is renamed. Enter or leaving it keeps the name, and Escape drops it.

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

import { MAX_NAME_LENGTH } from '../storage/projects.js';
import { messages } from '../base/i18n.js';

const t = messages({ en: { name: 'Project name' }, zh: { name: '项目名称' } });

export function NameEditor({ name, onDone }: { name: string; onDone: (name: string) => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    input.current?.focus();
    input.current?.select();
    return () => void setTimeout(() => document.activeElement === document.body && opener?.focus());
  }, []);
  const onKeyDown = ({ key, isComposing }: KeyboardEvent): void => {
    if (!input.current || isComposing) return;
    if (key === 'Escape') input.current.value = name;
    if (key === 'Escape' || key === 'Enter') input.current.blur();
  };
  return (
    <input
      ref={input}
      class="name-editor"
      aria-label={t.name}
      defaultValue={name}
      maxLength={MAX_NAME_LENGTH}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget }) => onDone(currentTarget.value.trim() || name)}
    />
  );
}
