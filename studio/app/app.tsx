// What is around every screen: the top bar, the offer of a new version, and the footer.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

import { moveTo, nextVersion, worksOffline } from '../offline/install.js';
import { Button, Notice } from '../ui/index.js';
import './app.css';
import { Home } from './home.js';
import { chooseLanguage, language, messages } from '../base/i18n.js';
import { LazyScreen } from './lazy-screen.js';
import { ProjectScreen } from './project-screen.js';
import { route } from '../base/route.js';
import { switchTheme, theme } from '../base/theme.js';

const t = messages({
  en: {
    home: 'All projects',
    toDark: 'Dark colours',
    toLight: 'Light colours',
    update: 'A new version of the studio is ready.',
    otherTabs: 'Close the studio’s other tabs first.',
    reload: 'Update',
    privacy: 'No account, no analytics. Your data stays on this device.',
    consent: 'No account, no analytics. Rows and files stay on each device.',
    offline: 'Ready to work offline.',
  },
  zh: {
    home: '全部项目',
    toDark: '深色',
    toLight: '浅色',
    update: '工作室有新版本可用。',
    otherTabs: '请先关闭工作室的其他标签页。',
    reload: '更新',
    privacy: '无需账号，没有统计跟踪。你的数据只留在此设备上。',
    consent: '无需账号，没有统计跟踪。数据行和文件都留在各自的设备上。',
    offline: '已可离线使用。',
  },
});

const MOON = 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5';
const SUN =
  'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8m0-6v2m0 16v2M2 12h2m16 0h2M5 5l1.5 1.5m11 11L19 19M5 19l1.5-1.5m11-11L19 5';

function TopBar(): JSX.Element {
  const isDark = theme.value === 'dark';
  const other = language.value === 'en' ? 'zh' : 'en';
  return (
    <header class="top-bar no-print">
      <a class="brand" href="#/">
        <img src="icon.svg" alt="" width="26" height="26" />
        homegrad
      </a>
      {route.value.screen !== 'home' && <a href="#/">{t.home}</a>}
      <Button small lang={other} onClick={() => chooseLanguage(other)}>
        {other === 'zh' ? '中文' : 'English'}
      </Button>
      <Button small aria-label={isDark ? t.toLight : t.toDark} onClick={switchTheme}>
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
          <path d={isDark ? SUN : MOON} />
        </svg>
      </Button>
    </header>
  );
}

/** Offered where a reload costs nothing. A federation may need it, if its coordinator is newer than this page. */
function UpdateOffer(): JSX.Element | null {
  const [isRefused, setRefused] = useState(false);
  const version = nextVersion.value;
  if (!version) return null;
  const update = (): void => void moveTo(version).then((moved) => setRefused(!moved));
  return (
    <Notice actions={<Button small onClick={update} children={t.reload} />}>
      {t.update} {isRefused && <strong>{t.otherTabs}</strong>}
    </Notice>
  );
}

export function App(): JSX.Element {
  const now = route.value;
  const isLink = now.screen === 'join' || now.screen === 'organise';
  const isTogether = isLink || (now.screen === 'project' && now.kind === 'together');
  return (
    <>
      <TopBar />
      <main class="stack">
        {(now.screen === 'home' || isTogether) && <UpdateOffer />}
        {now.screen === 'home' && <Home />}
        {now.screen === 'playground' && <LazyScreen name={now.screen} />}
        {isLink && <LazyScreen key={`${now.screen} ${now.secret}`} name={now.screen} secret={now.secret} />}
        {now.screen === 'project' && <ProjectScreen key={now.kind + now.id} kind={now.kind} id={now.id} />}
      </main>
      <footer class="note no-print">
        {isTogether ? t.consent : t.privacy} {worksOffline.value && t.offline}
      </footer>
    </>
  );
}
