// The latest trained model that a participant's project holds, whatever became of the federation.

import { loadModel } from 'homegrad';
import type { DataModel } from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { formatNumber, messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { ErrorNotice, Notice } from '../../ui/index.js';
import type { State } from './state.js';
import { UseModel } from './use-model.js';

const t = messages({
  en: { early: (round: number) => `You keep the shared model as it was after round ${formatNumber(round)}.` },
  zh: { early: (round: number) => `你保留了第 ${formatNumber(round)} 轮之后的共享模型。` },
});

export function KeptModel({ project, file }: { project: Project<State>; file: Blob }): JSX.Element {
  const [[model, setModel], [error, setError]] = [useState<DataModel>(), useState<unknown>()];
  useEffect(() => {
    let isShown = true;
    const loading = file.arrayBuffer().then((bytes) => loadModel(new Uint8Array(bytes)) as Promise<DataModel>);
    loading.then((loaded) => isShown && setModel(loaded), setError);
    return () => {
      isShown = false;
      setModel(undefined);
      loading.then((loaded) => loaded.dispose()).catch(() => undefined);
    };
  }, [file]);
  const { model: kept, data } = project.state.value;
  return (
    <>
      {kept && !kept.final && <Notice>{t.early(kept.round)}</Notice>}
      <ErrorNotice error={error} />
      {model && <UseModel model={model} name={project.name.value} drawsDigits={data?.sample === 'digits'} />}
    </>
  );
}
