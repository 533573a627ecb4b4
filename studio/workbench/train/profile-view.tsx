// Where a training step spends its time and memory, and the source of each kernel.

import type { Profile, ProfileStage } from 'homegrad';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatBytes, formatNumber, messages } from '../../base/i18n.js';
import { Field, Select } from '../../ui/index.js';
import { BarList } from '../charts/bar-list.js';

const t = messages({
  en: {
    step: (ms: string, backend: string) => `One step takes ${ms} on ${backend}`,
    memory: 'Memory',
    kernel: 'Kernels, slowest first',
    source: 'Generated source',
    cost: (calls: number, flops: string, bytes: string) => `Calls: ${calls} · FLOPs: ${flops} · Moved: ${bytes}`,
  },
  zh: {
    step: (ms: string, backend: string) => `在 ${backend} 上每步用时 ${ms}`,
    memory: '内存',
    kernel: '内核（从慢到快）',
    source: '生成的源代码',
    cost: (calls: number, flops: string, bytes: string) => `调用：${calls} 次 · 浮点运算：${flops} · 读写：${bytes}`,
  },
});

const stages = messages<Record<ProfileStage, string>>({
  en: { upload: 'Upload', forward: 'Forward', backward: 'Backward', update: 'Update', readBack: 'Read back' },
  zh: { upload: '上传', forward: '前向', backward: '反向', update: '更新', readBack: '回读' },
});

const memories = messages<Record<keyof Profile['memory'], string>>({
  en: {
    weights: 'Weights',
    optimizer: 'Optimiser',
    data: 'Sampled data',
    temporaries: 'Temporaries',
    tables: 'Tables',
  },
  zh: { weights: '权重', optimizer: '优化器', data: '抽样数据', temporaries: '临时数据', tables: '表' },
});

export const formatMilliseconds = (value: number): string =>
  value < 1 ? `${formatNumber(1000 * value)} µs` : `${formatNumber(value)} ms`;

export function ProfileView({ profile }: { profile: Profile }): JSX.Element {
  const [chosen, setChosen] = useState(0);
  const kernel = profile.kernels[chosen] ?? profile.kernels[0];
  const times = Object.entries(stages).map(([stage, label]) => ({
    label,
    value: profile.stages[stage as ProfileStage].milliseconds,
  }));
  const sizes = Object.entries(memories).map(([part, label]) => ({
    label,
    value: profile.memory[part as keyof Profile['memory']],
  }));
  const kernels = profile.kernels.map(({ name, stage, milliseconds }, value) => ({
    value,
    label: `${formatMilliseconds(milliseconds)} · ${stages[stage]} · ${name}`,
  }));
  return (
    <>
      <div class="grid">
        <div class="stack">
          <h3>{t.step(formatMilliseconds(profile.msPerStep), profile.backend)}</h3>
          <BarList items={times} format={formatMilliseconds} />
        </div>
        <div class="stack">
          <h3>{t.memory}</h3>
          <BarList items={sizes} format={formatBytes} />
        </div>
      </div>
      <Field label={t.kernel} hint={t.cost(kernel.calls, formatNumber(kernel.flops), formatBytes(kernel.bytes))}>
        <Select value={chosen} options={kernels} onChange={setChosen} />
      </Field>
      <pre tabIndex={0} role="group" aria-label={t.source}>
        {kernel.source}
      </pre>
    </>
  );
}
