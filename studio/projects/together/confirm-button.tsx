// A button for what cannot be undone. It asks once more, in its own place.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

import { Button } from '../../ui/index.js';

interface Props {
  text: string;
  question: string;
  /** Whom it acts on, where there are several such buttons. */
  subject?: string;
  small?: boolean;
  disabled?: boolean;
  onConfirm: () => void;
}

export function ConfirmButton({ text, question, subject, onConfirm, ...rest }: Props): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const onClick = ({ detail }: MouseEvent): void => {
    if (detail > 1) return; // A double click is no second thought.
    setAsking(!isAsking);
    if (isAsking) onConfirm();
  };
  const shown = isAsking ? question : text;
  return (
    <Button
      {...{ ...rest, onClick }}
      kind={isAsking ? 'danger' : 'plain'}
      aria-label={subject && `${shown} ${subject}`}
      onBlur={() => setAsking(false)}
    >
      {shown}
    </Button>
  );
}
