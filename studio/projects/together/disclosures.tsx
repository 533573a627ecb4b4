// All that leaves the device, each under its name in the user's language, with the very values once there is data.

import type { Disclosure, DisclosureCode, SitePreview } from 'homegrad/federation';
import type { ComponentChildren, JSX } from 'preact';

import { formatNumber, messages } from '../../base/i18n.js';
import { Card, DataTable } from '../../ui/index.js';
import { figure } from '../sheets/format.js';

const names = messages<Record<DisclosureCode, [title: string, detail: string]>>({
  en: {
    connection: [
      'Who and when',
      'Your network address, the name that you give, and when you take part or stop. If you are held back for your units, for which columns.',
    ],
    columnNames: [
      'Column names',
      'With their types and any written units. Ids, free text and ignored columns are left out.',
    ],
    categoryNames: [
      'Category names',
      'Those that 1% or more of your people have, without their counts. A name enters the model only if another site sends it too, or yours is the only site.',
    ],
    classNames: ['Class names', 'Without their counts. They enter the model, which everyone gets.'],
    shape: ['Shape', 'The size of one example and of its answer.'],
    magnitudes: [
      'Rough sizes',
      'To find data in other units: the typical size and spread of each number, in steps of about 40%. Everyone sees how many gave each step. If you are held back, the organiser can tell yours.',
    ],
    statistics: [
      'Statistics',
      'The count, mean and spread of each input or answer that is a number or a date. Without noise, also whether an amount to predict is ever negative.',
    ],
    rowCount: ['Number of examples', 'How many you train on.'],
    updates: ['Model updates', 'In each round, how training on your data changed the weights.'],
    scores: [
      'Scores',
      'In each round, how many examples you hold out and how the shared model does on them. For amounts, also their mean and spread.',
    ],
    passedOn: [
      'Passed on',
      'The coordinator gives each round’s combined update, count and any score to another server. If few take part here, they are much like your own.',
    ],
    backboneDownload: ['A download', 'Picking photos fetches a pretrained network. huggingface.co sees your address.'],
  },
  zh: {
    connection: [
      '身份与时间',
      '你的网络地址、你填写的名字，以及你参与或停止的时间。如果你因单位不同而暂时无法参与，还包括涉及的列。',
    ],
    columnNames: ['列名', '包括各列的类型和单元格中写明的单位。编号列、自由文本列和被忽略的列除外。'],
    categoryNames: [
      '分类列的取值',
      '在你的数据中占 1% 及以上的取值，不含各自的数量。只有另一方也发送了同一取值，或只有你一方参加时，它才会进入模型。',
    ],
    classNames: ['类别名称', '不含各自的数量。它们会进入每位参与者都能得到的模型。'],
    shape: ['形状', '单个样本及其答案的大小。'],
    magnitudes: [
      '大致量级',
      '用于发现单位不同的数据：每个数值变量的典型大小和离散程度，按约 40% 的档位取整。所有人都能看到每个档位有几方。如果你暂时无法参与，组织者可以得知你的档位。',
    ],
    statistics: ['统计量', '每个数值或日期变量的计数、均值和标准差。不加噪声时，还包括要预测的数值是否出现过负数。'],
    rowCount: ['样本数', '你用于训练的样本数量。'],
    updates: ['模型更新', '每一轮中，用你的数据训练后权重的变化。'],
    scores: ['得分', '每一轮中，你留出的样本数及共享模型在其上的表现。预测数值时，还包括答案的均值和标准差。'],
    passedOn: [
      '转交',
      '协调服务器会把每一轮汇总后的更新、样本数和得分（如有）交给另一台服务器。此处参与者很少时，它们与你自己的很接近。',
    ],
    backboneDownload: ['一次下载', '选择照片后会下载预训练网络，huggingface.co 会看到你的网络地址。'],
  },
});

const t = messages({
  en: {
    title: 'What will leave this device',
    nothingYet: 'Nothing about your data is sent until you agree.',
    pickFirst: 'Pick your data to see the very values.',
    summed: 'Only as a sum',
    noisy: 'With noise',
    fewest: (rows: number) => ` Withheld where it rests on fewer than ${rows} examples.`,
    enoughSeen: ' Whether you have that many is seen.',
    statistics: ['Column', 'Count', 'Mean', 'Spread'],
    magnitudes: ['Column', 'Size', 'Spread'],
    days: (count: string) => `${count} days`,
    none: 'None',
    sign: (name: string, negative: boolean) => `${name}: ${negative ? 'some' : 'no'} negative values`,
  },
  zh: {
    title: '哪些内容会离开此设备',
    nothingYet: '在你同意之前，不会发送任何与你的数据有关的内容。',
    pickFirst: '选择数据后即可看到具体的值。',
    summed: '仅以总和形式',
    noisy: '已加噪声',
    fewest: (rows: number) => `少于 ${rows} 个样本的项不会发送。`,
    enoughSeen: '你的样本是否达到此数量是可见的。',
    statistics: ['列', '计数', '均值', '标准差'],
    magnitudes: ['列', '大小', '离散程度'],
    days: (count: string) => `${count} 天`,
    none: '无',
    sign: (name: string, negative: boolean) => `${name}：${negative ? '有' : '没有'}负数`,
  },
});

const DAY = 86_400_000;

function Names({ label, list }: { label?: string; list: readonly string[] }): JSX.Element {
  return (
    <div class="together-names">
      {label !== undefined && <span class="note">{label}</span>}
      {list.map((name) => (
        <code>{name}</code>
      ))}
      {list.length === 0 && <span class="note">{t.none}</span>}
    </div>
  );
}

function Statistics({ statistics = [], columnNames = [] }: SitePreview): JSX.Element {
  const dates = new Set(columnNames.flatMap(({ name, type }) => (type === 'date' ? name : [])));
  const rows = statistics.map(({ name, count, mean, deviation }) =>
    dates.has(name) && Number.isFinite(mean)
      ? [name, count, new Date(mean).toISOString().slice(0, 10), t.days(figure(deviation / DAY))]
      : [name, count, figure(mean), figure(deviation)],
  );
  const signs = statistics.flatMap(({ name, negative }) => (negative === undefined ? [] : t.sign(name, negative)));
  return (
    <>
      <DataTable label={names.statistics[0]} header={t.statistics} rows={rows} />
      {signs.length > 0 && <Names list={signs} />}
    </>
  );
}

function valuesOf(code: DisclosureCode, preview: SitePreview): ComponentChildren {
  const { columnNames, categoryNames, classNames, shape, magnitudes = [], statistics, rowCount } = preview;
  const sizes = magnitudes.map(({ name, size, spread }) => [name, figure(size), figure(spread)]);
  const values: Partial<Record<DisclosureCode, ComponentChildren>> = {
    columnNames: columnNames && (
      <Names list={columnNames.map(({ name, unit }) => (unit ? `${name} (${unit})` : name))} />
    ),
    categoryNames: categoryNames?.map(({ column, names }) => <Names label={column} list={names} />),
    classNames: classNames && <Names list={classNames} />,
    shape: shape && <Names list={[shape.shape.join(' × ')]} />,
    magnitudes: sizes.length > 0 && <DataTable label={names.magnitudes[0]} header={t.magnitudes} rows={sizes} />,
    statistics: Boolean(statistics?.length) && <Statistics {...preview} />,
    rowCount: rowCount !== undefined && <Names list={[formatNumber(rowCount, 0)]} />,
  };
  return values[code];
}

interface Props {
  disclosure: readonly Disclosure[];
  preview?: SitePreview;
}

export function Disclosures({ disclosure, preview }: Props): JSX.Element {
  const hasValues = disclosure.some(({ code, noisy }) => code === 'rowCount' && !noisy);
  return (
    <Card title={t.title}>
      <p class="note">
        {t.nothingYet} {!preview && hasValues && t.pickFirst}
      </p>
      <ul class="together-disclosures">
        {disclosure.map(({ code, summed, noisy, fewestRows }) => (
          <li key={code} data-code={code}>
            <div class="row">
              <strong>{names[code][0]}</strong>
              {summed && <span class="together-tag">{t.summed}</span>}
              {noisy && <span class="together-tag">{t.noisy}</span>}
            </div>
            <p class="note">
              {names[code][1]}
              {fewestRows !== undefined && t.fewest(fewestRows)}
              {code === 'scores' && summed && t.enoughSeen}
            </p>
            {preview && valuesOf(code, preview)}
          </li>
        ))}
      </ul>
    </Card>
  );
}
