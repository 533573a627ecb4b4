// The Photos project: classes of photos from folders or the camera, and a model that tells them apart.

import './photos.css';

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

import type { Project, ProjectModule } from '../../base/project.js';
import { Flow } from '../../camera/flow.js';
import { useIntake } from '../../camera/parts.js';
import { ExportCard, useSession } from '../../workbench/index.js';
import { PhotoStore, filesOf, type State } from './photo-store.js';
import { BackboneCard } from './backbone-card.js';
import { DataStep } from './data-step.js';
import { LiveCard } from './live-card.js';
import { Poser, type Report } from './problem.js';
import { ResultsStep } from './results-step.js';
import { addSample } from './sample.js';
import { SortCard } from './sort-card.js';
import { t } from './texts.js';

function Screen({ project }: { project: Project<State> }): JSX.Element {
  const session = useSession<Report>(project, () => String(project.state.value.revision));
  const photoStore = useMemo(() => new PhotoStore(project), [project]);
  const poser = useMemo(() => new Poser(photoStore), [photoStore]);
  const { photos, revision, drawn, version } = photoStore.state;
  const [model, report, name] = [session.model.value, session.report.value, project.name.value];
  // Rates that suit one network do not suit the other.
  const onSwitch = (): void => session.configure({ ...session.settings.value, fit: undefined });
  const intake = useIntake();
  const lack = photos.some(({ label }) => label !== photos[0].label) ? undefined : t.lack;
  return (
    <Flow
      session={session}
      revision={revision}
      lack={intake.task.busy.value ? t.reading : lack}
      sample={project.sample && revision === 0 ? (work) => addSample(photoStore, work) : undefined}
      prepare={(work) => poser.pose(work)}
      data={<DataStep photoStore={photoStore} intake={intake} />}
      aside={<BackboneCard photoStore={photoStore} disabled={session.busy.value} onSwitch={onSwitch} />}
      results={report && <ResultsStep photoStore={photoStore} report={report} />}
      use={
        model && (
          <>
            <LiveCard model={model} />
            <SortCard {...{ model, name, drawn, version }} learned={report?.learned} />
            <ExportCard session={session} name={name} />
          </>
        )
      }
    />
  );
}

export default {
  initial: { version: 2, revision: 0, classes: [], photos: [], backbone: null, drawn: false },
  filesOf,
  Screen,
} satisfies ProjectModule<State>;
