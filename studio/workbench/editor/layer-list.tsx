// A list of layers that can be changed, moved and added to, with the lists of any blocks inside it.

import type { Layer } from 'homegrad';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Button } from '../../ui/index.js';
import { CATALOG, type Family } from './catalog.js';
import type { Verdict } from './check.js';
import { LayerRow } from './layer-row.js';
import { type LayerType, newLayer } from './options.js';
import { countOf, partsOf } from './tree.js';

const t = messages({
  en: { type: 'Type of layer', add: 'Add layer', layers: 'Main path', shortcut: 'Shortcut', branch: 'Branch' },
  zh: { type: '层的类型', add: '添加层', layers: '主路径', shortcut: '捷径', branch: '分支' },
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
  zh: {
    basic: '基础',
    convolution: '卷积',
    pooling: '池化',
    sequence: '序列',
    regularizer: '归一化与增强',
    block: '组合块',
  },
});

/** A row keeps its key, and so the keyboard's focus, when its layer is changed or moved. */
const keys = new WeakMap<Layer, object>();
function keyOf(layer: Layer, key = keys.get(layer) ?? {}): object {
  keys.set(layer, key);
  return key;
}

function AddLayer({ onAdd }: { onAdd: (layer: Layer) => void }): JSX.Element {
  const [type, setType] = useState<LayerType>('dense');
  return (
    <div class="wb-add">
      <select aria-label={t.type} value={type} onChange={(event) => setType(event.currentTarget.value as LayerType)}>
        {Object.entries(families).map(([family, label]) => (
          <optgroup label={label}>
            {Object.entries(CATALOG).map(([name, entry]) => entry.family === family && <option>{name}</option>)}
          </optgroup>
        ))}
      </select>
      <Button small onClick={() => onAdd(newLayer(type))}>
        {t.add}
      </Button>
    </div>
  );
}

interface Props {
  layers: Layer[];
  /** The depth-first position of the first. */
  start: number;
  verdict: Verdict;
  onChange: (layers: Layer[]) => void;
}

export function LayerList({ layers, start, verdict, onChange }: Props): JSX.Element {
  const rows = layers.map((layer, i) => {
    const place = start + countOf(layers.slice(0, i));
    const change = (changed: Layer): void => {
      keyOf(changed, keyOf(layer));
      onChange(layers.with(i, changed));
    };
    return (
      <LayerRow
        key={keyOf(layer)}
        layer={layer}
        position={i}
        isLast={i === layers.length - 1}
        shape={verdict.layers[place]}
        error={place === verdict.culprit ? verdict.error : undefined}
        onChange={change}
        onMove={(by) => onChange(layers.with(i, layers[i + by]).with(i + by, layer))}
        onRemove={() => onChange(layers.toSpliced(i, 1))}
      >
        {partsOf(layer).map((part, k, parts) => (
          <div class="wb-part" role="group" aria-label={t[part.name]}>
            <span class="note">{part.name === 'branch' ? `${t.branch} ${k + 1}` : t[part.name]}</span>
            <LayerList
              layers={part.layers}
              start={place + 1 + countOf(parts.slice(0, k).flatMap((before) => before.layers))}
              verdict={verdict}
              onChange={(inner) => change(part.replace(inner))}
            />
          </div>
        ))}
      </LayerRow>
    );
  });
  // A new layer goes before the last, whose size the data decides.
  return (
    <>
      {rows.length > 0 && <ol>{rows}</ol>}
      <AddLayer onAdd={(layer) => onChange(layers.toSpliced(-1, 0, layer))} />
    </>
  );
}
