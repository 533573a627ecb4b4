// Follows the joints as they move, in the camera's picture or on the drawn figure.

import { useSignal } from '@preact/signals';
import { type DataModel, type Pose, predict } from 'homegrad/data';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';

import { formatPercent } from '../../base/i18n.js';
import { useLive } from '../../camera/live.js';
import { useCamera } from '../../camera/stream.js';
import { CameraView } from '../../camera/view.js';
import { Button, Card, ErrorNotice, Select } from '../../ui/index.js';
import type { State } from './frame-store.js';
import { movingFigure, SCENE } from './sample.js';
import { colourOf, Skeleton } from './skeleton.js';
import { t } from './texts.js';

const SURE_ENOUGH = 0.5;

interface Props {
  model: DataModel;
  bones: State['bones'];
}

function Found({ pose, bones }: { pose: Pose | undefined; bones: State['bones'] }): JSX.Element | null {
  if (!pose) return null;
  const points = pose.joints.map((joint) => (joint.confidence >= SURE_ENOUGH ? joint : null));
  return <Skeleton width={pose.width} height={pose.height} points={points} bones={bones} />;
}

function Sureness({ model, pose, error }: { model: DataModel; pose: Pose | undefined; error: unknown }): JSX.Element {
  return (
    <div class="pose-joints">
      <h3>{t.confidence}</h3>
      {model.labels?.map((name, i) => (
        <div class="pose-joint">
          <span class="pose-dot" style={{ background: colourOf(i) }} />
          <span class="pose-name">{name}</span>
          <span class="muted">{formatPercent(pose?.joints[i]?.confidence, 0)}</span>
        </div>
      ))}
      <p class="note">{t.scene}</p>
      <ErrorNotice error={error} />
    </div>
  );
}

function OnCamera({ model, bones }: Props): JSX.Element {
  const camera = useCamera();
  const video = camera.video.value;
  const { latest, error } = useLive(video && (() => predict<'keypoints'>(model, video)), [model, video]);
  const pose = latest.value?.[0];
  return (
    <div class="pose-work">
      <CameraView camera={camera} overlay={<Found pose={pose} bones={bones} />} />
      <Sureness model={model} pose={pose} error={error.value} />
    </div>
  );
}

function OnFigure({ model, bones }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const playing = useSignal(!matchMedia('(prefers-reduced-motion: reduce)').matches);
  /** What a paused figure shows. Another model answers again. */
  const last = useMemo((): { current?: Pose } => ({}), [model]);
  // The model gets nothing but the pixels. Each picture is shown together with its answer.
  const follow = async (): Promise<Pose | undefined> => {
    if (!playing.peek() && last.current) return last.current;
    const image = movingFigure(performance.now());
    [last.current] = await predict<'keypoints'>(model, image);
    canvas.current?.getContext('2d')?.putImageData(new ImageData(image.data, image.width), 0, 0);
    return last.current;
  };
  const { latest, error } = useLive(follow, [model]);
  return (
    <div class="pose-work">
      <div class="stack">
        <div class="camera-picture">
          <canvas ref={canvas} width={SCENE.width} height={SCENE.height} role="img" aria-label={t.figure} />
          <Found pose={latest.value} bones={bones} />
        </div>
        <Button onClick={() => (playing.value = !playing.value)}>{playing.value ? t.pause : t.play}</Button>
      </div>
      <Sureness model={model} pose={latest.value} error={error.value} />
    </div>
  );
}

export function LiveCard({ drawn, ...props }: Props & { drawn: boolean }): JSX.Element {
  const onFigure = useSignal(drawn);
  const options = [
    { value: true, label: t.figure },
    { value: false, label: t.camera },
  ];
  const choice = drawn && (
    <Select label={t.source} value={onFigure.value} options={options} onChange={(value) => (onFigure.value = value)} />
  );
  return (
    <Card title={t.live} actions={choice}>
      {onFigure.value ? <OnFigure {...props} /> : <OnCamera {...props} />}
    </Card>
  );
}
