import fc from "fast-check";
import { expect, test } from "vitest";
import { splitMessage } from "../../src/adapters/split.ts";
import { code, type Message, note, plainText, say, text } from "../../src/core/message.ts";

const within = (limit: number) => (message: Message) => plainText(message).length <= limit;
const texts = (parts: Message[]) => parts.map(plainText);
const buttons = [{ label: "Approve", action: "a" }];

test("a message that fits is left alone", () => {
  expect(splitMessage(say("hi"), within(10))).toEqual([say("hi")]);
});

test("breaks between blocks first, then lines, then words", () => {
  expect(texts(splitMessage({ blocks: [text("one"), text("two\nthree")] }, within(10)))).toEqual(["one", "two\nthree"]);
  expect(texts(splitMessage(say("one\ntwo three"), within(10)))).toEqual(["one", "two three"]);
  expect(texts(splitMessage(say("one two three"), within(10)))).toEqual(["one two ", "three"]);
});

test("a heading stays with the start of a long block, and code stays code", () => {
  expect(splitMessage({ blocks: [text("Log"), code("aaa\nbbb\n  ccc")] }, within(8))).toEqual([
    { blocks: [text("Log"), code("aaa")] },
    { blocks: [code("bbb")] },
    { blocks: [code("  ccc")] },
  ]);
});

test("an emoji, a link and a mention are never cut", () => {
  const family = "👨‍👩‍👧‍👦";
  expect(texts(splitMessage(say(family.repeat(3)), within(30)))).toEqual([family.repeat(2), family]);
  const spans = [
    { link: "https://a.example", label: "a b" },
    { person: "slack:U1", name: "Ana Lima" },
  ];
  expect(splitMessage(say(...spans), within(28))).toEqual(spans.map((span) => say(span)));
});

test("a link or a grapheme longer than a whole part still arrives", () => {
  const link = `https://a.example/${"x".repeat(50)}`;
  expect(texts(splitMessage(say({ link }), within(20))).join("")).toBe(link);
  const stacked = `e${"\u0301".repeat(50)}`;
  expect(texts(splitMessage(say(stacked), within(20))).join("")).toBe(stacked);
});

test("buttons go on the last part, which has room for the outcome", () => {
  const parts = splitMessage({ ...say("word ".repeat(390)), buttons }, within(1000));
  expect(parts.map((part) => part.buttons)).toEqual([undefined, undefined, buttons]);
  expect(within(1000)({ blocks: [...(parts.at(-1)?.blocks ?? []), note("y".repeat(400))] })).toBe(true);
});

test("any message comes out whole, in parts that fit", () => {
  const words = fc.string({ unit: fc.constantFrom("a", "bc", " ", "\n", "🙂", "é"), maxLength: 80, size: "max" });
  const span = fc.oneof(
    words,
    fc.record({ bold: words }),
    fc.record({ code: words }),
    fc.constant({ link: "http://a" }),
  );
  const block = fc.oneof(
    words.map(code),
    fc.array(span).map((spans) => text(...spans)),
  );
  const ink = (value: string) => value.replace(/\s/g, "");
  fc.assert(
    fc.property(fc.array(block), fc.integer({ min: 10, max: 200 }), (blocks, limit) => {
      const parts = splitMessage({ blocks }, within(limit));
      expect(parts.every(within(limit))).toBe(true);
      expect(texts(parts).some((part) => /\p{Surrogate}/u.test(part))).toBe(false);
      expect(ink(texts(parts).join(""))).toBe(ink(plainText({ blocks })));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ["one word", say("x".repeat(1e6))],
  ["many spans", { blocks: [{ kind: "text", spans: Array(1e5).fill({ bold: "123456789 " }) }] } as Message],
  ["many blocks", { blocks: Array(1e5).fill(text("123456789")) }],
])("a megabyte of %s is measured a bounded number of times", (_name, message) => {
  let measured = 0;
  splitMessage(message, (part) => {
    const { length } = plainText(part);
    measured += length;
    return length <= 4000;
  });
  expect(measured).toBeLessThan(30e6);
});
