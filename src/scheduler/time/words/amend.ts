import { has, ofType } from "./clause.ts";
import type { Phrase } from "./phrase.ts";
import type { Problem, Unclear } from "./question.ts";
import { isRecurring } from "./resolve.ts";

const FIRST =
  /^(?:the )?(?:first|former|earlier|1st|start|beginning)(?: one)?$|^this (?:one|week)$|^(?:le |la )?premi[eè]re?$|^cette semaine$|^第一个|^前者|^前一个/;
const SECOND =
  /^(?:the )?(?:second|latter|later|2nd|end|last)(?: one)?$|^next week$|^(?:le |la )?(?:deuxi[eè]me|seconde?)$|^la semaine prochaine$|^第二个|^后者|^后一个/;

/** The reading that an answer such as "the second one" picks, when the question offered two. */
export function chosenBy(answer: string, { choices }: Unclear): Partial<Phrase> | undefined {
  const words = answer
    .slice(0, 100)
    .trim()
    .toLowerCase()
    .replace(/[.!。]+$/, "");
  return FIRST.test(words) ? choices[0] : SECOND.test(words) ? choices[1] : undefined;
}

function amendedClock(old: Phrase, change: Phrase, problem: Problem | undefined): Partial<Phrase> {
  if (change.step)
    return {
      step: change.step,
      minutes: change.minutes,
      clock: change.clock.length > 0 || !old.isWindow ? change.clock : old.clock,
      isWindow: change.isWindow || old.isWindow,
    };
  if (change.minutes) return { minutes: change.minutes };
  if (change.clock.length === 0) return {};
  // "In the morning" settles the time that was given, and "7" falls in the part of the day that was.
  if (!has(change.clock, "time")) {
    const times = ofType(old.clock, "time").map((time) => ({
      ...time,
      clock: time.hour > 12 ? time.clock : ("open" as const),
    }));
    return { clock: [...change.clock, ...times] };
  }
  const isUnsettled =
    !has(change.clock, "part") &&
    ofType(change.clock, "time").every(({ clock, hour }) => clock !== "am" && clock !== "pm" && hour <= 12);
  const parts = problem === "time" && isUnsettled ? ofType(old.clock, "part") : [];
  return {
    clock: [...parts, ...change.clock],
    isWindow: change.isWindow,
    ...(change.isWindow ? {} : { step: undefined, minutes: undefined }),
  };
}

function amendedDays(old: Phrase, change: Phrase, problem: Problem | undefined): Partial<Phrase> {
  const { dates, repeat, rate, either } = change;
  if (dates.length === 0) {
    if (!repeat && !rate) return {};
    const keepsDays =
      repeat && repeat.length.unit === (has(old.dates, "monthDays", "nth") ? "month" : "week") && isRecurring(old);
    return {
      repeats: true,
      repeat,
      rate,
      dates: keepsDays ? old.dates : [],
      start: old.repeat ? undefined : old.start,
    };
  }
  const isDated = has(dates, "day", "delay", "period", "year") || ofType(dates, "weekdays").some(({ which }) => which);
  if (isDated && !change.repeats)
    return {
      dates,
      repeats: false,
      repeat: undefined,
      rate: undefined,
      step: undefined,
      start: undefined,
      end: undefined,
    };
  // "Tuesday" fills in "next week", and "the 5th" fills in "in March".
  const frame =
    problem === "day"
      ? old.dates.filter(
          ({ type }) => (type === "period" || type === "months" || type === "year") && !has(dates, type, "months"),
        )
      : [];
  const fits =
    old.repeat?.length.unit === "week"
      ? !has(dates, "monthDays", "nth")
      : has(dates, "monthDays", "nth") && old.repeat?.length.unit !== "day";
  const kept = fits && (problem !== undefined || !change.repeats) ? old.repeat : undefined;
  return {
    dates: [...frame, ...dates],
    either,
    except: [],
    repeats: change.repeats || isRecurring(old),
    repeat: repeat ?? kept,
    rate: rate ?? (problem ? old.rate : undefined),
    start: old.repeat && !kept && !problem ? undefined : old.start,
  };
}

/** The old phrase with whatever the new one gives put in its place. `problem` is what the person was asked about. */
export function amend(old: Phrase, change: Phrase, problem?: Problem): Phrase {
  if (problem === "end" && !change.end) return { ...old, end: [...change.dates, ...change.clock] };
  const { start, end, lasting, count, tz } = change;
  const ending = end || lasting || count !== undefined ? { end, lasting, count } : {};
  const amended = { ...old, ...amendedDays(old, change, problem), ...amendedClock(old, change, problem), ...ending };
  const lacksDays = old.problem === "howOften" && !isRecurring(amended) && amended.dates.length === 0;
  return {
    ...amended,
    repeats: amended.repeats || change.repeats || old.problem === "howOften",
    except: [...amended.except, ...change.except],
    start: start ?? amended.start,
    tz: tz ?? old.tz,
    problem: change.problem ?? (lacksDays ? "howOften" : undefined),
  };
}

/** True when a phrase says both when and how often, so that nothing of an older one is wanted. */
export function standsAlone(phrase: Phrase): boolean {
  if (phrase.cron || has(phrase.dates, "delay") || phrase.step) return true;
  const isDated =
    has(phrase.dates, "day", "period", "year") || (has(phrase.dates, "months") && has(phrase.dates, "monthDays"));
  const hasDays = phrase.dates.length > 0 || phrase.repeat?.length.unit === "day" || has(phrase.clock, "part");
  return has(phrase.clock, "time") && (isDated || (phrase.repeats && hasDays));
}
