// The invitation: what is asked, what it gives away, the participant's own choices, and the agreement.

import { privacySpent } from 'homegrad';
import { type Invitation, openBudgetFor } from 'homegrad/federation';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { formatNumber, messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { Button, Card, Details, ErrorNotice, Field, Notice, NumberInput, Toggle, useTask } from '../../ui/index.js';
import { BackendField } from '../../workbench/index.js';
import { useWork } from '../sheets/use-work.js';
import { BudgetCopy } from './budget-copy.js';
import { BudgetMeter } from './budget-meter.js';
import { rememberBudget } from './budgets.js';
import { type Accepted, DataCard, usePicking } from './data-card.js';
import { Disclosures } from './disclosures.js';
import type { Membership } from './membership.js';
import type { Source } from './picked.js';
import type { State } from './state.js';
import { Protection, TaskCard } from './task-card.js';

const t = messages({
  en: {
    changed: 'The task has changed since you agreed to it. Nothing more is sent unless you agree again.',
    finished: 'This federation has finished. With data that suits it, you can still fetch its model and try it.',
    title: 'Take part',
    name: 'Your name',
    nameHint: 'Optional. The organiser sees it.',
    epsilon: 'Your privacy limit, ε',
    epsilonHint: (most: string) =>
      `At most ${most}. It holds for this data in every federation, until you change it. A lower limit adds more noise.`,
    raises: (limit: string) => `Agreeing raises this data’s limit, which is ε ${limit}.`,
    fresh: 'This data is about other people than before: give it a budget of its own',
    spent: 'This data has spent its budget here, so it cannot train any more unless you raise the limit.',
    more: 'Advanced',
    agree: 'Agree and join',
    fetch: 'Agree and fetch the model',
    pickFirst: 'Pick your data first.',
  },
  zh: {
    changed: '任务在你同意之后发生了变化。除非你再次同意，否则不会再发送任何内容。',
    finished: '这次联合训练已经结束。只要有合适的数据，你仍可获取并试用它的模型。',
    title: '参加',
    name: '你的名字',
    nameHint: '可不填。组织者会看到它。',
    epsilon: '你的隐私上限 ε',
    epsilonHint: (most: string) =>
      `最多 ${most}。在你更改之前，此上限适用于这些数据参加的所有联合训练。上限越低，噪声越大。`,
    raises: (limit: string) => `同意后，这些数据的上限将从 ε ${limit} 提高。`,
    fresh: '这些数据涉及的人与之前不同：为它单独设立预算',
    spent: '这些数据在此处的预算已用完，除非你提高上限，否则不能再参与训练。',
    more: '高级',
    agree: '同意并加入',
    fetch: '同意并获取模型',
    pickFirst: '请先选择数据。',
  },
});

const MAX_NAME_LENGTH = 64;
/** The accountant can certify little that is lower. */
const LEAST_EPSILON = 0.2;
/** Noise is chosen to come just short of the limit. */
const NEARLY_ALL = 0.99;

interface Props {
  project: Project<State>;
  membership: Membership;
  invitation: Invitation;
}

async function lookUp({ invitation, source, name }: { invitation: Invitation; source: Source; name: string }) {
  const budget = await openBudgetFor(invitation, source.data, { name, read: source.read });
  // What even the noisiest release costs, at this delta.
  const floor = await privacySpent({ sampleRate: 1, noiseMultiplier: 1e6, steps: 1, delta: budget.delta });
  return { budget, spent: await budget.spent(), least: Math.max(LEAST_EPSILON, Math.ceil(15 * floor) / 10) };
}

function JoinCard({ project, membership, invitation, accepted }: Props & { accepted?: Accepted }): JSX.Element {
  const { privacy } = invitation.task;
  const state = project.state.value;
  const [[isFresh, setFresh], looking, task] = [useState(false), useWork(lookUp), useTask()];
  const choice = accepted?.budget;
  const name = (isFresh && choice?.fresh) || choice?.name;
  const request = accepted && name !== undefined && { invitation, source: accepted.source, name };
  const look = (): void => void (request && looking.run(request));
  useEffect(() => setFresh(false), [choice]);
  useEffect(look, [name, choice]);

  const isCurrent = looking.request?.name === name && looking.request?.source === accepted?.source;
  const { budget, spent = 0, least = LEAST_EPSILON } = (isCurrent && looking.result) || {};
  const most = budget?.reach ?? privacy?.epsilon ?? Infinity;
  const epsilon = Math.min(state.epsilon ?? budget?.limit ?? most, most);
  const remember = (): void => void (name && choice && rememberBudget(name, choice.digests));
  const agree = (): void => {
    remember();
    membership.agree(invitation, name);
  };
  const onRestored = (): void => {
    remember();
    look();
  };
  return (
    <Card title={t.title}>
      <div class="together-fields">
        <Field label={t.name} hint={t.nameHint}>
          <input
            type="text"
            maxLength={MAX_NAME_LENGTH}
            autoComplete="off"
            disabled={state.progress !== undefined} // The coordinator keeps the first name that it was given.
            value={state.name}
            onInput={({ currentTarget }) => project.update({ name: currentTarget.value })}
          />
        </Field>
        {privacy && (
          <Field label={t.epsilon} hint={t.epsilonHint(formatNumber(most))}>
            <NumberInput
              value={epsilon}
              min={Math.min(least, most)}
              max={most}
              onChange={(limit) => project.update({ epsilon: limit })}
            />
          </Field>
        )}
      </div>
      {budget && <BudgetMeter {...{ spent, epsilon }} delta={budget.delta} />}
      {budget?.isKnown && epsilon > budget.limit && (
        <Notice kind="warning">{t.raises(formatNumber(budget.limit))}</Notice>
      )}
      {spent >= NEARLY_ALL * epsilon && <Notice kind="warning">{t.spent}</Notice>}
      {choice?.fresh && (isFresh || budget?.isKnown) && (
        <Toggle label={t.fresh} checked={isFresh} onChange={setFresh} />
      )}
      {request && <BudgetCopy open={async () => (await lookUp(request)).budget} onRestored={onRestored} />}
      <Details title={t.more}>
        <BackendField value={state.backend} onChange={(backend) => project.update({ backend })} />
      </Details>
      <ErrorNotice error={task.error.value ?? looking.error} />
      <div class="row">
        <Button kind="primary" disabled={!accepted || (privacy && !budget)} onClick={() => void task.run(agree)}>
          {invitation.finished ? t.fetch : t.agree}
        </Button>
        {!accepted && <span class="note">{t.pickFirst}</span>}
      </div>
    </Card>
  );
}

export function Consent(props: Props): JSX.Element {
  const { project, membership, invitation } = props;
  const picking = usePicking(project, invitation);
  return (
    <>
      {membership.hasChanged.value && <Notice kind="warning">{t.changed}</Notice>}
      {invitation.finished && <Notice>{t.finished}</Notice>}
      <div class="together-columns">
        <div class="stack">
          <TaskCard task={invitation.task} />
          <DataCard {...{ invitation, picking }} />
          <Protection task={invitation.task} />
        </div>
        <div class="stack">
          <Disclosures disclosure={invitation.disclosure} preview={picking.result?.prepared.preview} />
          <JoinCard {...props} accepted={picking.result} />
        </div>
      </div>
    </>
  );
}
