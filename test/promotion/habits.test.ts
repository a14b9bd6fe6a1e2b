import { expect, test } from "vitest";
import { findHabits } from "../../src/promotion/habits.ts";
import { paris, tz } from "./paris.ts";

const asks = (times, text = "count the open leads", plan = undefined) =>
  times.split(", ").map((time) => ({ at: new Date(paris(time)), text, plan }));

test.each([
  ["three weekdays running", "03-01 9:02, 03-02 8:58, 03-03 9:05", { cadence: "weekdays", about: "09:02" }],
  ["over a weekend", "03-04, 03-05, 03-08", { cadence: "weekdays" }],
  ["with a weekend day", "03-04, 03-05, 03-06", { cadence: "daily" }],
  [
    "one Saturday in three weeks",
    "03-04, 03-05, 03-06, 03-08, 03-09, 03-10, 03-11, 03-12, 03-15",
    { cadence: "weekdays" },
  ],
  ["across a clock change", "03-26 7:30, 03-27 7:30, 03-28 7:30, 03-29 7:30", { cadence: "daily", about: "07:30" }],
  ["across midnight", "03-01 23:50, 03-03 0:10, 03-03 23:55", { cadence: "weekdays", about: "23:55" }],
  ["around a holiday", "03-01, 03-02, 03-03, 03-22, 03-23", { cadence: "weekdays" }],
  ["a skipped week", "03-02 16:00, 03-09 16:10, 03-23 15:50", { cadence: "weekly", weekday: 2, about: "16:00" }],
  ["two days a week", "03-02, 03-04, 03-09, 03-11", { cadence: "weekly", weekdays: [2, 4] }],
  ["one date", "01-15, 02-15, 03-15", { cadence: "monthly", about: "09:00" }],
  ["the month's end", "01-31, 02-28, 03-31", { cadence: "monthly" }],
  ["first Mondays", "02-01, 03-01, 04-05", { cadence: "monthly" }],
  ["no steady gap", "03-01, 03-10, 03-13, 03-26", { cadence: "irregular" }],
  ["no steady time", "03-01 8:00, 03-02 13:00, 03-03 19:00", { cadence: "irregular" }],
  ["a burst of retries", "03-01, 03-01 15:00, 03-01 15:01, 03-01 15:02, 03-01 15:03, 03-02, 03-03", { about: "09:00" }],
])("%s", (_name, times, habit) => {
  expect(findHabits(asks(times), { tz })).toMatchObject([habit]);
});

test.each([
  ["retries", asks("03-01 9:00, 03-01 9:01, 03-01 9:04, 03-01 9:08")],
  ["retries over midnight", asks("03-01 23:58, 03-02 0:01, 03-04 23:59")],
  ["two days", asks("03-01, 03-02, 03-02")],
  ["greetings", asks("03-01, 03-02, 03-03", "Good morning team, how are you?")],
  ["thanks in French", asks("03-01, 03-02, 03-03", "merci beaucoup !")],
  ["thanks in Chinese", asks("03-01, 03-02, 03-03", "好的，辛苦了")],
  ["other targets", [1, 2, 3].flatMap((day) => asks(`03-0${day}`, `close OPS-${day}`))],
  ["other plans", [1, 2, 3].flatMap((day) => asks(`03-0${day}`, "summarize this", `plan ${day}`))],
])("no habit in %s", (_name, requests) => {
  expect(findHabits(requests, { tz })).toEqual([]);
});

test("one plan joins any wording, and members index the input as given", () => {
  const requests = [
    ...asks("03-03", "the usual", "p"),
    ...asks("03-02", "tell a joke"),
    ...asks("03-02, 03-01", "recap", "p"),
  ];
  expect(findHabits(requests, { tz })).toMatchObject([{ members: [0, 2, 3] }]);
});

test("wordings still meet among thousands of other requests", () => {
  const noise = Array.from({ length: 3000 }, (_, n) => asks("03-01 12:00", `check the Grafana board for OPS-${n}`)[0]);
  const wordings = ["show the Grafana latency", "what's the latency in Grafana?", "Grafna latency pls"];
  const habit = wordings.flatMap((text, day) => asks(`03-0${day + 2}`, text));
  expect(findHabits([...noise, ...habit], { tz })).toMatchObject([{ members: [3000, 3001, 3002] }]);
});

test("bad input is named", () => {
  expect(() => findHabits([], { tz: "Europe/Pariss" })).toThrow("Did you mean Europe/Paris?");
  expect(() => findHabits([{ at: new Date("soon"), text: "x" }], { tz })).toThrow("Request 0 has no valid time");
});
