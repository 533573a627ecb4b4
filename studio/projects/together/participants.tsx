// Who takes part. Hundreds are counted by state, and listed a page at a time.

import type { ParticipantSummary } from 'homegrad/federation';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

import { formatNumber, messages } from '../../base/i18n.js';
import { Button, Card, DataTable } from '../../ui/index.js';
import { ConfirmButton } from './confirm-button.js';

type State = ParticipantSummary['state'];

const states = messages<Record<State, string>>({
  en: {
    preparing: 'Preparing',
    ready: 'Ready',
    working: 'Working',
    stalled: 'Late',
    offline: 'Offline',
    spent: 'Budget spent',
    heldBack: 'Held back',
    left: 'Left',
    removed: 'Removed',
    done: 'Has the model',
  },
  zh: {
    preparing: '准备中',
    ready: '就绪',
    working: '训练中',
    stalled: '超时',
    offline: '离线',
    spent: '预算已用完',
    heldBack: '单位不同，暂不参与',
    left: '已退出',
    removed: '已移除',
    done: '已获得模型',
  },
});

const t = messages({
  en: {
    title: 'Participants',
    nobody: 'Nobody has joined yet.',
    noMatch: 'Nobody matches.',
    find: 'Find a name',
    header: ['No.', 'Name', 'State', 'Rounds', ''],
    refused: (count: number) => `${formatNumber(count)} refused`,
    remove: 'Remove',
    sure: 'Really remove',
    previous: 'Previous',
    next: 'Next',
    page: (first: number, last: number, all: number) => `${first}–${last} of ${all}`,
  },
  zh: {
    title: '参与者',
    nobody: '还没有人加入。',
    noMatch: '没有符合条件的人。',
    find: '查找名字',
    header: ['编号', '名字', '状态', '轮数', ''],
    refused: (count: number) => `${formatNumber(count)} 条被拒绝`,
    remove: '移除',
    sure: '确认移除',
    previous: '上一页',
    next: '下一页',
    page: (first: number, last: number, all: number) => `第 ${first}–${last} 位，共 ${all} 位`,
  },
});

const PAGE = 50;
/** A list this short needs no search. */
const FEW = 10;

export const isConnected = ({ state }: ParticipantSummary): boolean =>
  !['offline', 'heldBack', 'left', 'removed'].includes(state);

interface Props {
  participants: ParticipantSummary[];
  onRemove?: (id: number) => void;
}

function rowOf({ id, name, state, rounds, refused, lastRefusal }: ParticipantSummary, onRemove: Props['onRemove']) {
  return [
    String(id),
    // A name written from right to left must not turn its row around.
    <bdi>{name}</bdi>,
    <>
      {states[state]}
      {refused > 0 && (
        <p class="note together-refusal">
          {t.refused(refused)}: <span lang="en">{lastRefusal}</span>
        </p>
      )}
    </>,
    rounds,
    onRemove && state !== 'removed' && (
      // By id, so that a question asked of one participant is not answered for another who moves into the row.
      <ConfirmButton key={id} small text={t.remove} question={t.sure} subject={name} onConfirm={() => onRemove(id)} />
    ),
  ];
}

export function Participants({ participants, onRemove }: Props): JSX.Element {
  const [[query, setQuery], [only, setOnly], [wanted, setPage]] = [useState(''), useState<State>(), useState(0)];
  const counts = (Object.keys(states) as State[])
    .map((state) => ({ state, count: participants.filter((each) => each.state === state).length }))
    .filter(({ state, count }) => count > 0 || state === only);
  const sought = query.trim().toLowerCase();
  const found = participants.filter(
    ({ name, state }) => state === (only ?? state) && name.toLowerCase().includes(sought),
  );
  const page = Math.max(0, Math.min(wanted, Math.ceil(found.length / PAGE) - 1));
  const [first, last] = [page * PAGE, Math.min(found.length, (page + 1) * PAGE)];
  const isLong = participants.length > FEW;
  const search = isLong && (
    <input
      type="search"
      aria-label={t.find}
      placeholder={t.find}
      value={query}
      onInput={({ currentTarget }) => setQuery(currentTarget.value)}
    />
  );
  return (
    <Card title={t.title} actions={search} class="together-participants">
      {isLong && (
        <div class="row">
          {counts.map(({ state, count }) => (
            <Button
              key={state}
              small
              aria-pressed={state === only}
              onClick={() => setOnly(state === only ? undefined : state)}
            >
              {states[state]} {formatNumber(count)}
            </Button>
          ))}
        </div>
      )}
      {found.length === 0 ? (
        <p class="muted">{participants.length === 0 ? t.nobody : t.noMatch}</p>
      ) : (
        <DataTable
          label={t.title}
          header={t.header}
          rows={found.slice(first, last).map((one) => rowOf(one, onRemove))}
        />
      )}
      {found.length > PAGE && (
        <div class="row">
          <Button small disabled={page === 0} onClick={() => setPage(page - 1)} children={t.previous} />
          <Button small disabled={last === found.length} onClick={() => setPage(page + 1)} children={t.next} />
          <span class="note">{t.page(first + 1, last, found.length)}</span>
        </div>
      )}
    </Card>
  );
}
