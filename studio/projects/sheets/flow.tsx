// The four steps of a project that learns from rows: data, training, results and use.

import './sheets.css';
import type { Model } from 'homegrad';
import type { Problem, Table, WorkOptions } from 'homegrad/data';
import type { ComponentType, JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { Button, Card, ErrorNotice, Notice, ProgressBar, Steps } from '../../ui/index.js';
import { ExportCard, SplitNote, TrainStep, useSession } from '../../workbench/index.js';
import { ColumnsCard } from './columns-card.js';
import { FileCard, type Sample } from './file-card.js';
import { type Fingerprints, hashOf, merged, unseenPart } from './fingerprints.js';
import type { UseProps } from './new-file.js';
import type { Origin, SheetState } from './state.js';
import { readFor } from './unseen-score.js';
import { useSource } from './use-source.js';
import { useWork } from './use-work.js';
import type { CommonSetup } from './setup.js';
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
    changed: (file: string) =>
      `The model in use learned from ${file}, and the data or its settings have changed since. Train again for a model of the present ones.`,
    change: 'change what to learn',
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
    changed: (file: string) =>
      `当前模型是用 ${file} 训练的，之后数据或其设置已有更改。要得到对应现有数据的模型，请重新训练。`,
    change: '更改学习目标',
    locked: '请先停止训练，再修改数据。',
  },
});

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
  suit: (table: Table, earlier?: Setup) => Setup | Promise<Setup>;
  /** The columns to which the library has given a part that the set-up left open. */
  found?: (problem: Prepared) => Pick<CommonSetup, 'time' | 'group'>;
  prepare: (table: Table, setup: Setup, work: WorkOptions) => Promise<Prepared>;
  SetupFields: ComponentType<SetupProps<Setup, Prepared>>;
  Plot?: ComponentType<Omit<SetupProps<Setup, Prepared>, 'onChange'>>;
  Results: ComponentType<ResultsProps<Setup, Report>>;
  Use: ComponentType<UseProps>;
  /** `preprocessing` is a model's or a problem's. */
  fingerprints: (table: Table, preprocessing: unknown) => Fingerprints[] | Promise<Fingerprints[]>;
}

/** Equal for settings that come to the same, such as a default and its value spelt out. */
const dataIdOf = ({ labels, preprocessing }: Pick<Problem | Model, 'labels' | 'preprocessing'>): string =>
  hashOf(JSON.stringify([labels, preprocessing])).toString(36);

export function Flow<Setup extends CommonSetup, Report, Prepared extends Problem<Report>>({
  project,
  kind,
}: {
  project: Project<SheetState<Setup>>;
  kind: SheetKind<Setup, Report, Prepared>;
}): JSX.Element {
  const dataId = useRef('');
  const session = useSession<Report & { origin?: Origin<Setup> }>(
    project,
    () => dataId.current,
    () => project.state.value.file?.storedAs,
  );
  const source = useSource(project, kind.suit);
  const { table } = source;
  const { file, read, setup } = project.state.value;
  const [model, report, status] = [session.model.value, session.report.value, session.status.value];
  const origin = report?.origin ?? project.state.value.origin;
  const signature = JSON.stringify([file?.storedAs, read, setup]);

  const preparing = useWork(async (request: { table: Table; setup: Setup; signature: string; file: string }, work) => {
    const { table, ...from } = request;
    const prepared = await kind.prepare(table, from.setup, work);
    const score: Problem['score'] = async (trained, options) => {
      const fingerprints = merged(await kind.fingerprints(table, prepared.preprocessing));
      const made: Origin<Setup> = { ...from, rows: table.rows, warnings: [...prepared.warnings], fingerprints };
      return { ...(await prepared.score(trained, options)), origin: made };
    };
    return { ...prepared, score };
  });
  useEffect(() => {
    if (table && setup && file) preparing.run({ table, setup, signature, file: file.name });
  }, [table, signature]);
  const isCurrent = preparing.request?.signature === signature;
  const problem = isCurrent ? preparing.result : undefined;
  dataId.current = useMemo(() => (problem ? dataIdOf(problem) : ''), [problem]);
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

  const modelDataId = useMemo(() => model && dataIdOf(model), [model]);
  const isStale = origin?.signature !== signature && modelDataId !== dataId.current;
  const staleNotice = trained && isStale && (problem || failed) && (
    <Notice kind="warning">{t.changed(trained.origin.file)}</Notice>
  );

  const isTraining = status !== 'idle' && status !== 'restoring';
  const change = (patch: Partial<Setup>): void =>
    project.change(() => t.change, { setup: setup && { ...setup, ...patch } }, Object.keys(patch).join());
  const own = source.file && !isStale ? { file: source.file, read: { ...read, types: undefined } } : undefined;
  const unseenIn: UseProps['unseenIn'] = async (other) => {
    const fingerprintsOf = async (rows: Table): Promise<Fingerprints[]> =>
      kind.fingerprints(rows, model?.preprocessing);
    const ofOwnFile = async (): Promise<Float64Array | undefined> => {
      if (!model || !file || !source.file || !origin?.signature.includes(file.storedAs)) return undefined;
      // As the model reads it, since the project's table may have other types than those that it learned.
      const rows = await readFor(model, { file: source.file, read: { ...read, types: undefined } }, {});
      return rows && merged(await fingerprintsOf(rows));
    };
    // A model that has no fingerprints knows its rows only while the project has the same file.
    const known = origin?.fingerprints ?? (await ofOwnFile());
    return known && unseenPart(other, await fingerprintsOf(other), known);
  };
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
                {problem && <SplitNote of={problem} />}
                <ErrorNotice error={refusal} />
                <Warnings
                  warnings={problem?.warnings ?? table.warnings}
                  onLeaveOut={(name) => change({ ignore: [...setup.ignore, name] } as Partial<Setup>)}
                />
                {staleNotice}
                <div class="row">
                  <Button kind="primary" disabled={!problem} onClick={() => choose('train')}>
                    {t.next}
                  </Button>
                  {preparing.busy && <span class="muted">{t.preparing}</span>}
                </div>
              </Card>
              {kind.Plot && <kind.Plot table={table} setup={setup} problem={problem} />}
              <ColumnsCard
                table={table}
                setup={{ ...setup, ...(problem && kind.found?.(problem)) }}
                onIgnore={(ignore) => change({ ignore } as Partial<Setup>)}
                onType={(name, type) => source.reread({ ...read, types: { ...read.types, [name]: type } })}
              />
            </>
          )}
        </fieldset>
      )}
      {step !== 'data' && !isTraining && staleNotice}
      {step === 'train' &&
        (problem ? (
          <TrainStep session={session} problem={problem} onDone={() => choose('results')} />
        ) : (
          <ProgressBar {...(source.progress ?? preparing.progress)} label={t.preparing} />
        ))}
      {step === 'results' && trained && (
        <kind.Results key={session.modelId.value} name={project.name.value} {...trained} />
      )}
      {step === 'use' && trained && (
        <>
          <kind.Use model={trained.model} own={own} unseenIn={unseenIn} />
          <ExportCard session={session} name={project.name.value} />
        </>
      )}
    </div>
  );
}
