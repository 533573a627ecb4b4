// What the network holds: its first filters, and each layer's histograms. It follows a run as it trains.

import type { Dataset, Examination, FloatTensor, Model } from 'homegrad';
import type { Problem } from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatPercent, messages } from '../../base/i18n.js';
import { ErrorNotice, ProgressBar } from '../../ui/index.js';
import { Filters } from '../charts/filters.js';
import { Histogram } from '../charts/histogram.js';
import type { Session } from '../session/session.js';
import { sampleOf } from './sample.js';

const EXAMPLES = 128;
const LOOK_MILLISECONDS = 500;
/** Looking holds training up, so it takes at most a tenth of the time. */
const TRAINING_PER_LOOK = 9;

const t = messages({
  en: {
    empty: 'Train to see the filters, activations and gradients.',
    filters: 'First layer’s weights',
    key: 'Green is positive and orange is negative. Filters of colour pictures have their own colours.',
    layers: 'Layer by layer',
    activations: 'Activations',
    gradients: 'Gradients',
    weights: 'Weights',
    dead: (share: string) => `${share} switched off`,
    saturated: (share: string) => `${share} saturated`,
  },
  zh: {
    empty: '训练后即可查看滤波器、激活值和梯度。',
    filters: '第一层的权重',
    key: '绿色为正，橙色为负。彩色图片的滤波器以其本色显示。',
    layers: '逐层查看',
    activations: '激活值',
    gradients: '梯度',
    weights: '权重',
    dead: (share: string) => `${share} 已失活`,
    saturated: (share: string) => `${share} 已饱和`,
  },
});

interface View {
  examination: Examination;
  first?: FloatTensor;
  input: number[];
}

async function look(network: Model, sample: Dataset): Promise<View> {
  const [examination, weights] = await Promise.all([network.examine(sample), network.getWeights()]);
  const all = Object.entries(weights).filter(([, { shape }]) => shape.length > 1);
  const first = examination.layers.flatMap(({ name }) => all.filter(([key]) => key.startsWith(`${name}.`)))[0]?.[1];
  return { examination, first, input: network.spec.input };
}

export function Insides({ session, problem }: { session: Session; problem: Problem }): JSX.Element {
  // A model outlives its data, and this problem's examples would not fit it.
  const run = session.busy.value
    ? session.run.value
    : session.runs.value.find(({ number }) => number === session.modelRun.value);
  const network = run && session.isOnOtherData(run) ? undefined : session.network.value;
  const [view, setView] = useState<View>();
  const [error, setError] = useState<unknown>();

  useEffect(() => {
    if (!network) return;
    const sample = sampleOf(problem.data, EXAMPLES);
    let [isCurrent, seen]: [boolean, unknown] = [true, null];
    let timer: ReturnType<typeof setTimeout>;
    const refresh = async (): Promise<void> => {
      const began = performance.now();
      if (seen !== session.progress.peek()) {
        seen = session.progress.peek();
        try {
          const next = await look(network, sample);
          if (!isCurrent) return;
          setView(next);
          setError(undefined);
        } catch (cause) {
          if (session.network.peek() === network) setError(cause);
        }
      }
      const spent = session.status.peek() === 'training' ? performance.now() - began : 0;
      if (isCurrent) timer = setTimeout(() => void refresh(), Math.max(LOOK_MILLISECONDS, TRAINING_PER_LOOK * spent));
    };
    void refresh();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [network, problem]);

  if (!network) return <p class="muted">{t.empty}</p>;
  if (error) return <ErrorNotice error={error} />;
  if (!view) return <ProgressBar />;
  return (
    <>
      {view.first && (
        <>
          <h3>{t.filters}</h3>
          <Filters label={t.filters} weight={view.first} input={view.input} />
          <p class="note">{t.key}</p>
        </>
      )}
      <h3>{t.layers}</h3>
      {view.examination.layers.map((layer) => (
        <div class="wb-examined">
          <div class="wb-layer-name">
            <strong>{layer.name}</strong>
            {!!layer.dead && <span class="note">{t.dead(formatPercent(layer.dead, 0))}</span>}
            {!!layer.saturated && <span class="note">{t.saturated(formatPercent(layer.saturated, 0))}</span>}
          </div>
          {(['activations', 'gradients', 'weights'] as const).map((part) => {
            const values = layer[part];
            return values && <Histogram label={t[part]} values={values} />;
          })}
        </div>
      ))}
    </>
  );
}
