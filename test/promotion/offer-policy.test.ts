import { describe, expect, test } from "vitest";
import { plainText } from "../../src/core/message.ts";
import { offerMessage } from "../../src/promotion/offer-message.ts";
import { decideOffer } from "../../src/promotion/offer-policy.ts";
import { paris, tz } from "./paris.ts";

const [ana, ben, channel, text] = ["slack:ANA", "slack:BEN", "slack:C1", "summarize #incidents"];
const WEEK_ONE = "03-01, 03-02, 03-03";

const asks = (times, more = {}) =>
  times.split(", ").map((time) => ({ id: time, person: ana, at: paris(time), text, succeeded: true, ...more }));
const offered = (time, more = {}) => ({
  person: ana,
  people: [ana],
  channel,
  text,
  at: paris(time),
  state: "open",
  ...more,
});
const decide = (history, more = {}) =>
  decideOffer({ request: history.at(-1), history, channel, offers: [], automations: [], tz, ...more });
const said = (decision, lang = "en") => plainText(offerMessage("o1", decision.proposal, lang));

describe("what is offered", () => {
  test.each(["03-01 9:02, 03-02 8:58, 03-03 9:05", WEEK_ONE, "03-01 9:03, 03-02 9:07, 03-03 9:10"])("%s", (times) => {
    expect(said(decide(asks(times)))).toBe(
      "You asked for this on Mon, Tue and Wed around 9:00. Shall I do it every weekday at 9:00 (Europe/Paris)?",
    );
  });

  test.each([
    ["03-01 9:18, 03-02 9:20, 03-03 9:24", "around 9:20. Shall I do it every weekday at 9:15"],
    ["03-05, 03-06, 03-07", "every day at 9:00"],
    ["03-01, 03-08, 03-15", "Mon 1 Mar, Mon 8 Mar and Mon 15 Mar around 9:00. Shall I do it every Monday at 9:00"],
    ["03-01, 03-15, 03-29", "every other week on Monday"],
    ["01-31, 02-28, 03-31", "the last day of every month"],
    ["01-12 15:00, 02-03 18:00, 03-01, 03-02, 03-03", "on Mon, Tue and Wed around 9:00. Shall I do it every weekday"],
    ["03-01 8:00, 03-04 15:00, 03-13 11:00", "Want this on a schedule? Tell me when"],
  ])("%s", (times, words) => expect(said(decide(asks(times)))).toContain(words));

  test("days are linked, and the buttons name the offer", () => {
    const message = offerMessage("o1", decide(asks(WEEK_ONE, { link: "https://s.test/1" })).proposal, "en");
    expect(message.blocks[0].spans).toContainEqual({ link: "https://s.test/1", label: "Tue" });
    expect(message.buttons.map(({ label, action }) => `${label} ${action}`)).toEqual([
      "Schedule it offer:o1:yes",
      "Change time offer:o1:time",
      "No thanks offer:o1:no",
    ]);
  });

  test("in French and Chinese", () => {
    expect(said(decide(asks(WEEK_ONE)), "fr")).toContain("Vous l'avez demandé lundi, mardi et mercredi vers 9");
    expect(said(decide(asks(WEEK_ONE)), "zh")).toContain("你在周一、周二和周三");
  });

  test("several people get one shared offer", () => {
    const history = [...asks("03-01", { person: ben }), ...asks("03-02, 03-03")];
    expect(decide(history).proposal.people).toEqual([ana, ben]);
    expect(decide([...history, ...asks("03-04", { person: ben })], { offers: [offered("03-03")] })).toBeNull();
  });

  test("three times in a sitting counts in the terminal and web chat only", () => {
    const sitting = asks("03-01 9:00, 03-01 9:01, 03-01 9:02");
    expect(said(decide(sitting, { channel: "terminal:main" }))).toContain("Want this on a schedule? Tell me when");
    expect(decide(sitting, { channel: "web:main" }).proposal.schedule).toBeNull();
    expect(decide(sitting)).toBeNull();
  });
});

describe("never nagging", () => {
  test("failures and redeliveries are no evidence", () => {
    expect(decide([...asks("03-01", { succeeded: false }), ...asks("03-02, 03-03")])).toBeNull();
    expect(decide([...asks("03-01, 03-02"), ...asks("03-03", { succeeded: false })])).toBeNull();
    expect(decide(asks("03-01, 03-01, 03-01"), { channel: "terminal:main" })).toBeNull();
  });

  test("No thanks holds for good, in any wording and channel, and only for those it was put to", () => {
    const offers = [offered("01-04", { state: "declined", text: "recap #incidents pls", channel: "slack:C2" })];
    expect(decide(asks("11-01, 11-02, 11-03"), { offers })).toBeNull();
    expect(decide(asks("11-01, 11-02, 11-03", { person: ben }), { offers }).kind).toBe("offer");
  });

  test("an ignored offer waits four weeks, then eight", () => {
    expect(decide(asks("03-22, 03-23, 03-24"), { offers: [offered("03-03")] })).toBeNull();
    expect(decide(asks("04-05, 04-06, 04-07"), { offers: [offered("03-03")] }).kind).toBe("offer");
    expect(decide(asks("04-05, 04-06, 04-07"), { offers: [offered("01-04"), offered("03-03")] })).toBeNull();
  });

  test("a person gets one a day", () => {
    const other = { text: "count the leads", channel: "slack:C2" };
    expect(decide(asks(WEEK_ONE), { offers: [offered("03-03 8:00", other)] })).toBeNull();
    expect(decide(asks(WEEK_ONE), { offers: [offered("03-02 8:00", other)] }).kind).toBe("offer");
  });

  test("a lapsed habit is not offered for one stray request", () => {
    expect(decide(asks(`${WEEK_ONE}, 03-04, 05-20 17:00`))).toBeNull();
    expect(decide(asks(`${WEEK_ONE}, 03-04, 05-20`))).toBeNull();
  });

  test("a covered request is pointed to its automation, by plan before wording", () => {
    const automations = [
      { text, plan: "other" },
      { text: "the morning digest", plan: "p" },
    ];
    expect(decide(asks("03-01", { plan: "p" }), { automations })).toEqual({
      kind: "covered",
      automation: automations[1],
    });
  });
});
