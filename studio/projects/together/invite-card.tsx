// The invitation as the organiser hands it out: its link, and its QR code, which can fill the screen.

import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

import { formatNumber, messages } from '../../base/i18n.js';
import { Button, Card, Notice } from '../../ui/index.js';
import { QrCode } from './qr-code.js';

const t = messages({
  en: {
    title: 'Invitation',
    code: 'The invitation as a QR code',
    link: 'The invitation’s link',
    copy: 'Copy',
    copied: 'Copied',
    enlarge: 'Fill the screen',
    close: 'Close',
    anyone: 'Anyone who has this link can join.',
    local: 'This link works only on the coordinator’s own computer. Other devices need it served over https.',
    here: (count: number) => `${formatNumber(count)} connected`,
  },
  zh: {
    title: '邀请',
    code: '邀请二维码',
    link: '邀请链接',
    copy: '复制',
    copied: '已复制',
    enlarge: '全屏显示',
    close: '关闭',
    anyone: '任何拿到此链接的人都可以加入。',
    local: '此链接只能在运行协调服务器的电脑上使用。其他设备需要通过 https 访问。',
    here: (count: number) => `${formatNumber(count)} 人在线`,
  },
});

const COPIED_MILLISECONDS = 2000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function InviteCard({
  link,
  title,
  connected,
}: {
  link: string;
  title: string;
  connected: number;
}): JSX.Element {
  const [field, poster] = [useRef<HTMLInputElement>(null), useRef<HTMLDialogElement>(null)];
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), COPIED_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [isCopied]);
  // Where the clipboard is refused, the link is left selected for the user's own copy.
  const copy = (): void =>
    void navigator.clipboard.writeText(link).then(
      () => setCopied(true),
      () => field.current?.select(),
    );
  return (
    <Card title={t.title} actions={<Button small onClick={() => poster.current?.showModal()} children={t.enlarge} />}>
      <QrCode text={link} label={t.code} />
      <div class="together-link">
        <input ref={field} readOnly aria-label={t.link} value={link} onFocus={() => field.current?.select()} />
        <Button onClick={copy}>
          <span aria-live="polite">{isCopied ? t.copied : t.copy}</span>
        </Button>
      </div>
      {LOOPBACK.test(new URL(link).hostname) ? <Notice>{t.local}</Notice> : <p class="note">{t.anyone}</p>}
      <dialog ref={poster} class="together-poster" aria-label={t.title}>
        <div class="card-head">
          <h2>{title}</h2>
          <div class="row">
            <span class="muted">{t.here(connected)}</span>
            <Button onClick={() => poster.current?.close()}>{t.close}</Button>
          </div>
        </div>
        <QrCode text={link} label={t.code} />
        <p>{link}</p>
      </dialog>
    </Card>
  );
}
