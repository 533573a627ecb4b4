// Which columns are identifiers, and which are honest categories and numbers.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { readTable } from '../../../../dist/data.js';
import { read } from './files.mjs';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const list = (text) => text.split(/, ?/);
const pairs = (firsts, lasts, gap = ' ') => list(firsts).flatMap((a) => list(lasts).map((b) => a + gap + b));
const digits = (i, count) => String(Math.abs(Math.sin(i + 1))).slice(4, 4 + count);

/** The type of a column that holds each value `repeats` times, in a mixed order. A null header is none. */
async function typeOf(header, values, repeats = 12) {
  const cells = times(values.length * repeats, (i) => values[i % values.length])
    .map((value, i) => [digits(i, 6), value])
    .sort();
  const lines = cells.map(([, value], i) => `"${value}",${i % 7}.5`);
  return (await read([...(header === null ? [] : [`${header},level`]), ...lines].join('\n'))).columns[0].type;
}

const IDENTIFIERS = {
  'e-mails': times(3, (i) => `u${'abc'[i]}@example.org`),
  'e-mails in Cyrillic': list('иван@почта.рф, ольга@почта.рф'),
  URLs: times(4, (i) => `https://example.org/${'abcd'[i]}`),
  UUIDs: times(4, (i) => `${digits(i, 8)}-ab12-4cd3-9e4f-${digits(i + 9, 8)}beef`),
  IBANs: times(4, (i) => `DE89 3704 0044 ${digits(i, 4)} 0130 00`),
  phones: times(5, (i) => `(555) 01${i}-${digits(i, 4)}`),
  'phones with a plus': times(5, (i) => `+49151${digits(i, 7)}`),
  'phones with a zero': times(5, (i) => `07700${digits(i, 6)}`),
  'phones as numbers': times(20, (i) => `138${digits(i, 8)}`),
  'phones in Persian digits': times(5, (i) => `0912 ${digits(i, 7)}`.replace(/\d/g, (digit) => '۰۱۲۳۴۵۶۷۸۹'[digit])),
  'number plates': times(10, (i) => `AB${digits(i, 2)} CD${'EFGHJKLMNP'[i]}`),
  'user names': pairs('ka, mo, ri, zu', 'bax, dul, fen, gor', '').map((stem, i) => stem + (i % 3 ? '' : 70 + i)),
  'insurance numbers': times(5, (i) => `${digits(i, 3)}-45-${digits(i + 5, 4)}`),
  'IP addresses': times(5, (i) => `192.168.100.${101 + i}`),
  codes: times(10, (i) => `AB-${digits(i, 5)}`),
  'numbered subjects': times(15, (i) => `S${i + 1}`),
  'account numbers': times(25, (i) => `4${digits(i, 7)}`),
  'numbers in turn': times(30, (i) => 5001 + i),
  'small numbers in turn': times(40, (i) => 1 + i),
  addresses: times(5, (i) => `${12 + i} ${list('Elm Street, Mill Lane, Hauptstraße, rue Haute, Kings Road')[i]}`),
  'Chinese addresses': times(5, (i) => `北京市朝阳区建国路${80 + i}号`),
  'given names': list('Alice, Bob, Carol, Dave'),
  'given names, most of them rare': list(
    'Jürgen, Heike, Torben, Wiebke, Frauke, Hauke, Imke, Gesa, Onno, Silke, Arne, Maike, Eike, Sönke, Antje, Tjark',
  ),
  'surnames, most of them rare': list(
    'Snyder, Hicks, Boyd, Tibbs, Oakes, Lyle, Fenwick, Rudd, Voss, Quill, Hobbs, Marsh, Pruitt, Sayer, Tate, Yates',
  ),
  'full names': pairs('Anna, Tunde, Oisín', 'Smith, Okoro'),
  'names that no list has': pairs('Tamati, Wiremu, Anahera, Kahu', 'Ngata, Parata, Tipene'),
  'surnames first': ['SMITH, JOHN', 'DOE, JANE', 'ROE, RICHARD'],
  Chinese: list('王伟, 李娜, 张敏, 刘洋, 陈静怡'),
  Japanese: list('佐藤太郎, 鈴木花子, 高橋一郎, 田中美咲'),
  Korean: list('김민준, 이서연, 박지호, 최수아'),
  Russian: list('Иванов Пётр, Смирнова Вера, Кузнецов Глеб'),
  Greek: list('Νίκος Παπαδόπουλος, Ελένη Βλάχου, Μαρία Σταύρου'),
  Arabic: list('محمد العتيبي, فاطمة الزهراني, خالد القحطاني'),
  Hindi: list('राहुल शर्मा, प्रिया वर्मा, अमित जोशी'),
  Amharic: pairs('አበበ, ከበደ, አልማዝ, ትዕግስት', 'በቀለ, ተስፋዬ, ገብሬ'),
};

const CATEGORIES = {
  weekdays: list('Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday'),
  'Chinese weekdays': list('周一, 周二, 周三, 周四, 周五, 周六, 周日'),
  'Chinese colours': list('黄色, 白色, 金色, 红色, 黑色'),
  'Chinese provinces': list('江苏, 江西, 广东, 浙江, 山东'),
  'German countries': list('Ägypten, Türkei, Ungarn, Indien, Kanada, Mexiko, Norwegen, Irland'),
  aircraft: pairs('Boeing, Airbus', '1, 2, 3, 4, 5, 6, 7'),
  titles: list('Mr, Mrs, Miss, Dr, Master'),
  ranks: list('Prof, AssocProf, AsstProf'),
  months: list('April, May, June, July'),
  countries: list('Jordan, Chad, Georgia, France, Peru, South Africa, New Zealand, Sri Lanka'),
  jobs: pairs('Data, Software, Senior Product, Field', 'Engineer, Manager, Analyst'),
  products: list('Office Chair, Desk Lamp, Coffee Table, Book Shelf'),
  weeks: times(30, (i) => `week ${i + 1}`),
  seasons: times(12, (i) => `${2010 + i}-${2011 + i}`),
  quarters: pairs('FY2021, FY2022, FY2023', 'Q1, Q2, Q3, Q4', '-'),
  bands: times(10, (i) => `${10000 * (i + 1)}-${10000 * (i + 2) - 1}`),
  doses: times(10, (i) => `${100 * (i + 1)}mg`),
  diagnoses: list('E11.9, I10, J45.9, K21.0, M54.5, F32.9, N39.0, R51, E78.5'),
  grades: pairs('A, B, C, D, E', '1, 2, 3, 4, 5', ''),
};

const NUMBERS = {
  years: times(40, (i) => 1981 + i),
  ages: times(50, (i) => 18 + i),
  hours: times(24, (i) => i),
  prices: times(30, (i) => 1_000_000 + 25_000 * i),
  'Unix times': times(30, (i) => 1_700_000_001 + 3607 * i),
  'packed dates': times(28, (i) => 20240101 + i),
};

test('values give an identifier away, with a header that says nothing or with none', async () => {
  for (const [kinds, type] of [
    [IDENTIFIERS, 'id'],
    [CATEGORIES, 'category'],
    [NUMBERS, 'number'],
  ]) {
    for (const [what, values] of Object.entries(kinds)) {
      for (const header of ['v1', null]) assert.equal(await typeOf(header, values), type, `${what} under ${header}`);
    }
  }
});

test('a header gives an identifier away, in many languages', async () => {
  const words = list('qua, zed, fim, wug');
  for (const header of list('Surname, first_name, PatientName, userid, Nachname, ФИО, 姓名, 患者编号, 고객번호, id'))
    assert.equal(await typeOf(header, words), 'id', header);
  for (const header of list('subject, patient_id, Account No., Kundennummer, Номер клиента, 学号, id_cliente'))
    assert.equal(await typeOf(header, [3, 4, 7, 9]), 'id', header);
  for (const header of list('subject, name, patient_type, customer satisfaction, phone, species_name, 客户类型'))
    assert.equal(await typeOf(header, words), 'category', header);
  for (const header of list('number of doctors, patient_age, floor number, customers, acid, address'))
    assert.equal(await typeOf(header, [3, 4, 7, 9]), 'number', header);
  assert.equal(await typeOf('salary', IDENTIFIERS['account numbers']), 'number');
  assert.equal(await typeOf('category', IDENTIFIERS['e-mails']), 'id');
  assert.equal(await typeOf('passport', ['yes', 'no']), 'category');
});

test('words that nothing is known of are an identifier if each has few rows, or pairs off with one', async () => {
  const handles = pairs('ka, mo, ri, zu, pe', 'bax, dul, fen, gor, hix', '');
  assert.deepEqual([await typeOf('v1', handles, 4), await typeOf('v1', handles, 30)], ['id', 'category']);
  assert.equal(await typeOf('city', handles, 4), 'category');
  const { columns } = await readTable(times(750, (i) => ({ a: `u${i % 25}@example.org`, b: handles[i % 25] })));
  assert.equal(columns[1].type, 'id');
});

test('categories in any language stay categories, though each has few rows', async () => {
  const jobs = [
    ...list('Piekarz, Kowal, Rolnik, Murarz, Stolarz, Krawiec, Kucharz, Kelner, Górnik, Listonosz, Fryzjer, Ogrodnik'),
    ...pairs('Technik, Inżynier, Inspektor', 'budowlany, sanitarny, górniczy, leśny'),
  ];
  const compounds = pairs('Maschinen, Industrie, Fahrzeug, Elektro, Anlagen', 'bauer, mechaniker, prüfer, planer', '');
  assert.deepEqual([await typeOf('v1', jobs, 5), await typeOf('v1', compounds, 5)], ['category', 'category']);
  const words = pairs('Ka, Mo, Ri, Zu, Pe', 'bax, dul, fen, gor, hix', '');
  for (const header of list('Zawód, kleur, Város, meslek, Должность, 職種, 색상, المهنة, จังหวัด, trt, genotype'))
    assert.equal(await typeOf(header, words, 5), 'category', header);
  for (const header of list('v1, judge, etunimi')) assert.equal(await typeOf(header, words, 5), 'id', header);
});

test('people are found under a header that holds a word for a kind', async () => {
  for (const header of list('sales rep, team lead, site manager, x')) {
    for (const what of ['given names', 'names that no list has', 'phones'])
      assert.equal(await typeOf(header, IDENTIFIERS[what]), 'id', `${what} under ${header}`);
  }
  assert.equal(await typeOf('operator', list('John Smith, Maria Okoro, Wei Chen')), 'id');
  assert.equal(await typeOf('city', list('San Antonio, San Diego, Santa Maria')), 'category');
  assert.equal(await typeOf('type of customer', CATEGORIES.grades, 4), 'category');
});

test('a header that may mean an identifier needs values that agree', async () => {
  const from = (first, count) => times(count, (i) => first + i);
  assert.deepEqual([await typeOf('PID', from(0, 7)), await typeOf('PID', from(561, 40))], ['number', 'id']);
  assert.deepEqual([await typeOf('col', from(1, 40)), await typeOf('col2', from(1, 40))], ['number', 'id']);
  assert.equal(await typeOf('doctor', [...from(0, 16), ...times(12, () => 0)]), 'number', 'a count of visits');
  assert.equal(await typeOf('subject', [...'ABCDEFGHIJ']), 'id');
});

test('a first row of identifiers is no header', async () => {
  const { columns, rows } = await read('ann@example.org,yes\nbob@example.org,no\nann@example.org,yes\n');
  assert.deepEqual([rows, columns[0].name], [3, 'column1']);
});

test('public tables keep their categories and numbers, with their headers and without', async () => {
  for (const [file, identifiers] of Object.entries({
    'barley.json': [],
    'bird-migration.csv': [],
    'birdstrikes.csv': [],
    'countries.json': [],
    'disasters.csv': [],
    'flights-2k.json': [],
    'football.json': [],
    'jobs.json': [],
    'penguins.json': [],
    'population.json': [],
    'stocks.csv': [],
    'lookup_people.csv': ['name'],
  })) {
    const bytes = readFileSync(`node_modules/vega-datasets/data/${file}`);
    const table = await readTable(bytes);
    const found = ({ columns }) => table.columns.filter((_, i) => columns[i].type === 'id').map(({ name }) => name);
    assert.deepEqual(found(table), identifiers, file);
    const nameless = (row) => Object.fromEntries(table.columns.map(({ name }, i) => [`v${i}`, row[name]]));
    const bare = file.endsWith('.json')
      ? await readTable(JSON.parse(bytes).map(nameless))
      : await readTable(bytes.subarray(bytes.indexOf('\n') + 1), { header: false });
    assert.deepEqual(found(bare), identifiers, `${file} with no header`);
  }
});
