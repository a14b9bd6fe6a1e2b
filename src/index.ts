export { Conflict, UserError } from "./core/errors.ts";
export { findHabits, type Habit } from "./promotion/habits.ts";
export { requestSimilarity } from "./promotion/similarity.ts";
