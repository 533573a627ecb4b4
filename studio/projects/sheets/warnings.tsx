// The library's warnings about data, each under a title in the user's language.

import type { DataWarning } from 'homegrad/data';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { Button, Details } from '../../ui/index.js';

/** By code: the English title, then the Chinese. */
const TITLES = {
  leakingColumn: ['A column gives the answer away', '有一列泄露了答案'],
  rareClass: ['A class is rare', '某个类别的样本很少'],
  absentClass: ['A class is absent from a part', '某部分数据缺少一个类别'],
  missingTarget: ['Some rows have no answer', '部分行没有答案'],
  wildCells: ['Some cells are far from all the others', '部分单元格的值异常'],
  outsideTraining: ['A value is far outside what was learnt', '有的值远超模型学过的范围'],
  outsideRange: ['A value is outside its declared range', '有的值超出了声明的范围'],
  absentColumn: ['A column is absent', '缺少某一列'],
  absentGroup: ['The column of groups is absent', '缺少分组所在的列'],
  misspeltKey: ['A name looks misspelt', '某个名称疑似拼写有误'],
  ignoredPercent: ['Percent signs were dropped', '已忽略百分号'],
  uncomputedFormula: ['A formula has no saved result', '某个公式没有保存计算结果'],
  fewHeldOut: ['Few rows are held out', '留作测试的行很少'],
  missingValues: ['Values are missing', '存在缺失值'],
  assumedClasses: ['Numbers are taken as classes', '数字被当作类别'],
  numbersAsClasses: ['Numbers are taken as classes', '数字被当作类别'],
  unusedColumn: ['A column is not used', '有一列未被使用'],
  emptyColumn: ['A column is empty', '有一列为空'],
  constantColumn: ['A column never changes', '有一列的值始终不变'],
  idColumn: ['A column identifies people or things', '有一列用于识别人或物'],
  idTarget: ['The model will hold names', '模型中将含有名称'],
  unscoredClass: ['A class has no score', '某个类别没有评分'],
  fewGroups: ['There are few recordings', '记录的段数很少'],
  shortYears: ['The century is a guess', '年份的世纪是推测的'],
  heldBack: ['A participant is held back', '有参与者暂时无法参与'],
  notStored: ['A model could not be stored', '模型无法保存'],
  clockColumn: ['A column only counts time', '有一列只是在计时'],
  manyCategories: ['Too many categories', '类别过多'],
  manyLevels: ['Too many categories', '类别过多'],
  unseenCategory: ['A category is new to the model', '模型没见过某个类别'],
  unseenCategories: ['A category is new to the model', '模型没见过某个类别'],
  unseenClass: ['An answer is new to the model', '模型没见过某个答案'],
  titleRows: ['Titles were skipped', '已跳过标题行'],
  unitsRow: ['A row of units was skipped', '已跳过单位行'],
  emptyRows: ['Empty rows were skipped', '已跳过空行'],
  repeatedHeader: ['A repeated header was skipped', '已跳过重复的表头'],
  footerRows: ['Totals or notes were skipped', '已跳过合计或备注'],
  shortRows: ['Some rows are short', '部分行的单元格不足'],
  longRows: ['Long rows were skipped', '已跳过过长的行'],
  noHeader: ['The columns have no names', '各列没有名称'],
  repeatedName: ['Columns share a name', '存在同名的列'],
  otherSheets: ['The workbook has other sheets', '工作簿中还有其他工作表'],
  otherTables: ['The file has other tables', '文件中还有其他表格'],
  joinedFiles: ['Several files were joined', '已合并多个文件'],
  joinedKeys: ['Spellings of a key were joined', '已合并同一字段的不同写法'],
  recordings: ['Each step of a recording is a row', '记录的每一步各占一行'],
  totalRows: ['Some rows are totals', '部分行是合计'],
  guessedEncoding: ['The encoding is a guess', '编码是推测的'],
  strayQuote: ['A quote is out of place', '引号位置异常'],
  strayCells: ['Some cells could not be read', '部分单元格无法读取'],
  unitCells: ['Numbers with a unit are read as words', '带单位的数字被当作文字读取'],
  sentinelCells: ['A number stands for “missing”', '某个数字表示缺失'],
  convertedUnits: ['Units were converted', '已换算单位'],
  minutesAndSeconds: ['Times are read as minutes and seconds', '时间按分和秒读取'],
  maybeMissing: ['A category may mean “missing”', '某个类别可能表示缺失'],
  mergedCase: ['Spellings were merged', '已合并不同的写法'],
  mixedColumn: ['A column mixes types', '有一列混有多种类型'],
  mixedCurrencies: ['A column mixes currencies', '有一列混有多种货币'],
  mixedDates: ['A column mixes orders of dates', '有一列混有多种日期顺序'],
  mixedDecimals: ['A column mixes decimal marks', '有一列混有多种小数点'],
  unsortedTimes: ['Rows were put in order', '已按时间排序'],
  unplacedRows: ['Some rows have no time', '部分行没有时间'],
  repeatedTimes: ['Some times repeat', '部分时间重复'],
  unevenTimes: ['The times are uneven', '时间间隔不均匀'],
  shortGaps: ['Short gaps were filled', '已填补较短的间断'],
  longGaps: ['There are long gaps', '存在较长的间断'],
  lateGaps: ['A gap near the end was filled', '已填补末尾附近的间断'],
  closedDays: ['Some days are taken for holidays', '部分日期被视为假日'],
  strayTimes: ['A time looks mistyped', '某个时间疑似输入有误'],
  restartedTimes: ['The time starts again', '时间重新开始计时'],
  assumedGroup: ['The file holds several series', '文件中含有多个序列'],
  copiedRecordings: ['Some recordings are copies', '部分记录是副本'],
  unscoredCells: ['Wild cells are not scored', '异常值未计入评分'],
  splitByRuns: ['The end of each run is held out', '留出了每段的末尾'],
  thinnedWindows: ['Only some windows are used', '只使用了部分窗口'],
  fewBlocks: ['The intervals say little', '置信区间参考价值有限'],
  shortSeries: ['The series is too short for a network', '序列太短，无法训练网络'],
  shortScore: ['The score does not reach the whole horizon', '评分未覆盖整个预测范围'],
  shortHistory: ['Some steps have too little history', '部分时间步的历史太短'],
  seenInTraining: ['Training may have seen these rows', '训练时可能见过这些行'],
} satisfies Record<string, [string, string]>;

const titleIn = (language: 0 | 1, other: string) => (code: string) =>
  Object.hasOwn(TITLES, code) ? TITLES[code as keyof typeof TITLES][language] : other;

const t = messages({
  en: { title: titleIn(0, 'Note'), leaveOut: 'Leave it out', more: (count: number) => `${count} more` },
  zh: { title: titleIn(1, '提示'), leaveOut: '不使用此列', more: (count: number) => `另有 ${count} 条` },
});

const SHOWN = 4;
/** These come first, in this order, so that they are not folded away. */
const FOREMOST = [
  'idTarget',
  'leakingColumn',
  'outsideTraining',
  'wildCells',
  'sentinelCells',
  'totalRows',
  'unscoredClass',
  'shortYears',
  'idColumn',
];

interface Props {
  warnings: readonly DataWarning[];
  /** Folds none of them away, as on paper. */
  all?: boolean;
  onLeaveOut?: (column: string) => void;
}

export function Warnings({ warnings, all, onLeaveOut }: Props): JSX.Element | null {
  if (warnings.length === 0) return null;
  const isLeak = ({ code }: DataWarning): boolean => code === 'leakingColumn';
  const rank = ({ code }: DataWarning): number => -FOREMOST.toReversed().indexOf(code);
  const items = warnings
    .toSorted((a, b) => rank(a) - rank(b))
    .map((warning, key) => {
      const { code, subject, message } = warning;
      return (
        <li key={key}>
          <div>
            <strong>{t.title(code)}</strong>
            <p lang="en">{message}</p>
          </div>
          {onLeaveOut && subject !== undefined && isLeak(warning) && (
            <Button small onClick={() => onLeaveOut(subject)}>
              {t.leaveOut}
            </Button>
          )}
        </li>
      );
    });
  const folded = all ? [] : items.splice(SHOWN);
  return (
    <>
      <ul class="sheet-warnings">{items}</ul>
      {folded.length > 0 && (
        <Details title={t.more(folded.length)}>
          <ul class="sheet-warnings">{folded}</ul>
        </Details>
      )}
    </>
  );
}
