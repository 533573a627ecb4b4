// Opens the camera when the user asks, and closes it when its screen goes.

import { batch, signal } from '@preact/signals';
import { useEffect, useMemo } from 'preact/hooks';

export type Trouble = 'refused' | 'missing' | 'taken' | 'insecure' | 'ended';

/** By the names of getUserMedia's errors. Any other is a camera that could not be started. */
const TROUBLES: Partial<Record<string, Trouble>> = {
  NotAllowedError: 'refused',
  SecurityError: 'refused',
  NotFoundError: 'missing',
  NotSupportedError: 'missing',
  OverconstrainedError: 'missing',
};

export class Camera {
  readonly stream = signal<MediaStream | undefined>(undefined);
  /** The element that shows the stream, once it has a frame. */
  readonly video = signal<HTMLVideoElement | undefined>(undefined);
  readonly starting = signal(false);
  readonly trouble = signal<Trouble | undefined>(undefined);
  readonly devices = signal<MediaDeviceInfo[]>([]);
  /** Tells a start that was overtaken while the browser asked for permission. */
  private turn = 0;

  async start(deviceId?: string): Promise<void> {
    this.stop();
    const { turn } = this;
    const { mediaDevices } = navigator as Partial<Navigator>;
    this.trouble.value = mediaDevices ? undefined : 'insecure';
    if (!mediaDevices) return;
    this.starting.value = true;
    try {
      const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: 'user' };
      const stream = await mediaDevices.getUserMedia({ video: { width: 640, height: 480, ...which } });
      if (turn !== this.turn) return stream.getTracks().forEach((track) => track.stop());
      stream.getVideoTracks()[0].onended = () => this.fail('ended');
      this.stream.value = stream;
      this.starting.value = false;
      this.devices.value = (await mediaDevices.enumerateDevices()).filter(({ kind }) => kind === 'videoinput');
    } catch (error) {
      if (turn === this.turn) this.fail(TROUBLES[(error as Error).name] ?? 'taken');
    }
  }

  stop = (): void => {
    this.turn++;
    for (const track of this.stream.peek()?.getTracks() ?? []) track.stop();
    batch(() => {
      this.stream.value = this.video.value = undefined;
      this.starting.value = false;
    });
  };

  private fail(trouble: Trouble): void {
    this.stop();
    this.trouble.value = trouble;
  }
}

export function useCamera(): Camera {
  const camera = useMemo(() => new Camera(), []);
  useEffect(() => camera.stop, [camera]);
  return camera;
}
