import { describe, expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../src/core/clock.ts";
import { judgeOverlap } from "../../src/scheduler/overlap.ts";
import { profiles } from "../support/profiles.ts";
import { scheduler, slackScheduler } from "./rig.ts";

describe.each(profiles)("overlap on %s", (profile) => {
  test("each policy decides the slots that fall during a run", async () => {
    const s = await scheduler(profile);
    const policies = ["skip", "queue", "allow", "replace"];
    for (const overlap of policies) {
      const command = `${s.home.tally(overlap)}; until [ -e go ]; do sleep 0.1; done`;
      await s.add({ name: overlap, every: "3s", overlap, command });
    }
    const started = () => policies.map((name) => s.home.tallied(name));
    for (const [index, time] of ["03", "06", "09"].entries()) {
      await s.tickTo(`2027-01-11T08:00:${time}Z`);
      await expect.poll(started).toEqual([1, 1, index + 1, index + 1]);
    }
    s.home.write("go", "");
    await s.settle();

    const statuses = async (name) => (await s.runs(name)).map(({ status }) => status);
    expect(await statuses("skip")).toEqual(["succeeded"]);
    expect(await s.why("skip", "overlap")).toMatch(/^2 runs .* skipped for overlap/);
    expect(await statuses("queue")).toEqual(["succeeded", "succeeded", "succeeded"]);
    expect(await statuses("replace")).toEqual(["cancelled", "cancelled", "succeeded"]);
    expect(started()).toEqual([1, 3, 3, 3]);
  });

  test("a run that waits for approval holds back slots for an hour, and then the next takes its place", async () => {
    const s = await slackScheduler(profile);
    const steps = [{ id: "ok", approval: "Send the invoices?" }];
    await s.addAsAna({ name: "invoices", every: "20m", workflow: { steps } });
    const openCards = () => s.slack.posts().filter(({ buttons }) => buttons.includes("Approve"));
    await s.advance(20 * MINUTE, 3);
    expect(await s.skips("invoices")).toMatchObject([{ reason: "waiting", count: 2 }]);
    expect(await s.why("invoices", "waiting")).toMatch(new RegExp(`${s.ana.id}\\)? to approve: Send the invoices`));

    await s.advance(20 * MINUTE);
    expect((await s.runs("invoices")).map(({ status }) => status)).toEqual(["cancelled", "needs_approval"]);
    expect(openCards()).toHaveLength(1);
  });

  test("a run past its time budget is stopped, and says so", async () => {
    const s = await scheduler(profile);
    await s.add({ name: "slow", at: "1s", timeout: "2s", command: `${s.home.tally()}; sleep 600` });
    await s.tickTo("2027-01-11T08:00:01Z");
    await expect.poll(() => s.home.tallied()).toBe(1);
    await s.tickTo("2027-01-11T08:00:04Z");
    await expect.poll(async () => (await s.runs("slow"))[0].reason).toMatch(/time budget/);
  });
});

test("a quick run that a stall kept from ending delays the next slot, and does not cost it", () => {
  const run = { id: "f", automation_id: "a", status: "running", started_at: 10, updated_at: 10 } as const;
  const afterStall = { now: 4 * SECOND, dueAt: SECOND, held: false, late: false };
  expect(judgeOverlap("skip", [run], afterStall)).toEqual({ kind: "hold" });
  expect(judgeOverlap("skip", [run], { ...afterStall, now: 5 * SECOND, held: true })).toMatchObject({ kind: "skip" });
  expect(judgeOverlap("skip", [run], { ...afterStall, now: HOUR, dueAt: HOUR })).toMatchObject({ kind: "skip" });
});
