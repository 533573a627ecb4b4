// What a federation trains, and what protects a participant and what does not.

import type { CheckedTask, TaskData } from 'homegrad/federation';
import type { JSX } from 'preact';

import { formatNumber, messages } from '../../base/i18n.js';
import { Card, Details, Stat } from '../../ui/index.js';

const t = messages({
  en: {
    task: 'The task',
    data: 'Data',
    kinds: { table: 'A table', arrays: 'Arrays', tensors: 'Arrays', photos: 'Photos' },
    target: 'Predicts',
    rounds: 'Rounds',
    whole: 'The task in full',
    protects: 'What protects you',
    rows: 'Your rows and files are never sent. Training happens in this tab.',
    secure: 'Secure aggregation: the organiser gets only the sum of three or more participants’ numbers.',
    privacy: (epsilon: string, delta: string) =>
      `Differential privacy: noise limits what any one row can reveal, to ε ${epsilon}. The chance that it reveals more is δ ${delta}.`,
    leave: 'You can leave at any time.',
    exposes: 'What does not',
    plain:
      'This federation is plain. The organiser can read your own updates, and whatever counts, statistics and scores you send.',
    pair: 'In a round of two, the other participant can work out your update from the shared model.',
    noPrivacy: 'No noise is added, so updates and the shared model can give single rows away.',
    people: 'The limit is for each row. A person with many rows is protected less.',
    trust: 'This page comes from the organiser. You are trusting them not to alter it, or to invent participants.',
    stays: 'What you have sent stays in the shared model, which everyone who takes part gets.',
  },
  zh: {
    task: '任务',
    data: '数据',
    kinds: { table: '表格', arrays: '数组', tensors: '数组', photos: '照片' },
    target: '预测',
    rounds: '轮数',
    whole: '完整的任务定义',
    protects: '哪些措施保护你',
    rows: '你的数据行和文件绝不会被发送，训练就在此标签页中进行。',
    secure: '安全聚合：组织者只能得到至少三位参与者的数值之和。',
    privacy: (epsilon: string, delta: string) =>
      `差分隐私：噪声把任何一行数据可能泄露的信息限制在 ε ${epsilon} 以内。超出此限制的概率为 δ ${delta}。`,
    leave: '你可以随时退出。',
    exposes: '哪些不受保护',
    plain: '这次联合训练不使用安全聚合。组织者可以看到你个人的模型更新，以及你发送的所有计数、统计量和得分。',
    pair: '如果某一轮只有两位参与者，对方可以从共享模型推算出你的更新。',
    noPrivacy: '没有添加噪声，因此模型更新和共享模型可能泄露个别数据行。',
    people: '此限制针对每一行。占有多行数据的人受到的保护较少。',
    trust: '此页面由组织者提供。你需要相信他们没有改动页面，也没有虚构参与者。',
    stays: '已发送的内容会留在共享模型中，而每位参与者都会得到该模型。',
  },
});

const targetOf = (data: TaskData): string | undefined => (data.kind === 'table' ? data.target : undefined);

export function TaskCard({ task }: { task: CheckedTask }): JSX.Element {
  const target = targetOf(task.data);
  return (
    <Card title={t.task}>
      {task.description && <p class="together-description">{task.description}</p>}
      <div class="stats together-facts">
        <Stat label={t.data} value={t.kinds[task.data.kind]} />
        {target !== undefined && <Stat label={t.target} value={target} />}
        <Stat label={t.rounds} value={task.rounds} />
      </div>
      <Details title={t.whole}>
        <pre tabIndex={0} role="group" aria-label={t.whole}>
          {JSON.stringify(task, null, 2)}
        </pre>
      </Details>
    </Card>
  );
}

const [TICK, WARNING] = ['m5 12.5 4.5 4.5L19 7.5', 'M12 3.5 2.5 20h19zM12 10v4.5m0 2.5v.1'];

function Points({ items, icon }: { items: (string | false | undefined)[]; icon: string }): JSX.Element {
  return (
    <ul class={`together-points ${icon === TICK ? '' : 'risks'}`}>
      {items.filter(Boolean).map((item) => (
        <li key={item}>
          <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d={icon} />
          </svg>
          {item}
        </li>
      ))}
    </ul>
  );
}

export function Protection({ task: { secure, privacy } }: { task: CheckedTask }): JSX.Element {
  const limit = privacy && t.privacy(formatNumber(privacy.epsilon), formatNumber(privacy.delta));
  return (
    <Card title={t.protects}>
      <Points icon={TICK} items={[t.rows, secure && t.secure, limit, t.leave]} />
      <h2>{t.exposes}</h2>
      <Points
        icon={WARNING}
        items={[...(secure ? [] : [t.plain, t.pair]), privacy ? t.people : t.noPrivacy, t.stays, t.trust]}
      />
    </Card>
  );
}
