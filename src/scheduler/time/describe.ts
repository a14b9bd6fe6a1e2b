import { DAY, DAY_SECONDS, HOUR, MINUTE, SECOND, secondsOf, timeOfDayOf } from "./civil.ts";
import { allowsDay } from "./day-rule.ts";
import { describeDays } from "./describe-days.ts";
import { formatDay, formatInstant, formatTime } from "./instants.ts";
import type { Language } from "./language.ts";
import { listOf } from "./names.ts";
import { changeAround, localDay, localSeconds } from "./offsets.ts";
import type { CalendarSchedule, DayRule, Schedule, TimeWindow } from "./schedule.ts";
import { isRoundTheClock, type Timetable, timetableOf } from "./timetable.ts";
import { zoneLabel } from "./zones.ts";

type Times = CalendarSchedule["times"];

const MOST_LISTED_TIMES = 12;
const UNITS = [
  { size: HOUR, en: "hour", fr: "heure", zh: "小时" },
  { size: MINUTE, en: "minute", fr: "minute", zh: "分钟" },
] as const;

/** "Every 24 hours" drifts across a clock change and "every day" does not, so days are used only where they say the same. */
function describeInterval(ms: number, lang: Language, mayUseDays = false): string {
  const days = ms / DAY;
  if (mayUseDays && days > 1 && Number.isInteger(days))
    return { en: `every ${days} days`, fr: `tous les ${days} jours`, zh: `每${days}天` }[lang];
  const unit = UNITS.find(({ size }) => ms % size === 0) ?? { size: SECOND, en: "second", fr: "seconde", zh: "秒" };
  const count = ms / unit.size;
  if (lang === "zh") return `每${count === 1 ? "" : count}${unit.zh}`;
  if (lang === "fr") return `toutes les ${count === 1 ? "" : `${count} `}${unit.fr}s`;
  return count === 1 ? `every ${unit.en}` : `every ${count} ${unit.en}s`;
}

function describeWindow(window: TimeWindow, lang: Language): string {
  const every = describeInterval(window.everySeconds * SECOND, lang);
  const first = secondsOf(window.from);
  if (isRoundTheClock(window) && first === 0) {
    const onTheHour = { en: " on the hour", fr: " à l'heure pile", zh: "整点" }[lang];
    const onTheClock = { en: " on the clock", fr: " à l'horloge", zh: "（对齐整点）" }[lang];
    return every + (window.everySeconds === 3600 ? onTheHour : onTheClock);
  }
  if (isRoundTheClock(window) && window.everySeconds === 3600 && first % 60 === 0) {
    return (
      every + { en: ` at ${first / 60} past`, fr: ` à la minute ${first / 60}`, zh: `的第${first / 60}分钟` }[lang]
    );
  }
  const [from, to] = [formatTime(first, lang), formatTime(secondsOf(window.to), lang)];
  return { en: `${every} from ${from} to ${to}`, fr: `${every} de ${from} à ${to}`, zh: `${from}到${to}${every}` }[
    lang
  ];
}

function describeCalendar(rules: DayRule[], times: Times, lang: Language): string {
  const days = rules.map((rule) => describeDays(rule, lang)).join({ en: " and ", fr: " et ", zh: "以及" }[lang]);
  if (Array.isArray(times)) {
    const listed = times.map((time) => formatTime(secondsOf(time), lang));
    return days + { en: " at ", fr: " à ", zh: " " }[lang] + listOf(listed, lang);
  }
  const window = describeWindow(times, lang);
  if (days === describeDays({}, lang)) return window;
  return lang === "zh" ? `${days} ${window}` : `${days}, ${window}`;
}

/** A cron expression's times as a short list or an even window, when they are one. */
function plainTimes({ times, roundTheClock }: Timetable): Times | null {
  const [first = 0, second = 0] = times;
  const everySeconds = second - first;
  if (times.length > 4 && times.every((time, index) => time === first + index * everySeconds)) {
    const window = { from: timeOfDayOf(first), to: timeOfDayOf(times.at(-1) ?? 0), everySeconds };
    if (isRoundTheClock(window) === roundTheClock) return window;
  }
  return times.length <= MOST_LISTED_TIMES ? times.map(timeOfDayOf) : null;
}

function describeRule(schedule: Schedule, lang: Language): string {
  if (schedule.kind === "at") {
    return (
      { en: "once on ", fr: "une fois le ", zh: "" }[lang] + formatInstant(Date.parse(schedule.at), schedule.tz, lang)
    );
  }
  if (schedule.kind === "every") return describeInterval(schedule.everyMs, lang, !schedule.start);
  if (schedule.kind === "calendar") return describeCalendar(timetableOf(schedule).days, schedule.times, lang);
  const table = timetableOf(schedule);
  const times = plainTimes(table);
  const isShort = table.days.every((rule) => (rule.monthDays ?? rule.nthWeekdays ?? []).length <= 16);
  return times && isShort ? describeCalendar(table.days, times, lang) : `cron ${schedule.expr}`;
}

function describeBounds(schedule: Schedule, lang: Language): string[] {
  if (schedule.kind === "at") return [];
  const { start, end, tz } = schedule;
  const moment = (iso: string, wholeDayAt: number): string => {
    const ms = Date.parse(iso);
    const isWholeDay = localSeconds(ms, tz) === wholeDayAt && (schedule.kind !== "every" || wholeDayAt > 0);
    return isWholeDay ? formatDay(localDay(ms, tz), lang) : formatInstant(ms, tz, lang);
  };
  const [from, to] = [start && moment(start, 0), end && moment(end, DAY_SECONDS - 1)];
  return [
    ...(from ? [{ en: `starting ${from}`, fr: `à partir du ${from}`, zh: `从${from}开始` }[lang]] : []),
    ...(to ? [{ en: `until ${to}`, fr: `jusqu'au ${to}`, zh: `直到${to}` }[lang]] : []),
  ];
}

/** The stored schedule in words that readSchedule reads back. A plain interval has no zone to name. */
export function describeSchedule(schedule: Schedule, lang: Language = "en"): string {
  const bounds = describeBounds(schedule, lang);
  const words = [describeRule(schedule, lang), ...bounds].join(lang === "zh" ? "，" : ", ");
  if (schedule.kind === "every" && bounds.length === 0) return words;
  return lang === "zh" ? `${words}（${zoneLabel(schedule.tz)}）` : `${words} (${zoneLabel(schedule.tz)})`;
}

function eitherDayWarning(table: Timetable, lang: Language): string | null {
  const [byDate, byWeekday] = table.days;
  if (!byDate || !byWeekday) return null;
  const either = {
    en: "This fires when either the day of the month or the day of the week matches, as cron does.",
    fr: "Comme dans cron, il suffit que le jour du mois ou le jour de la semaine corresponde.",
    zh: "与 cron 一致，日期或星期满足其一就会运行。",
  }[lang];
  const times = plainTimes(table);
  if (!times || !byWeekday.weekdays) return either;
  const both = describeCalendar([{ ...byDate, ...byWeekday }], times, lang);
  return (
    either +
    {
      en: ` To need both, say "${both}".`,
      fr: ` Pour exiger les deux, dites « ${both} ».`,
      zh: `如需同时满足，请说“${both}”。`,
    }[lang]
  );
}

function shortMonthWarning(table: Timetable, lang: Language): string | null {
  const shortest = (rule: DayRule): number =>
    Math.min(...(rule.months ?? [2]).map((month) => (month === 2 ? 28 : [4, 6, 9, 11].includes(month) ? 30 : 31)));
  const [day] = table.days.flatMap((rule) =>
    rule.monthDays && rule.monthDays.length <= 4 ? rule.monthDays.filter((named) => named > shortest(rule)) : [],
  );
  if (!day) return null;
  return {
    en: `Months with fewer than ${day} days are skipped. To run in those too, say "the last day of the month".`,
    fr: `Les mois de moins de ${day} jours sont sautés. Pour les inclure, dites « le dernier jour du mois ».`,
    zh: `不足${day}天的月份会被跳过。如需每月都运行，请说“每月最后一天”。`,
  }[lang];
}

function clockChangeWarning(table: Timetable, tz: string, lang: Language, now: number): string | null {
  if (table.roundTheClock) return null;
  for (let day = localDay(now, tz), last = day + 366; day <= last; day++) {
    const { at, before, after } = changeAround(day, tz);
    if (before === after || at < now || !table.days.some((rule) => allowsDay(rule, day))) continue;
    const sinceChange = (time: number): number => day * DAY + time * SECOND - at - Math.min(before, after);
    const time = table.times.find((time) => sinceChange(time) >= 0 && sinceChange(time) < Math.abs(after - before));
    if (time === undefined) continue;
    const [date, usual] = [formatDay(day, lang), formatTime(time, lang)];
    const shifted = formatTime(time + (after - before) / SECOND, lang);
    const skipped = {
      en: `The clocks skip ${usual} on ${date}, so that run is at ${shifted}.`,
      fr: `Le ${date}, le changement d'heure saute ${usual} : l'exécution aura lieu à ${shifted}.`,
      zh: `${date}因夏令时没有 ${usual}，当天改在 ${shifted} 运行。`,
    };
    const doubled = {
      en: `${usual} comes twice on ${date}, when the clocks go back. It runs once, the first time.`,
      fr: `Le ${date}, ${usual} revient deux fois : une seule exécution, la première.`,
      zh: `${date}的 ${usual} 会出现两次，只在第一次运行。`,
    };
    return (after > before ? skipped : doubled)[lang];
  }
  return null;
}

/** What may surprise the schedule's owner. Clock changes are looked for in the year after `now`. */
export function scheduleWarnings(schedule: Schedule, lang: Language = "en", now: number = Date.now()): string[] {
  if (schedule.kind === "at" || schedule.kind === "every") return [];
  const table = timetableOf(schedule);
  return [
    schedule.kind === "cron" ? eitherDayWarning(table, lang) : null,
    shortMonthWarning(table, lang),
    clockChangeWarning(table, schedule.tz, lang, now),
  ].filter((warning) => warning !== null);
}
