// After the rounds: who still lacks the final model, and the button that closes the coordinator.

import type { FederationStatus, Organiser } from 'homegrad/federation';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

import { formatNumber, messages } from '../../base/i18n.js';
import { Card, ErrorNotice, Notice, useTask } from '../../ui/index.js';
import { ConfirmButton } from './confirm-button.js';

const t = messages({
  en: {
    title: 'The coordinator',
    serving: 'It keeps serving until you close it.',
    closed: 'It is not running. Run the same command again to bring it back.',
    all: 'Every participant has the final model.',
    unserved: (count: number) =>
      `${formatNumber(count)} ${count === 1 ? 'participant has' : 'participants have'} not fetched the final model. The invitation gives it while the coordinator runs.`,
    more: (count: number) => `and ${formatNumber(count)} more`,
    close: 'Close the coordinator',
    sure: 'Really close',
  },
  zh: {
    title: '协调服务器',
    serving: '在你关闭之前，它会继续提供服务。',
    closed: '它没有在运行。再次运行同一命令即可恢复。',
    all: '所有参与者都已获得最终模型。',
    unserved: (count: number) =>
      `有 ${formatNumber(count)} 位参与者尚未获取最终模型。协调服务器运行期间，他们可以通过邀请链接获取。`,
    more: (count: number) => `另有 ${formatNumber(count)} 位`,
    close: '关闭协调服务器',
    sure: '确认关闭',
  },
});

const MOST_NAMES = 20;

interface Props {
  organiser: Organiser;
  status: FederationStatus;
  isOnline: boolean;
}

export function ServingCard({ organiser, status, isOnline }: Props): JSX.Element {
  const [[isClosed, setClosed], call] = [useState(false), useTask()];
  const isServing = isOnline && !isClosed;
  const unserved = status.participants.filter(({ served, state }) => !served && state !== 'removed');
  const close = (): void => void call.run(() => organiser.shutDown().then(() => setClosed(true)));
  return (
    <Card title={t.title} actions={isServing && <ConfirmButton text={t.close} question={t.sure} onConfirm={close} />}>
      <p role="status">
        {status.hasModel && unserved.length === 0 && t.all} {isServing ? t.serving : t.closed}
      </p>
      {status.hasModel && unserved.length > 0 && (
        <Notice kind="warning">
          <p>{t.unserved(unserved.length)}</p>
          <div class="together-names">
            {unserved.slice(0, MOST_NAMES).map(({ id, name }) => (
              <code key={id}>
                <bdi>{name}</bdi>
              </code>
            ))}
            {unserved.length > MOST_NAMES && <span class="note">{t.more(unserved.length - MOST_NAMES)}</span>}
          </div>
        </Notice>
      )}
      <ErrorNotice error={call.error.value} />
    </Card>
  );
}
