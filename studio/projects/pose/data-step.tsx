// Gathers frames from files and the camera, and has their joints marked.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';

import { ACCEPTED } from '../../camera/files.js';
import { sleep } from '../../camera/live.js';
import { type Intake, SkippedFiles, TaskStatus } from '../../camera/parts.js';
import { useCamera } from '../../camera/stream.js';
import { CameraView } from '../../camera/view.js';
import { Button, Card, DropZone, ErrorNotice, useTask } from '../../ui/index.js';
import { Marker } from './marker.js';
import type { FrameStore } from './frame-store.js';
import { t } from './texts.js';

const [TIMED_FRAMES, COUNTDOWN_SECONDS] = [10, 3];

function Capture({ frameStore }: { frameStore: FrameStore }): JSX.Element {
  const [camera, single, timer, badge] = [useCamera(), useTask(), useTask(), useSignal('')];
  const video = camera.video.value;
  useEffect(() => timer.cancel, [video]);
  const capture = async (): Promise<void> => {
    if (video) await frameStore.capture(video);
  };
  // It leaves time to step back and take each pose.
  const timed = (): void =>
    void timer.run(async ({ signal }) => {
      for (let frame = 1; frame <= TIMED_FRAMES; frame++) {
        for (let left = COUNTDOWN_SECONDS; left > 0; left--) {
          badge.value = `${left} · ${frame}/${TIMED_FRAMES}`;
          await sleep(1000);
          signal.throwIfAborted();
        }
        await capture();
      }
    });
  const counting = timer.busy.value;
  return (
    <Card title={t.camera}>
      <CameraView camera={camera} badge={counting && badge.value}>
        <Button kind="primary" disabled={!video} onClick={() => void single.run(capture)}>
          {t.capture}
        </Button>
        <Button disabled={!video} onClick={counting ? timer.cancel : timed}>
          {counting ? t.stopTimer : t.timed(TIMED_FRAMES)}
        </Button>
      </CameraView>
      <ErrorNotice error={single.error.value ?? timer.error.value} />
    </Card>
  );
}

export function DataStep({
  frameStore,
  intake: { task, skipped },
}: {
  frameStore: FrameStore;
  intake: Intake;
}): JSX.Element {
  const onFiles = (files: File[]): void => {
    skipped.value = [];
    void task.run(async (work) => (skipped.value = await frameStore.addFiles(files, work)));
  };
  const accept = `${ACCEPTED},.json,.csv`;
  return (
    <>
      <div class="grid camera-sources">
        <Card title={t.files}>
          <DropZone
            multiple
            folders
            disabled={task.busy.value}
            label={t.drop}
            hint={t.dropHint}
            {...{ accept, onFiles }}
          />
          <TaskStatus task={task} label={t.reading} />
          <SkippedFiles skipped={skipped.value} />
        </Card>
        <Capture frameStore={frameStore} />
      </div>
      <Marker frameStore={frameStore} isReading={task.busy.value} />
    </>
  );
}
