// Names the joints, and chooses the one to mark.

import type { JSX } from 'preact';

import { freeName, NameInput, RemoveButton } from '../../camera/parts.js';
import { Button } from '../../ui/index.js';
import type { Frame, Reel } from './reel.js';
import { colourOf } from './skeleton.js';
import { t } from './texts.js';

interface Props {
  reel: Reel;
  frame: Frame | undefined;
  joint: number | undefined;
  onChoose: (joint: number | undefined) => void;
}

export function JointList({ reel, frame, joint, onChoose }: Props): JSX.Element {
  const { joints, frames } = reel.state;
  const set = (next: string[]): void => {
    reel.setJoints(next);
    onChoose(undefined);
  };
  const remove = (i: number): void => {
    if (frames.some(({ points }) => points[i]) && !confirm(t.confirmRemove(joints[i]))) return;
    set(joints.toSpliced(i, 1));
  };
  return (
    <div class="pose-joints" role="group" aria-label={t.joints}>
      <h3>{t.joints}</h3>
      {joints.map((name, i) => (
        <div class="pose-joint" key={i}>
          <button
            type="button"
            aria-label={t.select(name, Boolean(frame?.points[i]))}
            aria-pressed={i === joint}
            style={{ background: colourOf(i) }}
            onClick={() => onChoose(i)}
          >
            {frame?.points[i] && '✓'}
          </button>
          <NameInput label={t.jointName(i + 1)} value={name} others={joints} onChange={(to) => reel.rename(name, to)} />
          <RemoveButton label={t.remove(name)} onClick={() => remove(i)} />
        </div>
      ))}
      <Button small onClick={() => set([...joints, freeName(joints, t.newJoint)])}>
        {t.addJoint}
      </Button>
      <p class="note">{t.jointsHint}</p>
    </div>
  );
}
