// How far the model's joints are from the marks, in all, by joint and by frame.

import type { Estimate } from 'homegrad/data';
import type { JSX } from 'preact';

import { formatPercent } from '../../base/i18n.js';
import { Gallery, StoredPicture } from '../../camera/parts.js';
import { Card, DataTable, Notice, Stat } from '../../ui/index.js';
import { BarList, SplitNote } from '../../workbench/index.js';
import type { FrameStore, Report } from './frame-store.js';
import { Skeleton } from './skeleton.js';
import { t } from './texts.js';

function Figure({ label, of: { value, low, high } }: { label: string; of: Estimate }): JSX.Element {
  return (
    <Stat label={label} value={formatPercent(value)} detail={t.interval(formatPercent(low), formatPercent(high))} />
  );
}

export function ResultsStep({ frameStore, report }: { frameStore: FrameStore; report: Report }): JSX.Element {
  const { meanError, within5 } = report.metrics;
  const { frames, bones } = frameStore.state;
  const baselines = (['linear', 'trivial'] as const).map((kind) => [
    t[kind],
    formatPercent(meanError[kind]?.value),
    formatPercent(within5[kind]?.value),
  ]);
  const byJoint = report.joints
    .filter(({ support }) => support > 0)
    .map(({ name, meanError: { value } }) => ({ label: name, value }));
  const worst = report.mistakes.flatMap((i) => {
    const answer = report.images[i];
    const frame = frames.find(({ id }) => id === report.ids[answer.index]);
    return frame ? [{ answer, frame }] : [];
  });
  const unscored = report.joints.filter(({ support }) => support === 0).map(({ name }) => name);
  const seen = report.warnings.some(({ code }) => code === 'nothingHeldOut');
  return (
    <>
      <div class="grid">
        <Card title={t.score}>
          {seen ? <Notice kind="warning">{t.seen}</Notice> : <p class="muted">{t.scored(report.examples)}</p>}
          {!seen && <SplitNote of={report} />}
          {unscored.length > 0 && <Notice kind="warning">{t.unscored(unscored)}</Notice>}
          <div class="stats">
            <Figure label={t.meanError} of={meanError.model} />
            <Figure label={t.within} of={within5.model} />
          </div>
          <DataTable label={t.baseline} header={[t.baseline, t.meanError, t.within]} rows={baselines} />
        </Card>
        <Card title={t.byJoint}>
          <BarList items={byJoint} format={(value) => formatPercent(value)} />
        </Card>
      </div>
      <Card title={t.worst}>
        <p class="muted">{t.worstHint}</p>
        <Gallery items={worst} page={8} class="large pose-worst">
          {({ answer, frame }) => (
            <li key={frame.id}>
              <div class="camera-picture" style={{ '--shape': String(frame.width / frame.height) }}>
                <StoredPicture store={frameStore.project} of={frame} />
                <Skeleton width={frame.width} height={frame.height} points={answer.joints} bones={bones} size={0.014}>
                  {frame.points.map(
                    (point) => point && <circle class="pose-ring" cx={point.x} cy={point.y} r={0.025 * frame.width} />,
                  )}
                </Skeleton>
              </div>
              <p class="note">
                {frame.name} · {formatPercent(answer.error)}
              </p>
            </li>
          )}
        </Gallery>
      </Card>
    </>
  );
}
