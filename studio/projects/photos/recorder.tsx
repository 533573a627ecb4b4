// Records frames into a class for as long as a button is held.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';

import { newId } from '../../camera/copies.js';
import { sleep } from '../../camera/live.js';
import { useCamera } from '../../camera/stream.js';
import { CameraView } from '../../camera/view.js';
import { Button, Card, ErrorNotice, Select, useTask } from '../../ui/index.js';
import type { PhotoStore } from './photo-store.js';
import { t } from './texts.js';

const FRAME_MILLISECONDS = 125;

const isPress = ({ key }: KeyboardEvent): boolean => key === ' ' || key === 'Enter';

/** Dims what lies outside the middle square, which is all that the model sees. */
export function Crop({ video }: { video: HTMLVideoElement | undefined }): JSX.Element | null {
  if (!video) return null;
  const { videoWidth: width, videoHeight: height } = video;
  const side = Math.min(width, height);
  const outline = `M0 0H${width}V${height}H0ZM${(width - side) / 2} ${(height - side) / 2}h${side}v${side}h${-side}Z`;
  return (
    <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <path d={outline} fill="#0008" fill-rule="evenodd" />
    </svg>
  );
}

export function Recorder({ photoStore }: { photoStore: PhotoStore }): JSX.Element {
  const [camera, task] = [useCamera(), useTask()];
  const [chosen, count] = [useSignal({ label: '', position: 0 }), useSignal(0)];
  const held = useRef<object | undefined>(undefined);
  const { classes } = photoStore.state;
  const video = camera.video.value;
  // By its name when other classes come or go, and by its place when it is renamed.
  const named = classes.indexOf(chosen.value.label);
  const position = named >= 0 ? named : Math.min(chosen.value.position, classes.length - 1);
  const choose = (place: number): void => void (chosen.value = { label: classes[place], position: place });
  useLayoutEffect(() => void (position >= 0 && choose(position)), [classes]);

  const release = (): void => (held.current = undefined);
  useEffect(() => {
    if (video && classes.length === 0) photoStore.project.update({ classes: [t.newClass(1), t.newClass(2)] });
    return release;
  }, [video]);

  const press = (): void => {
    if (!video || held.current) return;
    const hold = (held.current = {});
    const group = newId();
    count.value = 0;
    void task.run(async () => {
      do {
        const beat = sleep(FRAME_MILLISECONDS);
        await photoStore.record(video, position, group);
        count.value++;
        await beat;
      } while (held.current === hold);
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPress(event)) return;
    event.preventDefault();
    press();
  };
  const onKeyUp = (event: KeyboardEvent): void => {
    if (!isPress(event)) return;
    event.preventDefault();
    release();
  };
  // A screen reader or a voice clicks without pressing, and takes one frame.
  const onClick = ({ detail }: MouseEvent): void => {
    if (detail === 0 && !task.busy.value) press();
    release();
  };

  const badge = task.busy.value && `● ${classes[position]} · ${count.value}`;
  return (
    <Card title={t.camera}>
      <CameraView camera={camera} overlay={<Crop video={video} />} badge={badge}>
        <Select
          label={t.recordInto}
          value={position}
          options={classes.map((label, value) => ({ value, label }))}
          onChange={choose}
        />
        <Button
          kind="primary"
          class="photos-hold"
          disabled={!video || position < 0}
          onPointerDown={({ button }) => button === 0 && press()}
          onPointerUp={release}
          onPointerLeave={release}
          onPointerCancel={release}
          onBlur={release}
          onContextMenu={(event) => event.preventDefault()}
          {...{ onKeyDown, onKeyUp, onClick }}
        >
          {t.hold}
        </Button>
      </CameraView>
      {video && <p class="note">{t.holdHint}</p>}
      <ErrorNotice error={task.error.value} />
    </Card>
  );
}
