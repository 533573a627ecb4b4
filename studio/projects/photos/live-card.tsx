// What the model makes of the camera's picture, as it moves.

import { type DataModel, predict } from 'homegrad/data';
import type { JSX } from 'preact';

import { formatPercent } from '../../base/i18n.js';
import { useLive } from '../../camera/live.js';
import { useCamera } from '../../camera/stream.js';
import { CameraView } from '../../camera/view.js';
import { Card, ErrorNotice } from '../../ui/index.js';
import { Crop } from './recorder.js';
import { t } from './texts.js';

const MOST_BARS = 8;

export function LiveCard({ model }: { model: DataModel }): JSX.Element {
  const camera = useCamera();
  const video = camera.video.value;
  const { latest, error } = useLive(video && (() => predict<'photos'>(model, video)), [model, video]);
  const answer = latest.value?.predictions[0];
  const bars = (model.labels ?? []).map((label, i) => ({ label, value: answer?.probabilities[i] }));
  // A few classes keep their places, so that the bars do not jump about.
  if (bars.length > MOST_BARS) bars.sort((a, b) => (b.value ?? 0) - (a.value ?? 0)).length = MOST_BARS;
  return (
    <Card title={t.live}>
      <div class="grid">
        <CameraView camera={camera} overlay={<Crop video={video} />} badge={answer?.label} />
        <div class="stack photos-bars">
          {bars.map(({ label, value }) => (
            <div>
              <span>{label}</span>
              <span class="muted">{formatPercent(value, 0)}</span>
              <progress aria-label={label} max={1} value={value ?? 0} />
            </div>
          ))}
          {!video && <p class="note">{t.liveHint}</p>}
        </div>
      </div>
      <ErrorNotice error={error.value} />
    </Card>
  );
}
