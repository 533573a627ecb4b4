// The choice of a back end.

import type { Backend } from 'homegrad';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { Field, Select } from '../../ui/index.js';

export const BACKENDS = { wasm: 'WebAssembly', webgpu: 'WebGPU', webgl2: 'WebGL 2', webgl1: 'WebGL 1' } as const;

const t = messages({ en: { backend: 'Back end', auto: 'Automatic' }, zh: { backend: '后端', auto: '自动' } });

interface Props {
  label?: string;
  value: Backend | 'auto';
  onChange: (backend: Backend | 'auto') => void;
}

export function BackendField({ label = t.backend, value, onChange }: Props): JSX.Element {
  const named = (Object.keys(BACKENDS) as Backend[]).map((backend) => ({ value: backend, label: BACKENDS[backend] }));
  return (
    <Field label={label}>
      <Select {...{ value, onChange }} options={[{ value: 'auto' as const, label: t.auto }, ...named]} />
    </Field>
  );
}
