// The kinds of project: their words, their pictures, and the bar that shows them.

import type { ComponentChildren, JSX } from 'preact';

import { messages } from '../base/i18n.js';
import type { ProjectKindName } from '../base/project.js';
import { Heading } from './heading.js';

export const kinds = messages<Record<ProjectKindName, { title: string; summary: string; sample: string }>>({
  en: {
    table: { title: 'Table', summary: 'Predict a column of a spreadsheet, and see what matters.', sample: 'Penguins' },
    photos: {
      title: 'Photos',
      summary: 'Sort pictures into classes, from folders or a camera.',
      sample: 'Sample photos',
    },
    digits: {
      title: 'Digits',
      summary: 'Read handwriting, then teach it your own hand.',
      sample: 'Handwritten digits',
    },
    series: {
      title: 'Series',
      summary: 'Forecast a sensor log, or tell what is happening in it.',
      sample: 'Sample series',
    },
    pose: { title: 'Pose', summary: 'Click joints on a few frames, and track them live.', sample: 'Sample poses' },
    playground: { title: 'Playground', summary: 'Watch a tiny network learn, neuron by neuron.', sample: '' },
    together: {
      title: 'Train together',
      summary: 'A class or a few sites train one model, and everyone’s rows stay in their own browser.',
      sample: '',
    },
  },
  zh: {
    table: { title: '表格', summary: '预测表格中的一列，看看哪些因素重要。', sample: '企鹅' },
    photos: { title: '照片', summary: '用文件夹或摄像头，把图片分门别类。', sample: '示例照片' },
    digits: { title: '数字', summary: '识别手写数字，再教它认你的笔迹。', sample: '手写数字' },
    series: { title: '序列', summary: '预测传感器记录的走势，或判断其中的状态。', sample: '示例序列' },
    pose: { title: '姿态', summary: '在几帧画面上点出关节，然后实时跟踪。', sample: '示例姿态' },
    playground: { title: '游乐场', summary: '逐个神经元地观察小网络如何学习。', sample: '' },
    together: {
      title: '联合训练',
      summary: '一个班级或几家机构共同训练一个模型，各自的数据行都留在自己的浏览器里。',
      sample: '',
    },
  },
});

const ICONS: Record<ProjectKindName, string> = {
  table: 'M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M3 9.5h18M3 15h18M10 4v16',
  photos: 'M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M3 17l6-6 8 9m-3-4 3-3 4 4M16 8.5v.1',
  digits: 'M7 6c3-3 9-2.5 9 1 0 2.5-3 4-5.5 4.5C14 11 17 12.5 17 16c0 4.5-7.5 5.5-10.5 2',
  series: 'M2 13h4l3-8 5 14 3-9 2 3h3',
  pose: 'M12 2.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M4 7l4 3h8l3 4m-7-4v4l-4 7m4-7 4 3v4',
  together: 'M9 4.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M2.5 20c0-8 13-8 13 0M16 5a3 3 0 0 1 0 5.5m2 3.8c2 .9 3.5 2.8 3.5 5.7',
  playground:
    'M5 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4m0 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4m13-7a3 3 0 1 0 0 6 3 3 0 0 0 0-6M7 7l8 3.5M7 17l8-3.5',
};

export function KindIcon({ kind }: { kind: ProjectKindName }): JSX.Element {
  return (
    <span class={`kind-icon kind-${kind}`}>
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[kind]} />
      </svg>
    </span>
  );
}

export function Bar({ kind, children }: { kind: ProjectKindName; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="project-bar">
      <KindIcon kind={kind} />
      {children ?? <Heading text={kinds[kind].title} />}
    </div>
  );
}
