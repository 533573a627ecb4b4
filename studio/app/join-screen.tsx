// An invitation's link. It leads to the project that this browser has for it, which the first visit makes.

import { openInvitation } from 'homegrad/federation';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import { Bar } from '../ui/kinds.js';
import { ProjectScreen } from './project-screen.js';
import { hasProject, insertProject } from '../storage/projects.js';
import { ProgressBar, useTask } from '../ui/index.js';
import { patiently } from '../projects/together/patience.js';
import { digestOf, initial, linkOf } from '../projects/together/state.js';
import '../projects/together/together.css';
import { Obstacle, Trouble } from '../projects/together/trouble.js';

const t = messages({ en: { opening: 'Opening the invitation…' }, zh: { opening: '正在打开邀请…' } });

async function projectFor(token: string, signal: AbortSignal, onWait: (error: unknown) => void): Promise<string> {
  const id = (await digestOf(new TextEncoder().encode(token))).slice(0, 16);
  if (await hasProject(id)) return id;
  const { task } = await patiently(signal, onWait, () => openInvitation(linkOf('join', token), { signal }));
  const state = { ...initial, token, identity: crypto.randomUUID() };
  await insertProject(id, { kind: 'together', name: task.title, state, files: new Map() });
  return id;
}

export function Screen({ secret }: { secret?: string }): JSX.Element {
  const [[id, setId], [waiting, setWaiting], task] = [useState<string>(), useState<unknown>(), useTask()];
  const isUsable = isSecureContext && secret;
  useEffect(() => void (isUsable && task.run(({ signal }) => projectFor(secret, signal, setWaiting).then(setId))), []);
  if (id) return <ProjectScreen kind="together" id={id} />;
  const error = task.error.value ?? waiting;
  return (
    <>
      <Bar kind="together" />
      {!isUsable ? (
        <Obstacle kind={isSecureContext ? 'wrongLink' : 'insecure'} />
      ) : error ? (
        <Trouble error={error} />
      ) : (
        <ProgressBar label={t.opening} />
      )}
    </>
  );
}
