// Under the hood: the back end and why it was taken, what the device offers, and the profile of a step.

import { type DeviceReport, inspectDevice, type Profile } from 'homegrad';
import { modelFor, type Problem } from 'homegrad/data';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Button, DataTable, Details, ErrorNotice, ProgressBar, useTask } from '../../ui/index.js';
import type { Session } from '../session/session.js';
import { fitOf, specOf } from '../../runs/settings.js';
import { BackendField, BACKENDS } from './backend-field.js';
import { formatMilliseconds, ProfileView } from './profile-view.js';
import { sampleOf } from './sample.js';

const PROFILED_EXAMPLES = 1024;

const t = messages({
  en: {
    backend: 'Back end',
    next: 'Back end for the next run',
    using: 'In use:',
    pace: 'Time for a step',
    device: 'Device',
    inspect: 'Inspect this device',
    report: 'Device report',
    whole: 'The whole report',
    usable: 'Usable',
    yes: 'Yes',
    no: 'No',
    software: 'Yes, emulated',
    profile: 'Profile a step',
    wait: 'These measurements wait until training has ended.',
  },
  zh: {
    backend: '后端',
    next: '下次训练使用的后端',
    using: '正在使用：',
    pace: '每步用时',
    device: '设备',
    inspect: '检测本设备',
    report: '设备报告',
    whole: '完整报告',
    usable: '可用',
    yes: '是',
    no: '否',
    software: '是（软件模拟）',
    profile: '分析一步的性能',
    wait: '训练结束后才能进行这些测量。',
  },
});

function Choice({ session }: { session: Session }): JSX.Element | null {
  const { backend, device, reason, timings } = session.run.value?.choice ?? {};
  if (!backend) return null;
  const rows = (timings ?? []).map((timing) => [
    BACKENDS[timing.backend],
    timing.msPerStep === undefined ? '–' : formatMilliseconds(timing.msPerStep),
    <span class="wb-wrap">{timing.obstacle ?? timing.device}</span>,
  ]);
  return (
    <>
      <div>
        <p>
          {t.using} <strong>{BACKENDS[backend]}</strong>
        </p>
        <p class="note" lang="en">
          {device}
        </p>
        <p class="note" lang="en">
          {reason}
        </p>
      </div>
      {rows.length > 0 && <DataTable label={t.pace} header={[t.backend, t.pace, t.device]} rows={rows} />}
    </>
  );
}

function Device({ report }: { report: DeviceReport }): JSX.Element {
  const rows = report.backends.map(({ backend, usable, software, device, obstacle }) => [
    BACKENDS[backend],
    !usable ? t.no : software ? t.software : t.yes,
    <span class="wb-wrap">{obstacle ?? device}</span>,
  ]);
  return (
    <>
      <DataTable label={t.report} header={[t.backend, t.usable, t.device]} rows={rows} />
      <Details title={t.whole}>
        <pre tabIndex={0} role="group" aria-label={t.whole}>
          {JSON.stringify(report, null, 2)}
        </pre>
      </Details>
    </>
  );
}

/** Profiles a new model with the present settings, on the back end that the last run ended on. */
async function profileOf(session: Session, problem: Problem): Promise<Profile> {
  const settings = session.settings.value;
  const named = settings.backend === 'auto' ? undefined : settings.backend;
  const { optimizer, batchSize, clipNorm, classWeights } = fitOf(problem, settings);
  const backend = named ?? session.run.value?.choice?.backend;
  const model = await modelFor(problem, specOf(problem, settings), { backend });
  const sample = sampleOf(problem.data, PROFILED_EXAMPLES, batchSize ?? 32);
  return model.profile(sample, { optimizer, batchSize, clipNorm, classWeights }).finally(() => model.dispose());
}

export function DeviceDetails({ session, problem }: { session: Session; problem: Problem }): JSX.Element {
  const [report, setReport] = useState<DeviceReport>();
  const [profile, setProfile] = useState<Profile>();
  const task = useTask();
  const settings = session.settings.value;
  const disabled = session.busy.value || task.busy.value;
  return (
    <>
      <Choice session={session} />
      <div class="row">
        <BackendField
          label={t.next}
          value={settings.backend ?? 'auto'}
          onChange={(backend) => session.configure({ ...settings, backend })}
        />
        <Button disabled={disabled} onClick={() => void task.run(async () => setReport(await inspectDevice()))}>
          {t.inspect}
        </Button>
        <Button
          disabled={disabled}
          onClick={() => void task.run(async () => setProfile(await profileOf(session, problem)))}
        >
          {t.profile}
        </Button>
      </div>
      {session.busy.value && <p class="note">{t.wait}</p>}
      {task.busy.value && <ProgressBar />}
      <ErrorNotice error={task.error.value} />
      {report && <Device report={report} />}
      {profile && <ProfileView profile={profile} />}
    </>
  );
}
