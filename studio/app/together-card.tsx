// The home screen's card for federations: how to start one, and a place for an invitation's link.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

import { Button, Notice } from '../ui/index.js';
import { messages } from '../base/i18n.js';
import { KindIcon, kinds } from '../ui/kinds.js';

const t = messages({
  en: {
    start: 'To start one, run this and share the link that it prints:',
    invited: 'Invited? Paste the link:',
    open: 'Open',
    wrong: 'This is not a whole link. An invitation looks like https://…/#/join/…',
  },
  zh: {
    start: '发起训练：运行以下命令，并分享它输出的链接。',
    invited: '收到邀请？请粘贴链接：',
    open: '打开',
    wrong: '这不是完整的链接。邀请链接形如 https://…/#/join/…',
  },
});

/** The link may come with the words or brackets of a message around it. */
function linkIn(text: string): string | undefined {
  const [link] = /https?:\/\/[^\s#<>]+#\/(join|organise)\/[\w-]+/i.exec(text) ?? [];
  try {
    return new URL(link ?? '').href;
  } catch {
    return undefined;
  }
}

export function TogetherCard(): JSX.Element {
  const [[text, setText], [isWrong, setWrong]] = [useState(''), useState(false)];
  // Its own coordinator serves the page for it, so this one connects to no other origin.
  const open = (event: Event): void => {
    event.preventDefault();
    const link = linkIn(text);
    setWrong(!link);
    if (link) location.assign(link);
  };
  return (
    <section class="card" aria-labelledby="kind-together">
      <h2 id="kind-together">
        <KindIcon kind="together" />
        {kinds.together.title}
      </h2>
      <p class="muted">{kinds.together.summary}</p>
      <div class="grid together-ways">
        <div class="field">
          <p class="note">{t.start}</p>
          <code class="command">homegrad federate</code>
        </div>
        <form class="field" onSubmit={open}>
          <label for="invitation">{t.invited}</label>
          <div class="together-link">
            <input
              id="invitation"
              inputMode="url"
              autoComplete="off"
              placeholder="https://…/#/join/…"
              value={text}
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
            <Button type="submit">{t.open}</Button>
          </div>
        </form>
      </div>
      {isWrong && <Notice kind="error">{t.wrong}</Notice>}
    </section>
  );
}
