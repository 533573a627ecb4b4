// The Pose project: joints marked on a few frames, and a model that follows them.

import './pose.css';

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

import type { Project, ProjectModule } from '../../base/project.js';
import { fileOf } from '../../camera/copies.js';
import { Flow } from '../../camera/flow.js';
import { useIntake } from '../../camera/parts.js';
import { ExportCard, useSession } from '../../workbench/index.js';
import { DataStep } from './data-step.js';
import { LiveCard } from './live-card.js';
import { isMarked, FrameStore, type Report, type State } from './frame-store.js';
import { ResultsStep } from './results-step.js';
import { addSample, BONES } from './sample.js';
import { t } from './texts.js';

function Screen({ project }: { project: Project<State> }): JSX.Element {
  const session = useSession<Report>(project, () => String(project.state.value.revision));
  const frameStore = useMemo(() => new FrameStore(project), [project]);
  const { frames, bones, revision, drawn } = frameStore.state;
  const [model, report] = [session.model.value, session.report.value];
  const intake = useIntake();
  const lack = frames.filter(isMarked).length > 1 ? undefined : t.lack;
  return (
    <Flow
      session={session}
      revision={revision}
      lack={intake.task.busy.value ? t.reading : lack}
      sample={project.sample && revision === 0 ? (work) => addSample(frameStore, work) : undefined}
      prepare={(work) => frameStore.pose(work)}
      data={<DataStep frameStore={frameStore} intake={intake} />}
      results={report && <ResultsStep frameStore={frameStore} report={report} />}
      use={
        model && (
          <>
            <LiveCard {...{ model, bones, drawn }} />
            <ExportCard session={session} name={project.name.value} />
          </>
        )
      }
    />
  );
}

export default {
  initial: {
    version: 2,
    revision: 0,
    joints: ['head', 'left_hand', 'right_hand'],
    bones: BONES,
    frames: [],
    drawn: false,
  },
  filesOf: ({ frames }) => frames.map(({ id }) => fileOf(id)),
  Screen,
} satisfies ProjectModule<State>;
