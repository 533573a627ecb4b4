// Containers, and the plain ways to show figures.

import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

import { formatNumber, messages } from '../base/i18n.js';
import { entryProblem, unusableEntryIn } from './entries.js';

const t = messages({
  en: { steps: 'Steps', table: 'Table', progress: 'Progress' },
  zh: { steps: '步骤', table: '表格', progress: '进度' },
});

interface CardProps {
  title?: ComponentChildren;
  actions?: ComponentChildren;
  class?: string;
  children?: ComponentChildren;
}

export function Card({ title, actions, class: extra = '', children }: CardProps): JSX.Element {
  return (
    <section class={`card ${extra}`}>
      {(title || actions) && (
        <div class="card-head">
          {title && <h2>{title}</h2>}
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

interface DetailsProps {
  title: ComponentChildren;
  open?: boolean;
  onToggle?: (open: boolean) => void;
  children?: ComponentChildren;
}

/** Its contents exist only while it is open, so a closed one costs nothing. An unusable entry holds it open. */
export function Details({ title, open = false, onToggle, children }: DetailsProps): JSX.Element {
  const [isOpen, setOpen] = useState(open);
  const toggled = ({ currentTarget }: { currentTarget: HTMLDetailsElement }): void => {
    const entry = !currentTarget.open && unusableEntryIn(currentTarget);
    if (entry) {
      currentTarget.open = true;
      return entry.focus();
    }
    setOpen(currentTarget.open);
    onToggle?.(currentTarget.open);
  };
  return (
    <details class="details" open={isOpen} onToggle={toggled}>
      <summary>{title}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}

interface TableProps {
  header: readonly ComponentChildren[];
  rows: readonly (readonly ComponentChildren[])[];
  label?: string;
}

/** Scrolls when it is too wide or too long. Cells that are numbers are formatted, and their columns set right. */
export function DataTable({ header, rows, label }: TableProps): JSX.Element {
  const classes = header.map((_, column) => (rows.some((row) => typeof row[column] === 'number') ? 'number' : ''));
  return (
    <div class="data-table" tabIndex={0} role="group" aria-label={label ?? t.table}>
      <table>
        <thead>
          <tr>
            {header.map((cell, column) =>
              cell === '' ? (
                <td />
              ) : (
                <th scope="col" class={classes[column]}>
                  {cell}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell, column) => (
                <td class={classes[column]}>{typeof cell === 'number' ? formatNumber(cell) : cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface StatProps {
  label: ComponentChildren;
  value: ComponentChildren;
  detail?: ComponentChildren;
}

/** Several go in a `<div class="stats">`. */
export function Stat({ label, value, detail }: StatProps): JSX.Element {
  return (
    <dl class="stat">
      <dt>{label}</dt>
      <dd class="stat-value">{typeof value === 'number' ? formatNumber(value) : value}</dd>
      {detail && <dd class="note">{detail}</dd>}
    </dl>
  );
}

/** Without a total it only shows that something is going on. */
export function ProgressBar({ done, total, label }: { done?: number; total?: number; label?: string }): JSX.Element {
  const name = label || t.progress;
  return (
    <div class="progress">
      {total ? (
        <progress key="known" aria-label={name} max={total} value={done || 0} />
      ) : (
        <progress key="unknown" aria-label={name} />
      )}
      {label && <p class="note">{label}</p>}
    </div>
  );
}

interface StepsProps<Id> {
  steps: readonly { id: Id; label: string; enabled?: boolean }[];
  current: Id;
  onChange: (id: Id) => void;
}

export function Steps<Id extends string>({ steps, current, onChange }: StepsProps<Id>): JSX.Element {
  return (
    <nav class="steps" aria-label={t.steps}>
      {steps.map(({ id, label, enabled = true }, index) => (
        <button
          key={id}
          type="button"
          disabled={!enabled || (id !== current && entryProblem.value !== undefined)}
          title={entryProblem.value}
          aria-current={id === current ? 'step' : undefined}
          onClick={() => onChange(id)}
        >
          <span class="step" aria-hidden="true">
            {index + 1}
          </span>
          {label}
        </button>
      ))}
    </nav>
  );
}
