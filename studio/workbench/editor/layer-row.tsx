// One layer in the editor: its main options as inputs, all of them as JSON, and its shape or its error.

import type { Layer, LayerSummary } from 'homegrad';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { formatNumber, messages } from '../../base/i18n.js';
import { Button, ErrorNotice, Field, NumberInput, Select, Toggle, useEntryProblem } from '../../ui/index.js';
import { ACTIVATIONS } from './catalog.js';
import { formatShape } from './check.js';
import { inputsOf } from './options.js';
import { isLayer } from './tree.js';

const t = messages({
  en: {
    up: 'Move up',
    down: 'Move down',
    remove: 'Remove',
    none: 'none',
    json: 'All options, as JSON',
    notJson: 'This must be a JSON object with a "type".',
    parameters: (n: string) => `${n} parameters`,
    from: (names: string) => `from ${names}`,
    shares: (name: string) => `with the weights of ${name}`,
  },
  zh: {
    up: '上移',
    down: '下移',
    remove: '删除',
    none: '无',
    json: '全部选项（JSON）',
    notJson: '必须是带有 "type" 的 JSON 对象。',
    parameters: (n: string) => `${n} 个参数`,
    from: (names: string) => `来自 ${names}`,
    shares: (name: string) => `与 ${name} 共享权重`,
  },
});

/** English shows an option under its name in the API. */
const options = messages<{ names: Record<string, string | undefined> }>({
  en: { names: {} },
  zh: {
    names: {
      ...{ units: '单元数', activation: '激活函数', filters: '滤波器数', kernel: '卷积核', stride: '步长' },
      ...{ padding: '填充', size: '大小', mode: '方式', sequence: '输出序列', reverse: '反向', heads: '头数' },
      ...{ causal: '因果', vocabulary: '词表大小', rate: '比例', max: '最大值', direction: '方向' },
      ...{ stddev: '标准差', join: '合并方式' },
    },
  },
});

function parseLayer(text: string): Layer | undefined {
  try {
    const value = JSON.parse(text) as unknown;
    return isLayer(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function LayerJson({ layer, onChange }: Pick<Props, 'layer' | 'onChange'>): JSX.Element {
  const shown = JSON.stringify(layer, null, 2);
  const [text, setText] = useState(shown);
  // Not after the paint, when it would undo what has been typed since.
  useLayoutEffect(
    () => setText((typed) => (JSON.stringify(parseLayer(typed), null, 2) === shown ? typed : shown)),
    [shown],
  );
  const isValid = parseLayer(text) !== undefined;
  useEntryProblem(isValid ? undefined : t.notJson);
  const onInput = ({ currentTarget: { value } }: { currentTarget: HTMLTextAreaElement }): void => {
    setText(value);
    const parsed = parseLayer(value);
    if (parsed) onChange(parsed);
  };
  const rows = Math.min(16, text.split('\n').length);
  return (
    <Field label={t.json} hint={isValid ? undefined : <span role="alert">{t.notJson}</span>}>
      <textarea value={text} rows={rows} spellcheck={false} aria-invalid={!isValid} onInput={onInput} />
    </Field>
  );
}

interface Props {
  layer: Layer;
  position: number;
  isLast: boolean;
  shape?: LayerSummary;
  error?: unknown;
  onChange: (layer: Layer) => void;
  onMove: (by: number) => void;
  onRemove: () => void;
  /** The lists inside a block. */
  children: ComponentChildren;
}

export function LayerRow(props: Props): JSX.Element {
  const { layer, position, isLast, shape, error, onChange, onMove, onRemove, children } = props;
  const [showsJson, setShowsJson] = useState(false);
  const set = (name: string) => (value: unknown) => onChange({ ...layer, [name]: value });
  const nameOf = (option: string): string => options.names[option] ?? option;
  const activations = [{ value: undefined, label: t.none }, ...ACTIVATIONS.map((value) => ({ value, label: value }))];
  const takesActivation = layer.activation !== undefined || /^(dense|conv)|Norm$/.test(layer.type);
  return (
    <li>
      <div class="wb-layer">
        <div class="wb-layer-name">
          <strong>{layer.type}</strong>
          {typeof layer.name === 'string' && <code>{layer.name}</code>}
          {shape?.from && <span class="note">{t.from(shape.from.join(', '))}</span>}
          {shape?.shares && <span class="note">{t.shares(shape.shares)}</span>}
          <span class="note">{shape ? `→ ${formatShape(shape.output)}` : '→ ?'}</span>
          {shape && shape.parameters > 0 && <span class="note">{t.parameters(formatNumber(shape.parameters, 0))}</span>}
        </div>
        <div class="row">
          {inputsOf(layer).map(({ name, value, choices }) =>
            typeof value === 'boolean' ? (
              <Toggle key={name} label={nameOf(name)} checked={value} onChange={set(name)} />
            ) : (
              <Field key={name} label={nameOf(name)}>
                {typeof value === 'number' ? (
                  <NumberInput value={value} onChange={set(name)} />
                ) : (
                  <Select
                    value={value}
                    options={choices.map((choice) => ({ value: choice, label: choice }))}
                    onChange={set(name)}
                  />
                )}
              </Field>
            ),
          )}
          {takesActivation && (
            <Field label={nameOf('activation')}>
              <Select value={layer.activation} options={activations} onChange={set('activation')} />
            </Field>
          )}
        </div>
        <div class="wb-layer-tools">
          <Button small aria-pressed={showsJson} title={t.json} onClick={() => setShowsJson(!showsJson)}>
            JSON
          </Button>
          <Button small aria-label={t.up} title={t.up} disabled={position === 0} onClick={() => onMove(-1)}>
            ↑
          </Button>
          <Button small aria-label={t.down} title={t.down} disabled={isLast} onClick={() => onMove(1)}>
            ↓
          </Button>
          <Button small aria-label={t.remove} title={t.remove} onClick={onRemove}>
            ×
          </Button>
        </div>
        {showsJson && <LayerJson layer={layer} onChange={onChange} />}
        <ErrorNotice error={error} />
      </div>
      {children}
    </li>
  );
}
