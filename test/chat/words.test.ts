import { describe, expect, test } from "vitest";
import { readCommand } from "../../src/agent/chat/commands.ts";
import { readRequest } from "../../src/agent/chat/wishes.ts";

const at = { now: new Date("2027-01-11T08:00:00Z"), tz: "UTC" };
const read = (text) => readRequest(text, [], at);

describe("requests", () => {
  test.each([
    "summarize #incidents",
    "Summarise #incidents.",
    "hey, could you sumarize #incidents for me please?",
    "give me a quick recap of #incidents",
    "what happened in #incidents?",
    "What’s new in #incidents",
    "catch me up on #incidents",
    "tl;dr of #incidents",
    "#incidents summary",
    "can I get today's digest of #incidents",
    "summarize the incidents channel",
    "résume #incidents s'il te plaît",
    "帮我总结一下 #incidents",
  ])("%s is a plain digest", (text) => {
    expect(read(text).wish).toMatchObject({ kind: "digest", channels: [{ name: "incidents" }], nuanced: false });
  });

  test.each([
    ["summarize this channel", { kind: "digest", channels: ["here"] }],
    ["summarize #a and #b-2", { kind: "digest", channels: [{ name: "a" }, { name: "b-2" }] }],
    ["summarize #ops for the last 3 days", { kind: "digest", range: { days: 3 }, nuanced: false }],
    ["summarize #ops and translate it into Welsh", { kind: "digest", nuanced: true }],
    ["don't summarize #ops", { kind: "open" }],
    ["is https://example.com/a?b=1 up?", { kind: "check", url: "https://example.com/a?b=1", nuanced: false }],
    ["check this feed: https://example.com/rss.", { kind: "check", url: "https://example.com/rss" }],
    [
      "remind me to summarize #ops and post it to #leads!",
      { kind: "remind", text: "summarize #ops and post it to #leads!" },
    ],
    ["rappelle-moi d'appeler Léa", { kind: "remind", text: "appeler Léa" }],
    ["提醒我开会", { kind: "remind", text: "开会" }],
    ["say “${x} is $y.z”", { kind: "say", text: "${x} is $y.z" }],
    ['run review topic="the rota" n=2', { kind: "workflow", name: "review", args: { topic: "the rota", n: "2" } }],
    ["do that", { kind: "that" }],
    ["", { kind: "that" }],
    ["rappelle-moi d’appeler Léa", { kind: "remind", text: "appeler Léa" }],
    ["set up a reminder for: “dentist”", { kind: "remind", text: "dentist" }],
    ["remind the team to vote", { kind: "say", text: "Reminder: vote" }],
    ['say "read it and post it to #leads"', { kind: "say", text: "read it and post it to #leads" }],
    ["I no longer need a summary of #ops", { kind: "open" }],
    ["summarize this thread", { kind: "open" }],
    ["write a haiku about spring", { kind: "open" }],
  ])("%s", (text, wish) => expect(read(text).wish).toMatchObject(wish));

  test.each([
    ["summarize #ops and post it to #leads", { channel: { name: "leads" } }],
    ["post a summary of #ops in #leads", { channel: { name: "leads" } }],
    ["summarize #ops, then send it to telegram:-42", { channel: { place: { platform: "telegram", channel: "-42" } } }],
    ["summarize #ops and send it to https://example.com/in", { url: "https://example.com/in" }],
    ["summarize #ops and DM me", "dm"],
    ["总结 #ops 并发到 #leads", { channel: { name: "leads" } }],
    ["summarize #ops to #leads", { channel: { name: "leads" } }],
    ["post in #leads a summary of #ops", { channel: { name: "leads" } }],
    ["summarize #ops and share it with #leads", { channel: { name: "leads" } }],
    ["DM me a summary of #ops", "dm"],
    ["summarize #ops privately", "dm"],
    ["what happened in #ops", null],
  ])("%s goes where it says", (text, to) => {
    expect(read(text).to).toEqual(to);
    expect(read(text).wish).toMatchObject({ kind: "digest", channels: [{ name: "ops" }] });
  });
});

describe("commands", () => {
  test.each([
    ["HELP", { kind: "help" }],
    ["list my automations", { kind: "list" }],
    ["what runs in this channel?", { kind: "here" }],
    ["/stop", { kind: "stop" }],
    ["stop offers here", { kind: "offers", on: false }],
    ["skip the next one", { kind: "skip", which: "" }],
    ["pause until Monday", { kind: "pause-until", which: "", words: "until Monday" }],
    ["please pause the digest for 2 weeks", { kind: "pause-until", which: "the digest", words: "for 2 weeks" }],
    ["give it to @ben", { kind: "give", which: "it", to: "@ben" }],
    ["change the time of standup to 10:30", { kind: "change", which: "standup", words: "10:30" }],
    ["change the time to 8am", { kind: "change", which: "", words: "8am" }],
    ["move it to Fridays at 4pm", { kind: "change", which: "it", words: "Fridays at 4pm" }],
    ["why didn’t the digest run?", { kind: "why", which: "the digest" }],
    ["what have you got scheduled?", { kind: "list" }],
    ["What’s scheduled?", { kind: "list" }],
    ["what reminders do I have", { kind: "list" }],
    ["我有哪些提醒？", { kind: "list" }],
    ["turn the digest back on", { kind: "resume", which: "the digest" }],
    ["I don’t need the digest anymore", { kind: "pause", which: "the digest" }],
    ["pause the reminder for the dentist", { kind: "pause", which: "the reminder for the dentist" }],
    ["mets le résumé en pause", { kind: "pause", which: "le résumé" }],
    ["把摘要改到10点", { kind: "change", which: "摘要", words: "10点" }],
    ["décale le rappel à 10h", { kind: "change", which: "le rappel", words: "à 10h" }],
    ["move the digest from 9 to 10", { kind: "change", which: "the digest", words: "10" }],
    ["move my reminder to call Bob to 5pm", { kind: "change", which: "my reminder to call Bob", words: "5pm" }],
    ["when is the next digest?", { kind: "show", which: "digest" }],
    ["run standup now", { kind: "run", which: "standup" }],
  ])("%s", (text, command) => expect(readCommand(text)).toMatchObject(command));

  test.each([
    "summarize #ops",
    "remind me to pause",
    "pauses are good",
    "runner beans",
    "make it shorter",
    "set a reminder for 8am: dentist",
    "give me a digest of #ops and post it to #leads",
    "update me on #ops and send it to #leads",
    "show me the summary of #ops",
  ])("%s is none", (text) => {
    expect(readCommand(text)).toBeNull();
  });
});
