// The Photos project: classes of photos from folders or the camera, and a model that tells them apart.

import './photos.css';

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';

import type { Project, ProjectModule } from '../../app/project.js';
import { Flow } from '../../camera/flow.js';
import { useIntake } from '../../camera/parts.js';
import { ExportCard, useSession } from '../../workbench/index.js';
import { Album, filesOf, type State } from './album.js';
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
  const album = useMemo(() => new Album(project), [project]);
  const poser = useMemo(() => new Poser(album), [album]);
  const { photos, revision, drawn } = album.state;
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
      sample={project.sample && revision === 0 ? (work) => addSample(album, work) : undefined}
      prepare={(work) => poser.pose(work)}
      data={<DataStep album={album} intake={intake} />}
      aside={<BackboneCard album={album} disabled={session.busy.value} onSwitch={onSwitch} />}
      results={report && <ResultsStep album={album} report={report} />}
      use={
        model && (
          <>
            <LiveCard model={model} />
            <SortCard {...{ model, name, drawn }} learned={report?.learned} />
            <ExportCard session={session} name={name} />
          </>
        )
      }
    />
  );
}

export default {
  initial: { version: 1, revision: 0, classes: [], photos: [], backbone: null, drawn: false },
  filesOf,
  Screen,
} satisfies ProjectModule<State>;
