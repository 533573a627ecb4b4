// Shows the camera, with the buttons that start, change and stop it.

import './camera.css';

import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { messages } from '../base/i18n.js';
import { Button, Notice, Select } from '../ui/index.js';
import type { Camera } from './stream.js';

const t = messages({
  en: {
    camera: 'Camera',
    start: 'Start the camera',
    waiting: 'Waiting for the camera…',
    stop: 'Stop the camera',
    promise: 'The picture stays on this device.',
    refused: 'The camera is blocked. Allow it in this site’s settings, beside the address, and try again.',
    missing: 'No camera was found. Connect one and try again, or use files.',
    taken: 'The camera could not be started. Close any other app that is using it, and try again.',
    insecure: 'The browser offers the camera only to pages on https or localhost.',
    ended: 'The camera was disconnected.',
  },
  zh: {
    camera: '摄像头',
    start: '开启摄像头',
    waiting: '正在等待摄像头…',
    stop: '关闭摄像头',
    promise: '画面只留在本设备上。',
    refused: '摄像头已被禁用。请在地址栏旁的网站设置中允许使用，然后重试。',
    missing: '未找到摄像头。请连接后重试，或改用文件。',
    taken: '无法启动摄像头。请关闭其他正在使用它的应用，然后重试。',
    insecure: '浏览器只允许 https 或 localhost 页面使用摄像头。',
    ended: '摄像头已断开。',
  },
});

interface Props {
  camera: Camera;
  /** Drawn over the picture, and mirrored with it. */
  overlay?: ComponentChildren;
  /** A few characters to read from afar, such as a countdown. */
  badge?: ComponentChildren;
  /** More buttons, shown while the camera runs. */
  children?: ComponentChildren;
}

export function CameraView({ camera, overlay, badge, children }: Props): JSX.Element {
  const stream = camera.stream.value;
  const video = useRef<HTMLVideoElement>(null);
  useEffect(() => void (video.current && (video.current.srcObject = stream ?? null)), [stream]);
  // The button that had the keyboard's focus has gone with the view that it was in.
  const [view, playing] = [useRef<HTMLDivElement>(null), camera.video.value];
  useEffect(() => {
    if (!playing || document.activeElement !== document.body) return;
    view.current?.querySelector<HTMLElement>('button:enabled')?.focus({ preventScroll: true });
  }, [playing]);

  if (!stream) {
    return (
      <div class="camera-off">
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
          <path d="M4 7h3l2-3h6l2 3h3a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1Z" />
          <circle cx="12" cy="12.5" r="3.5" />
        </svg>
        <p class="note">{t.promise}</p>
        <Button onClick={() => void camera.start()}>{camera.starting.value ? t.waiting : t.start}</Button>
        {camera.trouble.value && <Notice kind="error">{t[camera.trouble.value]}</Notice>}
      </div>
    );
  }
  const { deviceId = '', facingMode } = stream.getVideoTracks()[0].getSettings();
  const options = camera.devices.value.map((device, i) => ({
    value: device.deviceId,
    label: device.label || `${t.camera} ${i + 1}`,
  }));
  const onPlaying = (): void => void (camera.video.value = video.current ?? undefined);
  return (
    <div class="stack" ref={view}>
      <div class="camera-stage">
        <div class={`camera-picture ${facingMode === 'environment' ? '' : 'mirrored'}`}>
          <video ref={video} aria-label={t.camera} autoplay muted playsInline onPlaying={onPlaying} />
          {overlay}
        </div>
        <div class="camera-badge" role="status">
          {badge}
        </div>
      </div>
      <div class="row">
        {children}
        <Button onClick={camera.stop}>{t.stop}</Button>
        {options.length > 1 && (
          <Select label={t.camera} value={deviceId} options={options} onChange={(id) => void camera.start(id)} />
        )}
      </div>
    </div>
  );
}
