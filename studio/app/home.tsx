// The first screen: a card for each kind of project, and the saved projects.

import type { JSX } from 'preact';

import { createProject } from '../storage/projects.js';
import { Button, ErrorNotice, useTask } from '../ui/index.js';
import { Heading } from '../ui/heading.js';
import { messages } from '../base/i18n.js';
import { KindIcon, kinds } from '../ui/kinds.js';
import type { ProjectKindName } from '../base/project.js';
import { addressOf } from '../base/route.js';
import { SavedProjects } from './saved-projects.js';
import { TogetherCard } from './together-card.js';

const t = messages({
  en: {
    title: 'Train a model in this tab',
    lead: 'Start from a sample or bring your own data. It never leaves your device.',
    sample: 'Try a sample',
    own: 'Use my data',
    draw: 'Draw my data',
  },
  zh: {
    title: '就在这个标签页里训练模型',
    lead: '从示例开始，或使用你自己的数据。数据绝不会离开你的设备。',
    sample: '试用示例',
    own: '使用我的数据',
    draw: '自己画数据',
  },
});

const ORDER: ProjectKindName[] = ['table', 'photos', 'digits', 'series', 'pose', 'playground'];

export function Home(): JSX.Element {
  const task = useTask();
  const start = (kind: ProjectKindName, sample: boolean): void => {
    if (task.busy.value) return;
    void task.run(async () => {
      if (kind === 'playground') return (location.hash = sample ? '#/playground' : '#/playground?draw');
      const id = await createProject(kind, kinds[kind][sample ? 'sample' : 'title'], sample);
      return (location.hash = addressOf({ kind, id }));
    });
  };
  return (
    <>
      <div class="hero">
        <Heading text={t.title} />
        <p class="muted">{t.lead}</p>
      </div>
      <ErrorNotice error={task.error.value} />
      <div class="grid">
        {ORDER.map((kind) => (
          <section key={kind} class="card kind" data-kind={kind} aria-labelledby={`kind-${kind}`}>
            <h2 id={`kind-${kind}`}>
              <KindIcon kind={kind} />
              {kinds[kind].title}
            </h2>
            <p class="muted">{kinds[kind].summary}</p>
            <div class="actions">
              <Button kind="primary" aria-describedby={`kind-${kind}`} onClick={() => start(kind, true)}>
                {t.sample}
              </Button>
              <Button aria-describedby={`kind-${kind}`} onClick={() => start(kind, false)}>
                {kind === 'playground' ? t.draw : t.own}
              </Button>
            </div>
          </section>
        ))}
      </div>
      <TogetherCard />
      <SavedProjects />
    </>
  );
}
