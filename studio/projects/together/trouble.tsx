// Why a link leads nowhere, and what to do about it.

import type { JSX } from 'preact';

import { messages } from '../../base/i18n.js';
import { Card, ErrorNotice, ProgressBar } from '../../ui/index.js';
import { codeOf } from './patience.js';

type TroubleCause = 'insecure' | 'wrongLink' | 'noKey' | 'unreachable';

const t = messages<Record<TroubleCause, [title: string, cure: string]> & { retrying: string }>({
  en: {
    insecure: [
      'This connection is not secure',
      'Over plain http, others on the network could read or change what is sent. Ask the organiser for a link that starts with https.',
    ],
    wrongLink: [
      'This link is not valid',
      'It may be cut short, or belong to an earlier federation. Ask the organiser for the link again.',
    ],
    noKey: ['The organiser’s key is not in this tab', 'Open the organiser’s link that homegrad federate printed.'],
    unreachable: [
      'The coordinator cannot be reached',
      'Check your connection, and that the organiser is still running it.',
    ],
    retrying: 'Trying again…',
  },
  zh: {
    insecure: [
      '此连接不安全',
      '使用普通 http 时，网络上的其他人可以读取或篡改传输的内容。请向组织者索取以 https 开头的链接。',
    ],
    wrongLink: ['此链接无效', '链接可能不完整，或属于以前的联合训练。请向组织者重新索取。'],
    noKey: ['此标签页中没有组织者密钥', '请打开 homegrad federate 输出的组织者链接。'],
    unreachable: ['无法连接到协调服务器', '请检查网络，并确认组织者仍在运行它。'],
    retrying: '正在重试…',
  },
});

export function Obstacle({ kind }: { kind: TroubleCause }): JSX.Element {
  const [title, cure] = t[kind];
  return (
    <Card class="together-obstacle">
      <div role="alert">
        <h2>{title}</h2>
        <p class="muted">{cure}</p>
      </div>
      {kind === 'unreachable' && <ProgressBar label={t.retrying} />}
    </Card>
  );
}

/** For a failure to open a link. The library calls a damaged link an invalid option. */
export function Trouble({ error }: { error: unknown }): JSX.Element {
  const code = codeOf(error);
  if (code === 'unreachable') return <Obstacle kind="unreachable" />;
  if (code === 'refused' || code === 'invalidOption') return <Obstacle kind="wrongLink" />;
  return <ErrorNotice error={error} />;
}
