// A screen's heading. It names the tab, and takes the focus when the user has come from another screen.

import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

let hasMoved = false;
addEventListener('hashchange', () => (hasMoved = true));

export function Heading({ text, hidden }: { text: string; hidden?: boolean }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => void (document.title = `${text} · homegrad`), [text]);
  useEffect(() => {
    if (!hasMoved) return;
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <h1 ref={heading} tabIndex={-1} class={hidden ? 'visually-hidden' : undefined}>
      {text}
    </h1>
  );
}
