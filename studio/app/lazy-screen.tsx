// The screens that are no saved project. Each loads when it is opened.

import type { ComponentType, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import { secureThePage } from '../offline/install.js';
import { ErrorNotice, ProgressBar, useTask } from '../ui/index.js';
import { Bar } from '../ui/kinds.js';
import { Guard } from './guard.js';

const t = messages({ en: { opening: 'Opening…' }, zh: { opening: '正在打开…' } });

interface ScreenModule {
  Screen: ComponentType<{ secret?: string }>;
}

const SCREENS = {
  playground: async () => (await import('../projects/playground/index.js')).default,
  join: () => import('./join-screen.js'),
  organise: () => import('../projects/together/organise.js'),
} satisfies Record<string, () => Promise<ScreenModule>>;

/** A federation's screens have a bar of their own, which names the task. */
export function LazyScreen({ name, secret }: { name: keyof typeof SCREENS; secret?: string }): JSX.Element {
  const [module, setModule] = useState<ScreenModule>();
  const task = useTask();
  useEffect(() => void task.run(() => secureThePage().then<ScreenModule>(SCREENS[name]).then(setModule)), []);
  return (
    <>
      {name === 'playground' ? <Bar kind={name} /> : !module && <Bar kind="together" />}
      <ErrorNotice error={task.error.value} />
      {task.busy.value && <ProgressBar label={t.opening} />}
      <Guard>{module && <module.Screen secret={secret} />}</Guard>
    </>
  );
}
