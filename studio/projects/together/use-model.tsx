// The shared model, to take away and to try.

import { signal } from '@preact/signals';
import type { DataModel } from 'homegrad/data';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

import { formatPercent, messages } from '../../base/i18n.js';
import { Button, Card, ErrorNotice } from '../../ui/index.js';
import { BarList, ExportCard } from '../../workbench/index.js';
import '../digits/digits.css';
import { Pad } from '../digits/pad.js';
import { Reader } from '../digits/reader.js';
import { SortCard } from '../photos/sort-card.js';
import { Use as UseOnTables } from '../table/use.js';

const t = messages({ en: { draw: 'Draw a digit', clear: 'Clear' }, zh: { draw: '写一个数字', clear: '清除' } });

function DigitCard({ reader, labels }: { reader: Reader; labels: readonly string[] }): JSX.Element {
  const items = labels.map((label, k) => ({ label, value: reader.probabilities.value?.[k] ?? 0 }));
  return (
    <Card title={t.draw} actions={<Button small onClick={() => reader.draw([])} children={t.clear} />}>
      <div class="together-digits">
        <Pad strokes={reader.strokes} onChange={(strokes) => reader.draw(strokes)} />
        <BarList items={items} max={1} format={(share) => formatPercent(share, 0)} />
      </div>
      <ErrorNotice error={reader.error.value} />
    </Card>
  );
}

export function UseModel(props: { model: DataModel; name: string; drawsDigits?: boolean }): JSX.Element {
  const { name, drawsDigits } = props;
  const model = useMemo(() => signal<DataModel | undefined>(props.model), [props.model]);
  const reader = useMemo(() => new Reader(model), [model]);
  const kind = props.model.preprocessing?.kind;
  return (
    <>
      <ExportCard session={{ model }} name={name} />
      {kind === 'table' && <UseOnTables model={props.model} />}
      {kind === 'photos' && <SortCard model={props.model} name={name} drawn={false} />}
      {drawsDigits && <DigitCard reader={reader} labels={props.model.labels ?? []} />}
    </>
  );
}
