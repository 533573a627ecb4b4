// Marks the joints on one frame after another, by pointer or by keyboard.

import { useSignal } from '@preact/signals';
import type { Point } from 'homegrad/data';
import type { JSX } from 'preact';

import { Gallery, StoredPicture } from '../../camera/parts.js';
import { Button, Card, once } from '../../ui/index.js';
import { JointList } from './joint-list.js';
import { isAnswered, type FrameStore } from './frame-store.js';
import { colourOf, Skeleton } from './skeleton.js';
import { t } from './texts.js';

const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** How near to a mark a press must be to take hold of it, as a share of the width. */
const GRIP = 0.02;

const clamp = (share: number): number => Math.min(0.999, Math.max(0.001, share));

export function Marker({ frameStore, isReading }: { frameStore: FrameStore; isReading: boolean }): JSX.Element {
  const { joints, bones, frames } = frameStore.state;
  const [shown, chosen] = [useSignal(0), useSignal<number | undefined>(undefined)];
  /** In shares of the frame. */
  const cross = useSignal<Point>({ x: 0.5, y: 0.5 });
  const dragged = useSignal<number | undefined>(undefined);
  const position = Math.min(shown.value, frames.length - 1);
  const frame = frames.at(position);

  const open = joints.findIndex((_, i) => !isAnswered(frame?.points[i]));
  const wanted = chosen.value ?? open;
  /** Undefined once the frame is done. */
  const joint = wanted >= 0 && wanted < joints.length ? wanted : undefined;
  const list = <JointList {...{ frameStore, frame, joint, isReading }} onChoose={(i) => (chosen.value = i)} />;
  if (!frame) {
    return (
      <Card title={t.mark}>
        <div class="pose-work">
          <p class="camera-off muted">{t.noFrames}</p>
          {list}
        </div>
      </Card>
    );
  }

  const { width, height } = frame;
  const inPixels = ({ x, y }: Point): Point => ({ x: x * width, y: y * height });
  const show = (next: number): void => {
    shown.value = Math.min(frames.length - 1, Math.max(0, next));
    chosen.value = undefined;
  };
  /** Goes on to the next joint that is neither marked nor hidden. */
  const mark = (which: number | undefined, point: Point | false): void => {
    if (which === undefined) return;
    frameStore.mark(frame.id, which, point);
    if (which === joint) chosen.value = joints.findIndex((_, i) => i > which && !isAnswered(frame.points[i]));
  };

  const follow = (event: PointerEvent): void => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    cross.value = { x: clamp((event.clientX - box.x) / box.width), y: clamp((event.clientY - box.y) / box.height) };
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    follow(event);
    const at = inPixels(cross.value);
    const near = frame.points.findIndex((point) => point && Math.hypot(point.x - at.x, point.y - at.y) < GRIP * width);
    dragged.value = joint ?? (near < 0 ? undefined : near);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => void (dragged.value !== undefined && follow(event));
  const onPointerCancel = (): void => void (dragged.value = undefined);
  const onPointerUp = (): void => {
    mark(dragged.value, inPixels(cross.value));
    onPointerCancel();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, shiftKey } = event;
    const [arrow, step, { x, y }] = [ARROWS[key], shiftKey ? 0.05 : 0.01, cross.value];
    if (arrow) cross.value = { x: clamp(x + step * arrow[0]), y: clamp(y + step * arrow[1]) };
    else if (key === 'Enter' || key === ' ') mark(joint, inPixels(cross.value));
    else if (key === 'Delete' || key === 'Backspace') mark(joint, false);
    else if (key === 'PageUp' || key === 'PageDown') show(position + (key === 'PageUp' ? -1 : 1));
    else return;
    event.preventDefault();
  };

  const at = inPixels(cross.value);
  const points = joints.map((name, i) => {
    const point = i === dragged.value ? at : frame.points[i];
    return point ? { ...point, name } : null;
  });
  const actions = (
    <>
      <span class="muted">{t.position(position + 1, frames.length)}</span>
      <Button small disabled={position === 0} onClick={() => show(position - 1)}>
        {t.previous}
      </Button>
      <Button small disabled={position === frames.length - 1} onClick={() => show(position + 1)}>
        {t.next}
      </Button>
    </>
  );
  return (
    <Card title={t.mark} actions={actions}>
      <div class="pose-work">
        <div class="stack">
          <div class="card-head">
            <strong role="status">
              {joint !== undefined && <span class="pose-dot" style={{ background: colourOf(joint) }} />}
              {joint === undefined ? t.finished : t.click(joints[joint])}
            </strong>
            <div class="row">
              <Button small disabled={joint === undefined} onClick={() => mark(joint, false)}>
                {t.hidden}
              </Button>
              <Button small kind="danger" onClick={once(() => frameStore.remove(frame))}>
                {t.remove(t.frameName(position + 1))}
              </Button>
            </div>
          </div>
          <div
            class="camera-picture pose-area"
            style={{ '--shape': String(width / height) }}
            role="application"
            tabIndex={0}
            aria-label={t.area}
            aria-describedby="pose-keys"
            {...{ onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onKeyDown }}
          >
            <StoredPicture store={frameStore.project} of={frame} />
            <Skeleton {...{ width, height, points, bones }}>
              <path class="pose-cross" d={`M${at.x} 0V${height}M0 ${at.y}H${width}`} />
            </Skeleton>
          </div>
          <p class="note" id="pose-keys">
            {t.keys}
          </p>
        </div>
        {list}
      </div>
      <Gallery items={frames} page={30} class="pose-frames">
        {(each, i) => (
          <li key={each.id}>
            <button type="button" aria-current={i === position} onClick={() => show(i)}>
              <StoredPicture store={frameStore.project} of={each} />
              {each.points.filter(isAnswered).length}/{joints.length}
            </button>
          </li>
        )}
      </Gallery>
    </Card>
  );
}
