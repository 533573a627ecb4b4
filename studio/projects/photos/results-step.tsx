// The score, and the wrong answers with their photos, whose classes can be put right on the spot.

import type { JSX } from 'preact';

import { formatPercent } from '../../base/i18n.js';
import { Gallery, RemoveButton, StoredPicture } from '../../camera/parts.js';
import { Card, Notice, Select } from '../../ui/index.js';
import { Confusion, ScoreCard } from '../../workbench/index.js';
import type { PhotoStore } from './photo-store.js';
import type { Report } from './problem.js';
import { t } from './texts.js';

export function ResultsStep({ photoStore, report }: { photoStore: PhotoStore; report: Report }): JSX.Element {
  const { classes, photos } = photoStore.state;
  const byId = new Map(photos.map((item) => [item.id, item]));
  const mistakes = [...report.mistakes].flatMap((example) => {
    const item = byId.get(report.ids[example]);
    return item ? [{ item, answer: report.labels[report.predicted[example]], sure: report.confidence[example] }] : [];
  });
  const unscored = report.classes.filter(({ support }) => support === 0).map(({ label }) => label);
  const options = classes.map((label) => ({ value: label, label }));
  return (
    <>
      {!report.heldOut && <Notice kind="warning">{t.seen}</Notice>}
      {report.mixed && <Notice kind="warning">{t.mixed}</Notice>}
      {unscored.length > 0 && <Notice kind="warning">{t.unscored(unscored)}</Notice>}
      <div class="grid">
        <ScoreCard
          score={report.heldOut ? report : { ...report, split: undefined }}
          title={report.heldOut ? undefined : t.trainingScore}
        />
        <Card title={t.confusion}>
          <Confusion labels={report.labels} matrix={report.confusion} />
        </Card>
      </div>
      <Card title={t.mistakes} class="photos-mistakes">
        <p class="muted">{report.mistakes.length === 0 ? t.noMistakes : t.mistakesHint}</p>
        <Gallery items={mistakes} page={14} class="large">
          {({ item, answer, sure }) => (
            <li key={item.id}>
              <StoredPicture store={photoStore.project} of={item} />
              <p class="note">{t.guessed(answer, formatPercent(sure, 0))}</p>
              <Select
                label={t.classOf(item.name)}
                value={item.label}
                options={options}
                onChange={(label) => photoStore.relabel(item, label)}
              />
              <RemoveButton label={t.remove(item.name)} onClick={() => photoStore.remove(item)} />
            </li>
          )}
        </Gallery>
      </Card>
    </>
  );
}
