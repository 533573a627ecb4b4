// Edits a network's layers, and shows their shapes and errors as they change.

import type { Layer, ModelSpec } from 'homegrad';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatNumber, messages } from '../../app/i18n.js';
import { Button, ErrorNotice, Notice } from '../../ui/index.js';
import { CATALOG, type Family, type LayerType, newLayer } from './catalog.js';
import { check, type Verdict } from './check.js';
import { formatShape, LayerRow } from './layer-row.js';

const TYPING_MILLISECONDS = 150;

const t = messages({
  en: {
    input: 'Input',
    type: 'Type of layer',
    add: 'Add layer',
    total: (n: string) => `${n} parameters in all`,
    output: (wanted: string, is: string) => `The last layer must give ${wanted} for this data, but gives ${is}.`,
  },
  zh: {
    input: '输入',
    type: '层的类型',
    add: '添加层',
    total: (n: string) => `共 ${n} 个参数`,
    output: (wanted: string, is: string) => `对于这份数据，最后一层的输出必须是 ${wanted}，现在是 ${is}。`,
  },
});

const families = messages<Record<Family, string>>({
  en: {
    basic: 'Basic',
    convolution: 'Convolution',
    pooling: 'Pooling',
    sequence: 'Sequences',
    regularizer: 'Normalising and augmenting',
    block: 'Blocks',
  },
  zh: { basic: '基础', convolution: '卷积', pooling: '池化', sequence: '序列', regularizer: '归一化与增强', block: '组合块' },
});

interface Props {
  spec: ModelSpec;
  /** Gets only networks that can be built, and whose output has the shape that `spec` gave at first. */
  onChange: (spec: ModelSpec) => void;
  /** Whether what the editor shows is such a network, and has been passed on. */
  onValidity?: (isValid: boolean) => void;
}

/** A layer with a key that follows it when it moves. */
interface Item {
  key: number;
  layer: Layer;
}

let keys = 0;
const itemOf = (layer: Layer): Item => ({ key: keys++, layer });

export function LayerEditor(props: Props): JSX.Element {
  const { spec } = props;
  const latest = useRef(props);
  latest.current = props;
  const [items, setItems] = useState(() => spec.layers.map(itemOf));
  const [type, setType] = useState<LayerType>('dense');
  const [verdict, setVerdict] = useState<Verdict & { wanted?: string }>({ shapes: [] });
  const given = JSON.stringify(spec);
  const draft = JSON.stringify({ ...spec, layers: items.map(({ layer }) => layer) });
  const passedOn = useRef(given);

  // A network from outside replaces the draft, and sets the output that edits must keep.
  const origin = useRef(spec);
  useEffect(() => {
    if (given === passedOn.current) return;
    passedOn.current = given;
    origin.current = spec;
    setItems(spec.layers.map(itemOf));
  }, [given]);
  const original = useMemo(() => check(origin.current), [origin.current]);

  useEffect(() => {
    let isCurrent = true;
    if (draft !== given) latest.current.onValidity?.(false);
    const judge = async (): Promise<void> => {
      const next = JSON.parse(draft) as ModelSpec;
      const [{ shapes, error }, found] = await Promise.all([original, check(next)]);
      if (!isCurrent) return;
      const [wanted, is] = [shapes, found.shapes].map((each) => formatShape(each.at(-1)?.output ?? []));
      const fits = error !== undefined || found.error !== undefined || wanted === is;
      setVerdict({ ...found, wanted: fits ? undefined : wanted });
      const isValid = fits && found.error === undefined;
      if (isValid && draft !== passedOn.current) {
        passedOn.current = draft;
        latest.current.onChange(next);
      }
      latest.current.onValidity?.(isValid);
    };
    const timer = setTimeout(() => void judge(), TYPING_MILLISECONDS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [draft, original]);
  useEffect(() => () => latest.current.onValidity?.(true), []);

  const { shapes, error, culprit, wanted } = verdict;
  const total = shapes.reduce((sum, { parameters }) => sum + parameters, 0);
  return (
    <div class="stack wb-editor">
      <p class="note">
        <strong>{t.input}</strong> {formatShape(spec.input)}
      </p>
      <ol>
        {items.map(({ key, layer }, i) => (
          <LayerRow
            key={key}
            layer={layer}
            position={i}
            isLast={i === items.length - 1}
            shape={shapes[i]}
            error={i === culprit ? error : undefined}
            onChange={(changed) => setItems(items.with(i, { key, layer: changed }))}
            onMove={(by) => setItems(items.with(i, items[i + by]).with(i + by, items[i]))}
            onRemove={() => setItems(items.toSpliced(i, 1))}
          />
        ))}
      </ol>
      {culprit === undefined && <ErrorNotice error={error} />}
      {wanted && <Notice kind="error">{t.output(wanted, formatShape(shapes.at(-1)?.output ?? []))}</Notice>}
      <div class="row">
        <select aria-label={t.type} value={type} onChange={(event) => setType(event.currentTarget.value as LayerType)}>
          {Object.entries(families).map(([family, label]) => (
            <optgroup label={label}>
              {Object.entries(CATALOG).map(([name, entry]) => entry.family === family && <option>{name}</option>)}
            </optgroup>
          ))}
        </select>
        {/* Before the last layer, whose size the data decides. */}
        <Button onClick={() => setItems(items.toSpliced(-1, 0, itemOf(newLayer(type))))}>{t.add}</Button>
        {error === undefined && total > 0 && <span class="note">{t.total(formatNumber(total, 0))}</span>}
      </div>
    </div>
  );
}
