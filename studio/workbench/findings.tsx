// What the doctor found, with a button for advice that a program can follow.

import type { Finding, FindingCode } from 'homegrad';
import type { JSX } from 'preact';
import { messages } from '../base/i18n.js';
import { Button, Notice } from '../ui/index.js';

const headlines = messages<Record<FindingCode, string>>({
  en: {
    diverged: 'Training blew up.',
    flatLoss: 'The model is not learning.',
    oscillation: 'The loss swings up and down.',
    overfitting: 'The model is memorising its examples.',
    learningRate: 'The learning rate does not suit this model.',
    inputScale: 'The inputs are badly scaled.',
    labels: 'The answers may not follow from the inputs.',
    constantOutputs: 'Every example gets the same answer.',
    deadUnits: 'Most units of a layer have switched off.',
    saturatedUnits: 'A layer’s units are saturated.',
    vanishingGradients: 'Gradients fade before they reach the first layer.',
  },
  zh: {
    diverged: '训练发散了。',
    flatLoss: '模型没有在学习。',
    oscillation: '损失上下震荡。',
    overfitting: '模型在死记训练样本（过拟合）。',
    learningRate: '学习率不适合这个模型。',
    inputScale: '输入的尺度不合适。',
    labels: '答案可能与输入无关。',
    constantOutputs: '所有样本都得到同一个回答。',
    deadUnits: '某一层的大多数单元已失活。',
    saturatedUnits: '某一层的单元已饱和。',
    vanishingGradients: '梯度在到达第一层之前就消失了。',
  },
});

const t = messages({ en: { apply: 'Apply the advice' }, zh: { apply: '采纳建议' } });

interface Props {
  findings: readonly Finding[];
  onApply?: (finding: Finding) => void;
}

export function Findings({ findings, onApply }: Props): JSX.Element {
  return (
    <>
      {findings.map((finding) => {
        const { code, advice, message } = finding;
        const button = onApply && (advice.options ?? advice.spec) && (
          <Button usesEntries onClick={() => onApply(finding)}>
            {t.apply}
          </Button>
        );
        return (
          <Notice kind="warning" actions={button}>
            <strong>{headlines[code]}</strong>
            <p lang="en">{message}</p>
          </Notice>
        );
      })}
    </>
  );
}
