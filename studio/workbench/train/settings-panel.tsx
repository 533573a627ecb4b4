// The options of the next run.

import type { Optimizer } from 'homegrad';
import type { Problem } from 'homegrad/data';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Button, entryProblem, Field, NumberInput, Select, Toggle } from '../../ui/index.js';
import type { Session } from '../session/session.js';
import { DEFAULT_SEED, fitOf, optimizerOf, type Settings } from '../../runs/settings.js';

export const settingNames = messages({
  en: {
    epochs: 'Epochs',
    rate: 'Learning rate',
    batch: 'Batch size',
    optimizer: 'Optimiser',
    seed: 'Seed',
    early: 'End early when it no longer improves',
    reset: 'Back to the defaults',
  },
  zh: {
    epochs: '训练轮数',
    rate: '学习率',
    batch: '批大小',
    optimizer: '优化器',
    seed: '随机种子',
    early: '不再进步时提前结束',
    reset: '恢复默认',
  },
});

export const OPTIMIZERS: Record<string, string> = { adam: 'Adam', adamw: 'AdamW', sgd: 'SGD', rmsprop: 'RMSProp' };

export function SettingsPanel({ session, problem }: { session: Session; problem: Problem }): JSX.Element {
  const t = settingNames;
  const settings = session.settings.value;
  const fit = fitOf(problem, settings);
  const { type, learningRate } = optimizerOf(fit);
  const set = (patch: Settings['fit']): void => session.configure({ ...settings, fit: { ...settings.fit, ...patch } });
  const setOptimizer = (optimizer: object): void => set({ optimizer: optimizer as Optimizer });
  const [resets, setResets] = useState(0);
  const reset = (): void => {
    session.configure({ ...settings, fit: undefined, seed: undefined });
    setResets(resets + 1);
  };
  return (
    <>
      <div class="grid" key={resets}>
        <Field label={t.epochs}>
          <NumberInput value={fit.epochs ?? 1} min={1} max={1e6} step={1} onChange={(epochs) => set({ epochs })} />
        </Field>
        <Field label={t.rate}>
          <NumberInput
            value={learningRate}
            min={1e-12}
            onChange={(rate) => setOptimizer({ ...fit.optimizer, type, learningRate: rate })}
          />
        </Field>
        <Field label={t.batch}>
          <NumberInput value={fit.batchSize ?? 32} min={1} step={1} onChange={(batchSize) => set({ batchSize })} />
        </Field>
        <Field label={t.optimizer}>
          <Select
            value={type}
            options={Object.entries(OPTIMIZERS).map(([value, label]) => ({ value, label }))}
            onChange={(next) => setOptimizer({ type: next, learningRate, ...(next === 'sgd' && { momentum: 0.9 }) })}
          />
        </Field>
        <Field label={t.seed}>
          <NumberInput
            value={settings.seed ?? DEFAULT_SEED}
            min={0}
            step={1}
            onChange={(seed) => session.configure({ ...settings, seed })}
          />
        </Field>
      </div>
      <Toggle
        label={t.early}
        checked={fit.earlyStopping !== undefined}
        onChange={(isOn) => set({ earlyStopping: isOn ? (problem.fit.earlyStopping ?? {}) : null })}
      />
      <Button disabled={!settings.fit && settings.seed === undefined && !entryProblem.value} onClick={reset}>
        {t.reset}
      </Button>
    </>
  );
}
