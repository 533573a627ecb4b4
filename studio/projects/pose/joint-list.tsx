// Names the joints, and chooses the one to mark.

import type { JSX } from 'preact';

import { freeName, NameInput } from '../../camera/names.js';
import { RemoveButton } from '../../camera/parts.js';
import { Button } from '../../ui/index.js';
import type { Frame, Mark, FrameStore } from './frame-store.js';
import { colourOf } from './skeleton.js';
import { t } from './texts.js';

interface Props {
  frameStore: FrameStore;
  frame: Frame | undefined;
  joint: number | undefined;
  /** The points of files that are being read go by the joints' names and order. */
  isReading: boolean;
  onChoose: (joint: number | undefined) => void;
}

const SIGNS = { marked: '✓', hidden: '–', open: '' };

const stateOf = (mark: Mark): keyof typeof SIGNS => (mark ? 'marked' : mark === false ? 'hidden' : 'open');

export function JointList({ frameStore, frame, joint, isReading, onChoose }: Props): JSX.Element {
  const { joints } = frameStore.state;
  const add = (): void => {
    frameStore.addJoint(freeName(joints, t.newJoint));
    onChoose(undefined);
  };
  const remove = (name: string): void => {
    frameStore.removeJoint(name);
    onChoose(undefined);
  };
  return (
    <div class="pose-joints" role="group" aria-label={t.joints}>
      <h3>{t.joints}</h3>
      {joints.map((name, i) => (
        <div class="pose-joint" key={i}>
          <button
            type="button"
            aria-label={t.select(name, stateOf(frame?.points[i]))}
            aria-pressed={i === joint}
            style={{ background: colourOf(i) }}
            onClick={() => onChoose(i)}
          >
            {SIGNS[stateOf(frame?.points[i])]}
          </button>
          <NameInput
            label={t.jointName(i + 1)}
            value={name}
            others={joints}
            disabled={isReading}
            onChange={(to) => frameStore.renameJoint(name, to)}
          />
          <RemoveButton label={t.remove(name)} disabled={isReading} onClick={() => remove(name)} />
        </div>
      ))}
      <Button small onClick={add}>
        {t.addJoint}
      </Button>
      <p class="note">{t.jointsHint}</p>
    </div>
  );
}
