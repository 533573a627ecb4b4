// Time as files tell it: in several columns, in a zone, on a calendar, restarting, or mistyped.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inspectSeries, readTable, traceSeries } from '../../../dist/data.js';
import { codes, DAY, dayAt, forecast, messageOf, noise, times } from './support.mjs';

const random = noise(5);
const valued = (rows) => rows.map((row) => ({ ...row, y: +(10 + random()).toFixed(2) }));
const dated = (dates) => valued(dates.map((date) => ({ date })));
const inspect = async (rows, options) => inspectSeries(await readTable(rows), options);
const weekdayOf = (date) => new Date(date.slice(0, 10)).getUTCDay();
const stepsOf = ({ recordings }) => recordings.map(({ steps }) => steps);

test("traces have each recording's rows in order, on the file's own clock", async () => {
  const rows = times(24, (i) => ({ date: `${dayAt(11 - (i >> 1))}T00:00:00+09:00`, shop: i % 2 ? 'b' : 'a' }));
  const { axis, recordings } = await traceSeries(await readTable(valued(rows)));
  assert.equal(axis, 'date');
  assert.deepEqual(
    recordings.map((trace) => [trace.group, [...trace.rows], [...trace.times]]),
    ['a', 'b'].map((shop, k) => [shop, times(12, (i) => 22 + k - 2 * i), times(12, (i) => Date.parse(dayAt(i)))]),
  );
});

test('time is joined from its parts', async () => {
  const hourly = times(200, (i) => new Date(Date.UTC(2023, 11, 28, i))).map((date) => ({
    Year: date.getUTCFullYear(),
    Month: date.getUTCMonth() + 1,
    Day: date.getUTCDate(),
    Hour: date.getUTCHours(),
  }));
  const names = 'January February March April May June July August September October November December'.split(' ');
  for (const [rows, next, options] of [
    [hourly, ['2024-01-05T08:00:00', '2024-01-05T09:00:00']],
    [
      hourly.map(({ Year: a, Month: b, Day: c, Hour: d }) => ({ a, b, c, d })),
      ['2024-01-05T08:00:00'],
      { time: 'a,b,c,d' },
    ],
    [times(96, (i) => ({ date: dayAt(Math.floor(i / 24)), hour: i % 24 })), ['2023-01-06T00:00:00']],
    [times(50, (i) => ({ year: 2010 + Math.floor(i / 4), quarter: `Q${1 + (i % 4)}` })), ['2022-07-01', '2022-10-01']],
    [times(59, (i) => ({ month: names[i % 12], year: 2015 + Math.floor(i / 12) })), ['2019-12-01', '2020-01-01']],
    [times(104, (i) => ({ year: 2021 + Math.floor(i / 52), week: 1 + (i % 52) })), ['2023-01-02', '2023-01-09']],
    [times(60, (i) => ({ year: 1960 + i })), [2020, 2021]],
  ]) {
    assert.deepEqual((await forecast(valued(rows), options)).next.slice(0, next.length), next);
  }
});

test('a time of day beside daily dates is no part of the time', async () => {
  const rows = times(60, (i) => ({ date: dayAt(i), sunrise: `07:${String(i).padStart(2, '0')}` }));
  const { time, step } = await inspect(valued(rows));
  assert.deepEqual([time, step], ['date', '1 day']);
});

test('months keep their day, their end or their last weekday', async () => {
  const monthly = (dayOf) => dated(times(64, (i) => dayOf(2018, i).toISOString().slice(0, 10)));
  const lastWeekday = (year, month) => {
    const end = new Date(Date.UTC(year, month + 1, 0));
    return new Date(end - DAY * [2, 0, 0, 0, 0, 0, 1][end.getUTCDay()]);
  };
  const thirtieth = (year, month) => new Date(Math.min(Date.UTC(year, month, 30), Date.UTC(year, month + 1, 0)));
  assert.deepEqual((await forecast(monthly(lastWeekday))).next, ['2023-05-31', '2023-06-30']);
  assert.deepEqual((await forecast(monthly(thirtieth))).next, ['2023-05-30', '2023-06-30']);
  assert.deepEqual((await forecast(dated(times(40, (i) => `${1980 + i}-12-31`)))).next, ['2020-12-31', '2021-12-31']);
});

test("forecasts are written as the zone's own clocks will show them", async () => {
  const write = (instant, timeZone) => {
    const [day, time, zone] = new Date(instant)
      .toLocaleString('sv', { timeZone, timeZoneName: 'longOffset' })
      .split(' ');
    return `${day}T${time}${zone.slice(3).replace('−', '-') || '+00:00'}`;
  };
  const midnight = (day, zone) =>
    `${day}T00:00:00${write(Date.parse(`${day}T00:00${write(Date.parse(day) - DAY, zone).slice(-6)}`), zone).slice(-6)}`;
  for (const [zone, last] of [
    ['Europe/Berlin', 300],
    ['Europe/London', 300],
    ['America/New_York', 307],
    ['Australia/Sydney', 272],
  ]) {
    const all = times(last + 2, (i) => midnight(dayAt(i), zone));
    const { next, report } = await forecast(dated(all.slice(0, last)));
    assert.deepEqual([next, report.timeline.step, report.timeline.gaps], [all.slice(last), '1 day', 0]);
    assert.notEqual(next[0].slice(-6), next[1].slice(-6));
  }
  const hours = times(120, (i) => write(Date.UTC(2023, 9, 26, i), 'Europe/Berlin'));
  const { next, problem } = await forecast(dated(hours.slice(0, -2)));
  assert.deepEqual([next, codes(problem)], [hours.slice(-2), []]);
});

test('closed weekdays and holidays are no gaps, and are not forecast', async () => {
  const days = times(1088, dayAt);
  const holidays = /12-25|12-26|01-01|2023-04-07|2024-03-29|2024-04-01/;
  for (const [isOpen, calendar, next] of [
    [(day) => weekdayOf(day) % 6 > 0 && !holidays.test(day), /^Monday to Friday/, ['2025-12-29', '2025-12-30']],
    [(day) => weekdayOf(day) !== 1, /^Tuesday to Sunday$/, ['2025-12-25', '2025-12-26']],
    [(day) => weekdayOf(day) < 5, /^Monday to Thursday, Sunday$/, ['2025-12-25', '2025-12-28']],
    [(day) => [2, 5].includes(weekdayOf(day)), /^Tuesday, Friday$/, ['2025-12-26', '2025-12-30']],
    [(day) => !day.endsWith('12-25'), /but for 1 date/, ['2025-12-26', '2025-12-27']],
  ]) {
    const rows = dated(days.filter(isOpen));
    const { report, next: got } = await forecast(rows);
    assert.match(report.timeline.calendar, calendar);
    assert.deepEqual([got, report.timeline.steps, report.timeline.gaps], [next, rows.length, 0]);
  }
  const holes = await inspect(dated(days.filter(() => random() < 0.7)));
  assert.ok(holes.calendar === undefined && holes.gaps > 100);
});

test('a holiday keeps the weekdays of a window in line, and a day opened out of turn keeps its row', async () => {
  const sales = [0, 10, 12, 14, 16, 30, 60];
  const open = times(500, dayAt).filter((day, i) => (weekdayOf(day) > 0 && i % 41 !== 3) || i === 349);
  const { report } = await forecast(
    open.map((date) => ({ date, y: sales[weekdayOf(date)] + random() })),
    { horizon: 6 },
  );
  assert.ok(report.metrics.mae.model.value < 3, String(report.metrics.mae.model.value));
  assert.equal(report.timeline.steps, open.length);
});

test('opening hours run on from one day to the next', async () => {
  const hours = times(40, dayAt)
    .filter((day, i) => weekdayOf(day) % 6 > 0 && i !== 14)
    .flatMap((day) => ['09', '10', '11', '13', '14', '15'].map((hour) => `${day} ${hour}:30`));
  const { report, next } = await forecast(dated(hours), { horizon: 4 });
  const { calendar, gaps, steps } = report.timeline;
  assert.deepEqual([calendar, gaps, steps], ['Monday to Friday, 09:30 to 15:30', 0, hours.length]);
  assert.deepEqual(
    next,
    ['09', '10', '11', '13'].map((hour) => `2023-02-13T${hour}:30:00`),
  );
});

test('newest-first files give the same forecast, past midnight and across restarts too', async () => {
  const clock = (i) => new Date(Date.UTC(1970, 0, 1, 22, 10 * i)).toISOString().slice(11, 16);
  for (const rows of [dated(times(90, dayAt)), valued(times(200, (i) => ({ time: clock(i) })))]) {
    const [forwards, backwards] = [await forecast(rows), await forecast(rows.toReversed())];
    assert.deepEqual([backwards.next, backwards.values], [forwards.next, forwards.values]);
  }
  const takes = valued([40, 30, 50].flatMap((length) => times(length, (i) => ({ t: i / 10 }))));
  assert.deepEqual(stepsOf(await inspect(takes.toReversed())), [40, 30, 50]);
  const pieces = valued(times(90, (i) => ({ t: ((i + 60) % 90) / 10 })));
  assert.deepEqual(stepsOf(await inspect(pieces)), [90]);
});

test('a mistyped date is named and left out, wherever it stands', async () => {
  const rows = dated(times(500, dayAt));
  for (const [row, date] of [
    [0, '1923-01-02'],
    [40, '2024-02-11'],
    [450, '2023-03-27'],
    [499, '2025-05-15'],
  ]) {
    const { problem, next } = await forecast(rows.with(row, { ...rows[row], date }));
    assert.match(messageOf(problem, 'strayTimes'), new RegExp(`${date} in row ${row + 1}$`));
    assert.equal(next[0], dayAt(row === 499 ? 499 : 500));
  }
});

test('gaps and blank targets near the end still give a forecast', async () => {
  const week = [5, 6, 7, 8, 9, 20, 30];
  const rows = times(300, (i) => ({ date: dayAt(i), y: week[i % 7] + random() / 10 }));
  for (const [later, first] of [
    [rows.filter((_, i) => i < 288 || i > 297), 300],
    [rows.filter((_, i) => i < 270 || i > 297), 300],
    [rows.map((row, i) => (i > 290 && i < 299 ? { ...row, y: null } : row)), 300],
    [rows.filter((_, i) => i < 270 || i > 276).map((row) => (row.date >= dayAt(280) ? { ...row, y: null } : row)), 280],
  ]) {
    const { next, values } = await forecast(rows, {}, later);
    assert.deepEqual(next, [dayAt(first), dayAt(first + 1)]);
    values.forEach((value, i) =>
      assert.ok(Math.abs(value - week[(first + i) % 7]) < 1, `${values} from ${later.length} rows`),
    );
  }
});

test('series that share their times are told apart, and never averaged unasked', async () => {
  const panel = valued(
    times(360, (i) => ({
      date: dayAt(Math.floor(i / 6)),
      store: 1 + (i % 3),
      item: ['figs', 'nuts'][i % 2],
      promo: +(random() > 0),
    })),
  );
  const found = await inspect(panel);
  assert.deepEqual([found.group, stepsOf(found)], [['store', 'item'], times(6, () => 60)]);
  assert.deepEqual(found.recordings[1].groups, ['1', 'nuts']);
  await assert.rejects(inspect(panel, { group: 'store' }), /differ in "item".*group to store,item/);
  assert.deepEqual(stepsOf(await inspect(panel, { group: false, step: '1day' })), [60]);

  const north = dated(times(300, dayAt));
  const both = [...north, ...north.slice(-60).map(({ date, y }) => ({ date, y: 10 * y }))];
  await assert.rejects(forecast(north, {}, both), /60 rows repeat a time with quite another value/);
  assert.deepEqual(codes((await forecast([...north, ...north.slice(-60)])).problem), [
    'unsortedTimes',
    'repeatedTimes',
  ]);

  const rows = times(200, (i) => ({ date: dayAt(i), sky: random() > 0 ? 'sun' : 'rain' }));
  const twice = await inspect(valued([...rows, { date: dayAt(7), sky: 'fog' }]));
  assert.deepEqual([twice.group, stepsOf(twice)], [undefined, [200]]);
});

const WEEK = [100, 116, 120, 109, 91, 80, 84];
const weekly = (count, size = 1) => {
  const random = noise(size);
  return times(count, (i) => ({ date: dayAt(i), y: size * (WEEK[i % 7] + random()) }));
};

test('a shop keeps its own days, and the latest ones, and a skipped day shifts no value', async () => {
  const check = ({ next, values }, days) => {
    assert.deepEqual(next.slice(-3), days.map(dayAt));
    days.forEach((day, i) => assert.ok(Math.abs(values.at(i - 3) - WEEK[day % 7]) < 5, String(values)));
  };
  const shop = (name, size) => weekly(207, size).map((row) => ({ shop: name, ...row }));
  const shops = [...shop('mall', 10), ...shop('office', 1).filter((_, i) => i % 7 < 5)];
  check(await forecast(shops, { horizon: 3 }), [207, 210, 211]);
  check(
    await forecast(
      weekly(208).filter((_, i) => i < 120 || i % 7 < 6),
      { horizon: 3 },
    ),
    [208, 210, 211],
  );
  check(
    await forecast(
      weekly(398).filter((_, i) => i > 340 || i % 7 < 6),
      { horizon: 3 },
    ),
    [398, 399, 400],
  );
});

test('the hour beside a date may be digits, an hour ending or an interval', async () => {
  const two = (hour) => String(hour).padStart(2, '0');
  for (const [name, write, last] of [
    ['Time', (hour) => `${two(hour)}30`, '2023-01-04T23:30:00'],
    ['Time', (hour) => 10_000 * hour, '2023-01-04T23:00:00'],
    ['Time', (hour) => `${two(hour)}:00-${two(hour + 1)}:00`, '2023-01-04T23:00:00'],
    ['Hour Ending', (hour) => hour + 1, '2023-01-05T00:00:00'],
    ['End', (hour, day) => `${dayAt(day)}T${two(hour)}:59`, '2023-01-04T23:00:00'],
  ]) {
    const rows = times(72, (i) => {
      const [day, hour] = [Math.floor(i / 24), i % 24];
      return { date: dayAt(day) + (name === 'End' ? `T${two(hour)}:00` : ''), [name]: write(hour, day), y: i / 7 };
    });
    const { step, recordings } = await inspect(rows);
    assert.deepEqual([step, recordings.length, recordings[0].steps, recordings[0].last], ['1 h', 1, 72, last]);
  }
});

test('sensors that report in turn are series of their own, and weekdays are not', async () => {
  const time = (i) => new Date(Date.UTC(2023, 0, 2, 0, i >> 1, 2 * (i % 2))).toISOString();
  const log = times(200, (i) => ({ time: time(i), sensor: i % 2 ? 'in' : 'out', y: i / 7 }));
  const { step, group } = await inspect(log);
  assert.deepEqual([step, group], ['1 min', 'sensor']);
  const days = weekly(700).map((row, i) => ({ ...row, kind: 'abcdefg'[i % 7] }));
  assert.equal((await inspect(days)).recordings.length, 1);
});

test('January dated with the old year is a slip, and no new recording', async () => {
  const rows = weekly(400).map((row, i) =>
    i >= 364 && i < 370 ? { ...row, date: row.date.replace('2024', '2023') } : row,
  );
  const found = await inspect(rows);
  assert.deepEqual([found.recordings.length, found.steps], [1, 394]);
  assert.match(messageOf(found, 'strayTimes'), /2023-01-01 in row 365/);
});

test('a timer that counts nanoseconds with jitter has a round step', async () => {
  const rows = valued(times(300, (i) => ({ uptime: 83e9 + 1e7 * i + Math.round(1e5 * random()) })));
  assert.equal((await inspect(rows)).step, '10000000');
});

test('rows on two days of each month keep those days, and fortnights do not', async () => {
  const on = (days) => (i) => new Date(Date.UTC(2020, (i >> 1) + (days[i % 2] ? 0 : 1), days[i % 2]));
  const paid = (i) => new Date(on([15, 0])(i) - DAY * ([2, 0, 0, 0, 0, 0, 1][on([15, 0])(i).getUTCDay()] ?? 0));
  for (const dateAt of [on([1, 15]), on([1, 16]), on([15, 0]), paid, (i) => new Date(Date.UTC(2020, 0, 1 + 14 * i))]) {
    const dates = times(104, (i) => dateAt(i).toISOString().slice(0, 10));
    const { next, problem } = await forecast(dated(dates.slice(0, 96)), { horizon: 8 });
    assert.deepEqual(next, dates.slice(96));
    assert.ok(!codes(problem).some((code) => /uneven|Gaps/.test(code)));
  }
});

test('shops that follow one another are two series, and the phases of one are not', async () => {
  const rows = (name, shared) =>
    valued(times(120, (i) => ({ date: dayAt(i < 60 ? i : i - shared), [name]: i < 60 ? 'north' : 'south' })));
  for (const [name, shared, steps] of [
    ['shop', 0, [60, 60]],
    ['shop', 3, [60, 60]],
    ['where', 1, [60, 60]],
    ['phase', 0, [120]],
  ]) {
    assert.deepEqual(stepsOf(await inspect(rows(name, shared))), steps);
  }
  assert.equal((await inspect(rows('shop', 0), { group: false })).recordings.length, 1);
});
