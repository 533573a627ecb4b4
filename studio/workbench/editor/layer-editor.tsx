// Edits a network's layers, and shows their shapes and errors as they change.

import type { GraphSpec } from 'homegrad';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatNumber, messages } from '../../base/i18n.js';
import { ErrorNotice, Notice, useEntryProblem } from '../../ui/index.js';
import { check, formatInputs, formatOutputs, type Verdict } from './check.js';
import { LayerList } from './layer-list.js';

const TYPING_MILLISECONDS = 150;

const t = messages({
  en: {
    input: 'Input',
    misfit: 'The layers do not fit together.',
    total: (n: string) => `${n} parameters in all`,
    output: (wanted: string, is: string) => `The last layer must give ${wanted} for this data, but gives ${is}.`,
  },
  zh: {
    input: '输入',
    misfit: '这些层无法衔接。',
    total: (n: string) => `共 ${n} 个参数`,
    output: (wanted: string, is: string) => `对于这份数据，最后一层的输出必须是 ${wanted}，现在是 ${is}。`,
  },
});

interface Props<Spec> {
  spec: Spec;
  /** Gets only networks that can be built, and whose output has the shape that `spec` gave at first. */
  onChange: (spec: Spec) => void;
  /** Whether what the editor shows is such a network, and has been passed on. */
  onValidity?: (isValid: boolean) => void;
}

export function LayerEditor<Spec extends GraphSpec>(props: Props<Spec>): JSX.Element {
  const { spec } = props;
  const latest = useRef(props);
  latest.current = props;
  const [layers, setLayers] = useState(() => structuredClone(spec.layers));
  const [verdict, setVerdict] = useState<Verdict & { wanted?: string }>({ layers: [] });
  const given = JSON.stringify(spec);
  const draft = JSON.stringify({ ...spec, layers });
  const passedOn = useRef(given);

  // A network from outside replaces the draft, and sets the output that edits must keep.
  const origin = useRef(spec);
  useEffect(() => {
    if (given === passedOn.current) return;
    passedOn.current = given;
    origin.current = spec;
    setLayers(structuredClone(spec.layers));
  }, [given]);
  const original = useMemo(() => check(origin.current), [origin.current]);

  useEffect(() => {
    let isCurrent = true;
    if (draft !== given) latest.current.onValidity?.(false);
    const judge = async (): Promise<void> => {
      const next = JSON.parse(draft) as Spec;
      const [first, found] = await Promise.all([original, check(next)]);
      if (!isCurrent) return;
      const [wanted, is] = [first, found].map(formatOutputs);
      const fits = first.error !== undefined || found.error !== undefined || wanted === is;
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

  const { error, culprit, wanted } = verdict;
  const isUnusable = draft !== given && (error !== undefined || wanted !== undefined);
  useEntryProblem(isUnusable ? t.misfit : undefined);
  const total = verdict.layers.reduce((sum, { parameters }) => sum + parameters, 0);
  return (
    <div class="stack wb-editor" data-unusable={isUnusable}>
      <p class="note">
        <strong>{t.input}</strong> {formatInputs(spec)}
        {error === undefined && total > 0 && ` · ${t.total(formatNumber(total, 0))}`}
      </p>
      <LayerList layers={layers} start={0} verdict={verdict} onChange={setLayers} />
      {culprit === undefined && <ErrorNotice error={error} />}
      {wanted && <Notice kind="error">{t.output(wanted, formatOutputs(verdict))}</Notice>}
    </div>
  );
}
