// A participant's project: the invitation until it is agreed to, and then the rounds and the shared model.

import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';

import type { Project, ProjectModule } from '../../app/project.js';
import { ProgressBar } from '../../ui/index.js';
import { Consent } from './consent.js';
import { Membership } from './membership.js';
import { Rounds } from './rounds.js';
import { initial, type State } from './state.js';
import './together.css';
import { Trouble } from './trouble.js';

function Screen({ project }: { project: Project<State> }): JSX.Element {
  const membership = useMemo(() => new Membership(project), [project]);
  useEffect(() => project.onClose(() => membership.close()), [membership]);
  const [invitation, trouble] = [membership.invitation.value, membership.trouble.value];
  if (project.state.value.consent) return <Rounds {...{ project, membership }} />;
  if (invitation) return <Consent {...{ project, membership, invitation }} />;
  return trouble ? <Trouble error={trouble} /> : <ProgressBar />;
}

export default { initial, Screen } satisfies ProjectModule<State>;
