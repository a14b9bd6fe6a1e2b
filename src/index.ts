export { Conflict, UserError } from "./core/errors.ts";
export type { HookEvent, HookEvents, HookHandlers } from "./core/lifecycle.ts";
export { findHabits, type Habit } from "./promotion/habits.ts";
export { requestSimilarity } from "./promotion/similarity.ts";
export { describeSchedule } from "./scheduler/time/describe.ts";
export { nextTimes } from "./scheduler/time/next-times.ts";
export { readSchedule } from "./scheduler/time/read-schedule.ts";
export type { Schedule } from "./scheduler/time/schedule.ts";
