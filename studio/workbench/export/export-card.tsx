// The ways to take a trained model away: its own file, ONNX, and a script that uses it.

import { exportOnnx } from 'homegrad';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { Button, Card, Details, download, ErrorNotice, useTask } from '../../ui/index.js';
import type { Session } from '../session/session.js';
import { fileStem, snippetFor } from './snippet.js';

const t = messages({
  en: {
    title: 'Export',
    model: 'Model file',
    modelHint: 'For homegrad, in a page or in Node.',
    onnxHint: 'For ONNX Runtime, in Python and elsewhere.',
    code: 'Code',
    codeHint: 'A script that runs the model file.',
    show: 'Show the script',
    script: 'Script',
  },
  zh: {
    title: '导出',
    model: '模型文件',
    modelHint: '供 homegrad 在网页或 Node 中使用。',
    onnxHint: '供 ONNX Runtime 在 Python 等环境中使用。',
    code: '代码',
    codeHint: '运行模型文件的脚本。',
    show: '查看脚本',
    script: '脚本',
  },
});

interface Props {
  session: Pick<Session, 'model'>;
  /** What the files are named after. */
  name: string | { value: string };
}

export function ExportCard({ session, name }: Props): JSX.Element | null {
  const task = useTask();
  const model = session.model.value;
  if (!model) return null;
  const stem = fileStem(typeof name === 'string' ? name : name.value);
  const snippet = snippetFor(model, stem);
  const ways = [
    { label: t.model, hint: t.modelHint, extension: 'safetensors', make: () => model.save() },
    { label: 'ONNX', hint: t.onnxHint, extension: 'onnx', make: () => exportOnnx(model) },
    { label: t.code, hint: t.codeHint, extension: 'mjs', make: async () => snippet },
  ];
  return (
    <Card title={t.title} class="no-print">
      <div class="wb-exports">
        {ways.map(({ label, hint, extension, make }) => (
          <div>
            <Button onClick={() => void task.run(async () => download(`${stem}.${extension}`, await make()))}>
              {label}
            </Button>
            <p class="note">{hint}</p>
          </div>
        ))}
      </div>
      <ErrorNotice error={task.error.value} />
      <Details title={t.show}>
        <pre tabIndex={0} role="group" aria-label={t.script}>
          {snippet}
        </pre>
      </Details>
    </Card>
  );
}
