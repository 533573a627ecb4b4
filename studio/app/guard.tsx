// Catches what a screen throws.

import type { ComponentChildren, JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import { Button, ErrorNotice } from '../ui/index.js';

const t = messages({ en: { retry: 'Try again' }, zh: { retry: '重试' } });

/** A screen that fails, as on a state that it cannot make sense of, leaves the frame and its Export button working. */
export function Guard({ children }: { children: ComponentChildren }): JSX.Element {
  const [error, retry] = useErrorBoundary(reportError) as [unknown, () => void];
  if (!error) return <div class="stack">{children}</div>;
  return <ErrorNotice error={error} actions={<Button small onClick={retry} children={t.retry} />} />;
}
