// A participant's project: the invitation until it is agreed to, and then the rounds and the shared model.

import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';

import type { Project, ProjectModule } from '../../base/project.js';
import { ProgressBar } from '../../ui/index.js';
import { Consent } from './consent.js';
import { KeptModel } from './kept-model.js';
import { Membership } from './membership.js';
import { Rounds } from './rounds.js';
import { filesOf, initial, type State } from './state.js';
import './together.css';
import { Trouble } from './trouble.js';

function Screen({ project }: { project: Project<State> }): JSX.Element {
  const membership = useMemo(() => new Membership(project), [project]);
  useEffect(() => project.onClose(() => membership.close()), [membership]);
  const [invitation, trouble, file] = [membership.invitation.value, membership.trouble.value, membership.file.value];
  const { consent, outcome } = project.state.value;
  const isLive = consent && !outcome && membership.isRunning.value;
  return (
    <>
      {consent ? (
        <Rounds {...{ project, membership }} />
      ) : invitation ? (
        <Consent {...{ project, membership, invitation }} />
      ) : trouble ? (
        <Trouble error={trouble} />
      ) : (
        <ProgressBar />
      )}
      {file && !isLive && <KeptModel {...{ project, file }} />}
    </>
  );
}

export default { initial, filesOf, Screen } satisfies ProjectModule<State>;
