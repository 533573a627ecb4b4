// The four steps of a project that learns from rows: data, training, results and use.

import './sheets.css';
import type { Model } from 'homegrad';
import type { Problem, Table, WorkOptions } from 'homegrad/data';
import type { ComponentType, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messages } from '../../app/i18n.js';
import type { Project } from '../../app/project.js';
import { Button, Card, ErrorNotice, Notice, ProgressBar, Steps } from '../../ui/index.js';
import { ExportCard, TrainStep, useSession } from '../../workbench/index.js';
import { ColumnsCard } from './columns-card.js';
import { FileCard, type Sample } from './file-card.js';
import type { Trial } from './new-file.js';
import type { Origin, SheetState } from './state.js';
import { useSource } from './use-source.js';
import { useWork } from './use-work.js';
import { Warnings } from './warnings.js';

const t = messages({
  en: {
    data: 'Data',
    train: 'Train',
    results: 'Results',
    use: 'Use',
    goal: 'What to learn',
    next: 'Go to training',
    preparing: 'Preparing the data',
    changed: 'The model was trained on other data or settings. Going to training discards it.',
    locked: 'Stop the training to change the data.',
  },
  zh: {
    data: '数据',
    train: '训练',
    results: '结果',
    use: '使用',
    goal: '学习目标',
    next: '前往训练',
    preparing: '正在准备数据',
    changed: '现有模型是用其他数据或设置训练的。前往训练会将其丢弃。',
    locked: '请先停止训练，再修改数据。',
  },
});

export interface CommonSetup {
  target: string;
  ignore: string[];
  group?: string;
  time?: string | false;
}

export interface SetupProps<Setup, Prepared = Problem> {
  table: Table;
  setup: Setup;
  problem: Prepared | undefined;
  onChange: (patch: Partial<Setup>) => void;
}

export interface ResultsProps<Setup, Report> {
  name: string;
  model: Model;
  report: Report;
  origin: Origin<Setup>;
}

/** What tells a Table from a Series. */
export interface SheetKind<Setup, Report, Prepared extends Problem<Report>> {
  /** The first is that of the home screen. */
  samples: Sample<Setup>[];
  suit: (table: Table, earlier?: Setup) => Setup;
  prepare: (table: Table, setup: Setup, work: WorkOptions) => Promise<Prepared>;
  SetupFields: ComponentType<SetupProps<Setup, Prepared>>;
  Plot?: ComponentType<{ table: Table; setup: Setup }>;
  Results: ComponentType<ResultsProps<Setup, Report>>;
  Use: ComponentType<{ model: Model; own?: Trial }>;
}

export function Flow<Setup extends CommonSetup, Report, Prepared extends Problem<Report>>({
  project,
  kind,
}: {
  project: Project<SheetState<Setup>>;
  kind: SheetKind<Setup, Report, Prepared>;
}): JSX.Element {
  const session = useSession<Report>(project);
  const source = useSource(project, kind.suit);
  const { table } = source;
  const { file, read, setup, origin } = project.state.value;
  const [model, report, status] = [session.model.value, session.report.value, session.status.value];
  const signature = JSON.stringify([file?.storedAs, read, setup]);

  const preparing = useWork((request: { table: Table; setup: Setup; signature: string }, work) =>
    kind.prepare(request.table, request.setup, work),
  );
  useEffect(() => {
    if (table && setup) preparing.run({ table, setup, signature });
  }, [table, signature]);
  const isCurrent = preparing.request?.signature === signature;
  const problem = isCurrent ? preparing.result : undefined;
  const refusal = isCurrent ? preparing.error : undefined;

  const [opensSample] = useState(project.sample && !file);
  const [chosen, choose] = useState(opensSample ? 'train' : undefined);
  useEffect(() => {
    if (opensSample) source.offer({ ...kind.samples[0], read: {} });
  }, []);
  const opening =
    status === 'restoring' ? undefined : session.interrupted.value ? 'train' : report ? 'results' : 'data';
  useEffect(() => choose((step) => step ?? opening), [opening]);

  const trained = model && report && origin ? { model, report, origin } : undefined;
  const failed = source.error !== undefined || refusal !== undefined;
  const wanted = chosen ?? opening;
  const isShut = wanted === 'train' ? failed && !problem : wanted !== undefined && wanted !== 'data' && !trained;
  const step = isShut ? 'data' : wanted;
  useEffect(() => {
    if (isShut && wanted === 'train') choose('data');
  }, [isShut]);

  // A model outlives changes to the data until the user comes back to train on them.
  const isStale = origin?.signature !== signature;
  useEffect(() => {
    if (step !== 'train' || !isStale || !problem || !table || !file || !setup || status === 'restoring') return;
    if (origin) void session.forget();
    project.update({
      origin: { signature, file: file.name, rows: table.rows, setup, warnings: [...problem.warnings] },
    });
  }, [step, isStale, problem, status]);

  const isTraining = status !== 'idle' && status !== 'restoring';
  const change = (patch: Partial<Setup>): void => project.update({ setup: setup && { ...setup, ...patch } });
  const own =
    source.file && !isStale ? { file: source.file, read: { ...read, types: undefined }, isOwn: true } : undefined;
  const steps = [
    { id: 'data', label: t.data, enabled: true },
    { id: 'train', label: t.train, enabled: problem !== undefined || step === 'train' },
    { id: 'results', label: t.results, enabled: trained !== undefined },
    { id: 'use', label: t.use, enabled: trained !== undefined },
  ];
  return (
    <div class="stack sheet">
      <Steps steps={steps} current={step ?? 'data'} onChange={choose} />
      {step === 'data' && isTraining && <Notice kind="info">{t.locked}</Notice>}
      {step === 'data' && (
        <fieldset class="stack sheet-plain" disabled={isTraining}>
          <FileCard source={source} file={file} disabled={isTraining} read={read} samples={kind.samples} />
          {table && setup && (
            <>
              <Card title={t.goal}>
                <kind.SetupFields table={table} setup={setup} problem={problem} onChange={change} />
                <ErrorNotice error={refusal} />
                <Warnings
                  warnings={problem?.warnings ?? table.warnings}
                  onLeaveOut={(name) => change({ ignore: [...setup.ignore, name] } as Partial<Setup>)}
                />
                {trained && isStale && <Notice kind="warning">{t.changed}</Notice>}
                <div class="row">
                  <Button kind="primary" disabled={!problem} onClick={() => choose('train')}>
                    {t.next}
                  </Button>
                  {preparing.busy && <span class="muted">{t.preparing}</span>}
                </div>
              </Card>
              {kind.Plot && <kind.Plot table={table} setup={setup} />}
              <ColumnsCard
                table={table}
                setup={setup}
                onIgnore={(ignore) => change({ ignore } as Partial<Setup>)}
                onType={(name, type) => source.reread({ ...read, types: { ...read.types, [name]: type } })}
              />
            </>
          )}
        </fieldset>
      )}
      {step === 'train' &&
        (problem && !isStale ? (
          <TrainStep session={session} problem={problem} onDone={() => choose('results')} />
        ) : (
          <ProgressBar {...(source.progress ?? preparing.progress)} label={t.preparing} />
        ))}
      {step === 'results' && trained && <kind.Results name={project.name.value} {...trained} />}
      {step === 'use' && trained && (
        <>
          <kind.Use model={trained.model} own={own} />
          <ExportCard session={session} name={project.name.value} />
        </>
      )}
    </div>
  );
}
