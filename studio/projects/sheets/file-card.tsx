// Takes the project's data file, and says how it was read.

import type { JSX } from 'preact';
import { formatNumber, messages } from '../../base/i18n.js';
import { Button, Card, DropZone, ProgressBar } from '../../ui/index.js';
import { numberedSheets, ReadingDetails, Refusal } from './reading.js';
import type { Reading, SheetState } from './state.js';
import type { Source } from './use-source.js';

const t = messages({
  en: {
    title: 'Your data',
    drop: 'Drop a table: CSV, Excel, JSON, Parquet or ARFF, zipped or not',
    replace: 'Drop another file to replace it',
    sample: 'Or try a sample:',
    reading: 'Reading the file',
    size: (rows: number, columns: number) => `${formatNumber(rows)} rows, ${formatNumber(columns)} columns`,
  },
  zh: {
    title: '你的数据',
    drop: '拖入表格：CSV、Excel、JSON、Parquet 或 ARFF，也可以是压缩包',
    replace: '拖入另一个文件以替换',
    sample: '或试用示例：',
    reading: '正在读取文件',
    size: (rows: number, columns: number) => `${formatNumber(rows)} 行，${formatNumber(columns)} 列`,
  },
});

export interface Sample<Setup> {
  label: () => string;
  file: () => Promise<File>;
  setup: Setup;
}

interface Props<Setup> {
  source: Source<Setup>;
  file: SheetState<Setup>['file'];
  disabled: boolean;
  read: Reading;
  samples: Sample<Setup>[];
}

export function FileCard<Setup>({ source, file, disabled, read, samples }: Props<Setup>): JSX.Element {
  const { table, request, error, offer } = source;
  const name = file?.name;
  const refused = error !== undefined && request;
  const size = table && <span class="muted">{t.size(table.rows, table.columns.length)}</span>;
  return (
    <Card title={name ?? t.title} actions={size}>
      <div class={name ? 'sheet-slim' : undefined}>
        <DropZone
          label={name ? t.replace : t.drop}
          disabled={disabled}
          onFiles={([dropped]) => offer({ file: dropped, read: {} })}
        />
      </div>
      {source.busy && <ProgressBar {...source.progress} label={t.reading} />}
      {refused && (
        <Refusal
          error={error}
          file={request.file}
          read={request.read}
          onChange={(next) => offer({ ...request, read: next })}
        />
      )}
      {refused ? (
        <ReadingDetails
          read={request.read}
          sheets={request.storedAs ? table?.source.sheets : numberedSheets(request.file)}
          onChange={(next) => offer({ ...request, read: next })}
        />
      ) : (
        name && <ReadingDetails read={read} sheets={table?.source.sheets} onChange={source.reread} />
      )}
      {(!file || (file.isSample && samples.length > 1)) && (
        <div class="row">
          <span class="muted">{t.sample}</span>
          {samples.map((sample, index) => (
            <Button key={index} onClick={() => offer({ ...sample, read: {} })}>
              {sample.label()}
            </Button>
          ))}
        </div>
      )}
    </Card>
  );
}
