// Messages to the user.

import { type ErrorCode, HomegradError } from 'homegrad';
import type { ComponentChildren, JSX } from 'preact';

import { messages } from '../base/i18n.js';

const headlines = messages<Record<ErrorCode, string>>({
  en: {
    invalidSpec: 'These layers do not fit together.',
    invalidOption: 'A setting needs changing.',
    invalidData: 'This data cannot be used as it is.',
    invalidWeights: 'The model’s weights cannot be used.',
    invalidJson: 'This is not valid JSON.',
    invalidFile: 'This file cannot be read.',
    unsupportedVersion: 'This needs a newer version of homegrad.',
    tooLarge: 'This is too large.',
    backendUnavailable: 'Something that this needs is not available.',
    deviceLost: 'The graphics device stopped.',
    storageFull: 'The browser’s storage is full.',
    storageUnavailable: 'This could not be loaded or saved.',
    budgetSpent: 'The privacy budget is spent.',
    unreachable: 'The coordinator cannot be reached.',
    refused: 'This device and the coordinator cannot go on together.',
    invalidMessage: 'A message could not be understood.',
    noQuorum: 'There are too few participants.',
    busy: 'This is in use.',
    aborted: 'Stopped.',
    disposed: 'The model has been closed.',
    internal: 'Something went wrong.',
  },
  zh: {
    invalidSpec: '这些层无法衔接。',
    invalidOption: '有一项设置需要修改。',
    invalidData: '这些数据无法直接使用。',
    invalidWeights: '模型的权重无法使用。',
    invalidJson: '这不是有效的 JSON。',
    invalidFile: '无法读取此文件。',
    unsupportedVersion: '需要更新版本的 homegrad。',
    tooLarge: '内容过大。',
    backendUnavailable: '所需的资源不可用。',
    deviceLost: '图形设备已停止工作。',
    storageFull: '浏览器的存储空间已满。',
    storageUnavailable: '无法加载或保存。',
    budgetSpent: '隐私预算已用完。',
    unreachable: '无法连接到协调服务器。',
    refused: '此设备与协调服务器无法继续协作。',
    invalidMessage: '收到了无法理解的消息。',
    noQuorum: '参与者太少。',
    busy: '正在使用中。',
    aborted: '已停止。',
    disposed: '模型已关闭。',
    internal: '出错了。',
  },
});

interface NoticeProps {
  kind?: 'info' | 'warning' | 'error';
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({ kind = 'info', actions, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      <div>{children}</div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

/** Shows nothing while there is no error. The library's own message, in English, is the detail. */
export function ErrorNotice({
  error,
  actions,
  children,
}: { error: unknown } & Omit<NoticeProps, 'kind'>): JSX.Element | null {
  if (!error) return null;
  const detail = error instanceof Error ? error.message : typeof error === 'string' ? error : '';
  return (
    <Notice kind="error" actions={actions}>
      <strong>{headlines[error instanceof HomegradError ? error.code : 'internal']}</strong>
      <p>{detail}</p>
      {children && <p>{children}</p>}
    </Notice>
  );
}
